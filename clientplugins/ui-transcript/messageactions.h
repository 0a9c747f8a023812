#pragma once

#include "client/currentsession.h"
#include "client/slots.h"

namespace graft {

/// Fills MessageActions with Copy and "Fork from here". `ctx` has injected the Connection.
void offerMessageActions(const Context &ctx, Slots &slots, CurrentSession &current);

} // namespace graft
