#pragma once

#include "outlets.h"

namespace graft::slot {

/// What the page of a first run offers above the ways to get a model. ui-onboarding draws it.
using FirstRunOffer = Slot<"onboarding.offer", SlotKind::List, WidgetFactory>;

} // namespace graft::slot
