#pragma once

#include "api/views.h"

// Nothing that a script describes goes to a window before it has passed here.
namespace graft {

/// What it costs to show a view.
struct Load
{
    size_t nodes = 0;
    /// The sum of their squared depths, since each level lays out again all that is below it.
    size_t levels = 0;
    size_t bytes = 0;
    /// Items, rows, points, and lines of code.
    size_t rows = 0;
    /// Of text that has to be wrapped.
    size_t proseBytes = 0;
};

/// Notes the frame's slots. Throws an Error that names the first node at fault, or the limit.
Load checkFrame(api::ViewFrame &frame);

/// Returns the entry's slot. Throws if there is none, or the entry does not have its shape.
const api::SlotInfo &checkEntry(const api::SlotEntry &entry, const std::vector<api::SlotInfo> &slots);

} // namespace graft
