#pragma once

#include "api/files.h"
#include "client/lifetime.h"

namespace graft {

/// A page that shows a file, and follows its changes. `ctx` has injected the Connection.
QWidget *makeViewer(const Context &ctx, api::FileParams file, std::function<void()> close);

} // namespace graft
