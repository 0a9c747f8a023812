#pragma once

#include "client/scriptshapes.h"

// One adapter for each type of value that a slot can have. A new slot of such a type needs nothing here.
namespace graft {

void addViewShapes(const Context &ctx);
void addActionShapes(const Context &ctx);
void addConversationShapes(const Context &ctx);

} // namespace graft
