#pragma once

#include "api/mcpsettings.h"
#include "client/currentsession.h"
#include "client/slots.h"

namespace graft {

/// The overview that the parts of this plugin share has changed.
using OverviewChange = Emit<"ui-mcp/change">;

/// What a session in the folder has, by name.
std::map<std::string, const api::McpServerStatus *> serversIn(const api::McpOverview &overview,
                                                              const std::string &folder);

// `ctx` has injected Slots, CurrentSession and the Connection, and owns the overview.
void addCallCards(const Context &ctx, const api::McpOverview &overview);
void addTroubleNote(const Context &ctx, const api::McpOverview &overview);
void addResources(const Context &ctx, const api::McpOverview &overview);

} // namespace graft
