#pragma once

#include "client/machines.h"

// `ctx` has injected Machines.
namespace graft {

/// Lists the known machines and the hosts of the ssh configuration, takes any other, and goes on to
/// PickFolder.
void chooseMachine(const Context &ctx);

/// Connects, lets the user walk the machine's folders, and opens a new session in one.
void pickFarFolder(const Context &ctx, const MachinePtr &machine);

Task<std::optional<std::string>> askLogin(Context ctx, LoginQuestion question, Stop stop);

} // namespace graft
