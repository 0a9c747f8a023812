#pragma once

#include "host/steps.h"
#include "offers.h"

namespace graft::mcp {

/// If a provider has refused a request over an MCP tool's definition, takes that out of the step's request
/// and logs the retry. False if the failure is about something else.
bool recoverFromRefusal(const Context &ctx, Offers &offers, const Step &step, api::LlmFailure failure,
                        int attempt);

} // namespace graft::mcp
