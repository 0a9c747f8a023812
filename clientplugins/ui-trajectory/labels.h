#pragma once

#include "spans.h"
#include "widgets/theme.h"

namespace graft::trajectory {

QString laneName(Lane lane);
Ink inkOf(const Span &span);
/// "40 ms" or "1.2 s".
QString timeText(int64_t milliseconds);
/// What stands at the right of its row.
QString hintOf(const Span &span);
QString describe(const Totals &totals);
/// When, how long and how many tokens, a line each.
QString describeTiming(const Span &span);

} // namespace graft::trajectory
