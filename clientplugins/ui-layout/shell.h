#pragma once

#include "kernel/context.h"

#include <QWidget>

namespace graft {

/// Puts `content` in the top-level window, which is made if there is none, and shows it once the rows have
/// loaded. The window belongs to the tree's root: it keeps its picture while `ctx` reloads, and goes only if
/// no successor comes. `ctx` has injected Launch and Loader, and owns `content`.
QWidget &mountInWindow(const Context &ctx, QWidget *content, const QByteArray &firstGeometry);

} // namespace graft
