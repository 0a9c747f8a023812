#pragma once

#include "kernel/context.h"

class QWidget;

namespace graft {

/// The dynamic plugins with their versions. `ctx` has injected the Connection.
QWidget *makeDynamicPanel(const Context &ctx);

} // namespace graft
