#pragma once

#include "acp/model.h"
#include "api/log.h"
#include "api/turns.h"

namespace graft::acp {

State idleAfter(const api::TurnEndReason &end, bool isAtStepLimit);
/// What matters as it happens, and is left out of a replay.
std::optional<Notice> noticeOf(const api::SessionEvent &event, bool isAtStepLimit);

} // namespace graft::acp
