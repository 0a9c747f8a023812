#pragma once

#include "api/acpagents.h"
#include "kernel/events.h"

namespace graft {

/// Each listener adds the instances that are in no file, as acpConfigOf gives them.
using AcpInstancesList = Emit<"acp/instances-list", std::vector<api::AcpAgentConfig> *>;

} // namespace graft
