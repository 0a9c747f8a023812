#pragma once

#include "launching.h"

namespace graft::external {

/// Agents start the servers and hooks that a folder's settings name, and know nothing of Graft's trust. This
/// returns if there are no such settings, or the user trusts or allows them. Otherwise it throws an Error
/// that names them. `ctx` has injected Trust and Approval.
Task<> clearFolderSettings(Context ctx, AgentPtr agent, Placement placement, Stop stop);

} // namespace graft::external
