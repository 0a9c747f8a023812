#pragma once

#include "children.h"

class QWidget;

namespace graft {

/// Live rows for the sub-agents of one call, or for all. Narrow ones take two lines each. `ctx` has injected
/// Connection, CurrentSession and SessionList.
QWidget *makeChildRows(const Context &ctx, const Children &children, std::optional<std::string> callId,
                       bool isNarrow);

} // namespace graft
