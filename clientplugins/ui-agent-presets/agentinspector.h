#pragma once

#include "client/presetstore.h"

namespace graft {

/// Shows, over the window, what the agent of the open session has.
void inspectAgent(const Context &ctx, const PresetStore &store);

} // namespace graft
