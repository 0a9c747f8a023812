#pragma once

#include "api/mcpsettings.h"
#include "kernel/context.h"

class QWidget;

namespace graft {

// Each saves what was entered, or shows why it cannot and keeps it. `close` runs once it is saved or given
// up.

/// A form whose name is empty is that of a new server.
QWidget *makeServerForm(const Context &ctx, const api::McpServerForm &form, std::function<void()> close);
QWidget *makeJsonEditor(const Context &ctx, std::function<void()> close);

} // namespace graft
