#pragma once

#include "client/clientscripts.h"
#include "client/scriptentry.h"

// One adapter for each type of value that a slot can have. A new slot of such a type needs nothing here.
namespace graft {

template<class Value>
void addShape(const Context &ctx, SlotShape shape, Value (*adapt)(const ScriptEntryPtr &))
{
    shape.adapt = adapt;
    ctx.get<ClientScripts>().addShape(ctx, typeid(Value), std::move(shape));
}

/// For SlotShape::firstOrder.
inline constexpr int afterGraftsOwn = 10'000;

/// The entry's title, on one short line. Throws if it has none.
QString titleOf(const ScriptEntry &entry);

void addViewShapes(const Context &ctx);
void addActionShapes(const Context &ctx);
void addConversationShapes(const Context &ctx);

} // namespace graft
