#pragma once

#include "api/schedules.h"

namespace graft {

/// Takes "[every LENGTH] [in LENGTH | at [DATE] TIME]" from the start of the text, and returns a schedule
/// with only its times. Throws if there is none of these, or the time has passed.
api::Schedule takeTiming(std::string_view &text, int64_t now);

/// The first of a repeat's times after `now`. Whole days keep the time of day when the clocks change.
int64_t nextTimeOf(const api::Schedule &schedule, int64_t now);

std::string describeTiming(const api::Schedule &schedule);

} // namespace graft
