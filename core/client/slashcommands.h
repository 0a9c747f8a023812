#pragma once

#include "client/listrow.h"
#include "kernel/context.h"

namespace graft {

/// Completes / with the host's commands and skills, and with those of the surface, whose titles begin with
/// the slash. The host's win a name. `ctx` has injected Slots, CurrentSession and Connection.
void offerSlashCommands(const Context &ctx, std::function<std::vector<ListRow>()> own);

} // namespace graft
