#pragma once

#include "api/dynamic.h"
#include "kernel/context.h"

namespace graft {

/// Shows a version's code and grants, with a button that runs it.
void reviewDynamic(const Context &ctx, const api::DynamicRef &ref);
void saveDynamic(const Context &ctx, const api::DynamicRef &ref);
void stopDynamic(const Context &ctx, const std::string &pluginId);
/// Asks first.
void removeDynamic(const Context &ctx, const api::DynamicPlugin &plugin);

} // namespace graft
