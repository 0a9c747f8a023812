#pragma once

#include "api/context.h"
#include "host/agents.h"
#include "host/llm.h"

namespace graft {

/// Measures a session's next request.
class TokenMeter
{
public:
    static constexpr std::string_view serviceName = "tokenMeter";
    virtual ~TokenMeter() = default;

    /// The model and prefix of `request` with the agent's history. Only messages that are new since the last
    /// call are looked at. Throws LlmError for an unknown provider.
    virtual api::ContextUse measure(const Agent &agent, const LlmRequest &request) = 0;
    /// The same for a turn that would begin now.
    virtual Task<api::ContextUse> measureNext(AgentPtr agent, Stop stop) = 0;

    /// From the message alone, with no regard to what a provider has counted.
    virtual int64_t estimate(const api::Message &message) const = 0;
};

} // namespace graft
