#pragma once

#include "kernel/context.h"

class QWidget;

namespace graft {

/// The page of Settings that lists and removes worktrees. `ctx` has injected Connection and CurrentSession.
QWidget *makeWorktreesPage(const Context &ctx);

} // namespace graft
