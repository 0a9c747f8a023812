#pragma once

#include "outlets.h"

namespace graft::slot {

// ui-title: what else there is to say of the session's place, after its folder's name
using TitleDetails = Slot<"conversation.session.header.details", SlotKind::List, WidgetFactory>;

} // namespace graft::slot
