#pragma once

#include "api/acpagents.h"

namespace graft::api {

/// Yields nothing. While it is open, the host has this agent beside those that are stored.
using LendAcpAgent = Stream<"acp/lend", AcpAgentConfig, Nothing>;

} // namespace graft::api
