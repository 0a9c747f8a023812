#pragma once

#include "rows.h"

namespace graft::transcript {

/// Has screen readers see the view as a list with an entry for each item of `rows`, which must last as long
/// as the view does.
void makeAccessible(TranscriptView *view, Rows &rows);

/// Tells screen readers that the keyboard has moved to the item.
void announceFocus(TranscriptView *view, Item &item);

} // namespace graft::transcript
