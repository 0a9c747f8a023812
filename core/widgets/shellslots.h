#pragma once

#include "outlets.h"
#include "theme.h"

// What lies on the whole window: its colours, and cards over it.
namespace graft::slot {

struct ThemeEntry
{
    QString title;
    Theme colors;
};
/// ui-theme offers them in Settings. The key is what the preference holds.
using Themes = Slot<"shell.theme", SlotKind::List, ThemeEntry>;

struct OverlayEntry
{
    QString title;
    WidgetFactory make;
    /// The user has closed it. It is not shown again, even if it stays in the slot.
    std::function<void()> closed;
};
/// ui-script-slots shows each as it comes.
using Overlays = Slot<"shell.overlay", SlotKind::List, OverlayEntry>;

} // namespace graft::slot
