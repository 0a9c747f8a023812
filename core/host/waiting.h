#pragma once

#include "api/sessions.h"
#include "kernel/events.h"

namespace graft {

/// A session has begun to wait for the user, for an answer that its log does not ask for. The text says what
/// is asked. Each is followed by one WaitingEnded, with the session's id.
using WaitingBegan = Emit<"attention/waiting-began", api::SessionInfo, std::string>;
using WaitingEnded = Emit<"attention/waiting-ended", std::string>;

} // namespace graft
