#pragma once

#include "kernel/context.h"

namespace graft {

struct Toast
{
    QString text;
    /// The text of a button that runs `act`, or empty.
    QString action;
    std::function<void()> act;
    /// A failure stays until it is dismissed or replaced.
    bool isFailure = false;
};

/// Shows a line over the top of the window for a few seconds, in place of the one before. It takes no focus.
void showToast(const Context &ctx, const Toast &toast);

/// For callFor and spawnFor: shows the failure in `pattern`, whose %1 is the cause.
std::function<void(const std::string &)> toastFailure(const Context &ctx, const QString &pattern);

} // namespace graft
