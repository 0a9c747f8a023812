#pragma once

#include "host/subagents.h"

namespace graft::subagents {

/// Adds "fresh" and "fork".
void addProviders(const Context &ctx, Subagents &subagents);

} // namespace graft::subagents
