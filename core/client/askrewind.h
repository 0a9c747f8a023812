#pragma once

#include "api/rewinding.h"
#include "kernel/events.h"

namespace graft {

/// Offers the user this rewind of the open session. ui-rewind listens.
using AskRewind = Emit<"client/ask-rewind", api::RewindTarget>;

} // namespace graft
