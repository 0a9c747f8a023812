#pragma once

#include "outlets.h"

namespace graft::slot {

/// The tabs of the Plugins page, which ui-plugins draws. Its own, "installed", has the order 0.
using PluginsTab = Slot<"plugins.tab", SlotKind::List, TabEntry>;

} // namespace graft::slot
