#include "host/agentevents.h"
#include "host/presets.h"
#include "host/sessionstore.h"
#include "host/systemprompt.h"
#include "host/tokenmeter.h"
#include "remote/remote.h"

// Tells a client what an agent has, from what each registry says that it holds.
namespace graft {
namespace {

constexpr size_t maxDescriptionBytes = size_t(16) << 10;

api::Provenance provenanceOf(const Context &owner, const Agent &agent)
{
    using enum api::ScopeKind;
    return {owner.fiber().name(), !owner.scope() ? Profile : owner.scope() == agent.scope() ? Agent : Preset};
}

api::AgentReport reportOn(const std::vector<Offer> &offers, const Agent &agent, const TokenMeter &meter)
{
    std::map<std::pair<Offer::Kind, std::string>, api::Capability> byName;
    for (const Offer &offer : offers) {
        if (!offer.owner.isLive())
            continue;
        const auto [place, isNew] = byName.try_emplace({offer.kind, offer.name}, offer.kind, offer.name);
        api::Capability &capability = place->second;
        if (!isNew)
            capability.shadows.push_back(capability.from);
        capability.from = provenanceOf(offer.owner, agent);
        capability.description = firstBytes(offer.description, maxDescriptionBytes);
        capability.tokens = offer.sent.empty() ? 0 : meter.estimate(api::userMessage(offer.sent));
    }
    api::AgentReport report;
    for (auto &[key, capability] : byName) {
        report.tokens += capability.kind == Offer::Kind::Skill ? 0 : capability.tokens;
        report.capabilities.push_back(std::move(capability));
    }
    return report;
}

Task<api::AgentReport> inspect(Context ctx, api::Whereabouts place, Stop stop)
{
    auto &presets = ctx.get<AgentPresets>();
    const bool isStored = (co_await ctx.get<SessionStore>().find(place.sessionId.value_or(""))).has_value();
    // A blank session gets a stand-in, so that it can still change its folder and its preset.
    const AgentPtr agent = co_await ctx.get<Agents>().open(
        isStored ? place.sessionId.value_or("") : api::newId(), place.cwd, stop);
    if (!isStored && place.agentPreset)
        co_await presets.preview(agent, *place.agentPreset, stop);
    if (!agent->isRunning()) {
        co_await prepareAgent(agent, stop);
        // Some tools come with a section of the prompt.
        co_await ctx.get<SystemPrompt>().assemble(agent, stop);
    }
    std::vector<Offer> offers;
    co_await agent->context().parallel<AgentInspect>(agent, &offers, stop);
    api::AgentReport report = reportOn(offers, *agent, ctx.get<TokenMeter>());
    report.agentPreset = presets.compositionOf(*agent).agentPreset;
    co_return report;
}

void apply(Context ctx, Remote &remote, Agents &, AgentPresets &, SessionStore &, SystemPrompt &,
           TokenMeter &)
{
    remote.handle<api::InspectAgent>(ctx, std::bind_front(inspect, ctx));
}

GRAFT_PLUGIN("agent-inspector", apply)

} // namespace
} // namespace graft
