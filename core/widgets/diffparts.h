#pragma once

#include "api/tools.h"

#include <QWidget>

namespace graft {

/// "+3 −1" in the colours of a diff. A count of zero is left out.
QWidget *lineCounts(int added, int removed);

/// The diff's hunks, scrolling beyond `maximumLines`, with a note if some were left out.
QWidget *diffBody(const api::FileDiff &diff, int maximumLines);

/// The same, but it shows `collapsedLines` and a button for the rest.
QWidget *expandingDiffBody(const api::FileDiff &diff, int collapsedLines);

} // namespace graft
