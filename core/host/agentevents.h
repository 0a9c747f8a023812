#pragma once

#include "api/presetroster.h"
#include "host/agents.h"

namespace graft {

/// Awaited before a client's settings, and the message that comes with them, are logged. A listener that
/// throws refuses them all.
using AgentConfiguring = Parallel<"agent/configuring", AgentPtr, std::vector<api::SessionSetting>>;

/// Awaited just before AgentPrepare. It puts the agent's scope in its place, which decides who hears that.
using AgentComposing = Parallel<"agent/composing", AgentPtr>;

/// Sends both events, for whoever wants an agent's tools outside a turn.
inline Task<> prepareAgent(AgentPtr agent, Stop stop)
{
    const Context ctx = agent->context();
    co_await ctx.parallel<AgentComposing>(agent, stop);
    co_await ctx.parallel<AgentPrepare>(agent, stop);
}

/// The scope that a session's next turn would run in, whether or not it has an agent now.
using AgentScope = Serial<"agent/scope", ScopePtr, api::Whereabouts>;

/// Something that a registry holds for an agent.
struct Offer
{
    using Kind = api::CapabilityKind;

    Kind kind = Kind::Tool;
    std::string name;
    std::string description;
    /// What each request carries for it.
    std::string sent;
    Context owner;
};
/// Each registry adds what it holds in the agent's scope. Of offers with one kind and name, the last is in
/// effect and shadows the others.
using AgentInspect = Parallel<"agent/inspect", AgentPtr, std::vector<Offer> *>;

} // namespace graft
