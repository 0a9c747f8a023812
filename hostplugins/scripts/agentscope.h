#pragma once

#include "runtime.h"

namespace graft {

/// Registers something for one agent alone. The host releases an idle agent and its scope, so this registers
/// it again whenever that agent is opened. `runtime` must outlive the effects.
ScriptRegistration acceptForAgent(Runtime &runtime, const std::string &agentId, const std::string &kind,
                                  const ScriptObject &object, const Json &params);

} // namespace graft
