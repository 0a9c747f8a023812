#pragma once

#include "api/mcpsettings.h"

namespace graft {

/// An entry of mcp.json as a form, with a mask for each value of its env and headers that is more than the
/// name of a variable.
api::McpServerForm formOf(const std::string &name, const Json &entry);

/// The entry with what the form changes, and all of its other keys. Throws for a mask that stands for
/// nothing.
Json withForm(Json entry, const api::McpServerForm &form);

} // namespace graft
