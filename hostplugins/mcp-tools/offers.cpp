#include "offers.h"

#include "resources.h"
#include "search.h"
#include "servertool.h"

namespace graft::mcp {

Offers::Offers(Context ctx, size_t maxListedBytes)
    : m_ctx(std::move(ctx))
    , m_tools(m_ctx.get<Tools>())
    , m_maxListedBytes(maxListedBytes)
{}

void Offers::update(const AgentPtr &agent)
{
    if (!agent->context().isLive())
        return;
    Given &given = m_given[agent->id()];
    Plan plan = planFor(*agent, given.mustSearch);
    if (plan == given.plan)
        return;
    given.plan = std::move(plan);
    for (const Effect &effect : std::exchange(given.effects, {}))
        effect.dispose();

    const Context scoped = m_ctx.within(agent->scope());
    const bool isSearched = !given.plan.searchedServers.empty();
    for (const auto &part : given.plan.parts) {
        for (Tool tool : part->tools) {
            if (isSearched && tool.exposure == Exposure::Listed)
                tool.exposure = Exposure::Unlisted;
            give(given, scoped, std::move(tool));
        }
    }
    if (isSearched) {
        give(given, scoped, searchTool(m_ctx, given.plan.searchedServers));
        give(given, scoped, callTool(m_ctx));
    }
    if (given.plan.hasResources) {
        for (Tool &tool : resourceTools(m_ctx))
            give(given, scoped, std::move(tool));
    }
}

void Offers::give(Given &given, const Context &scoped, Tool tool) const
{
    try {
        given.effects.push_back(m_tools.add(scoped, std::move(tool)));
    } catch (const Error &error) {
        logWarning(error.what());
    }
}

Offers::Plan Offers::planFor(const Agent &agent, bool mustSearch)
{
    Plan plan;
    size_t bytes = 0;
    const ScopePtr scope = agent.scope();
    for (const McpServerPtr &server : serversOpenTo(m_ctx, agent)) {
        auto &converted = m_converted[server];
        if (!converted || converted->source != server->tools())
            converted = std::make_shared<const Converted>(server->tools(), toolsOf(m_ctx, server));
        if (!converted->tools.empty())
            plan.parts.push_back(converted);
        const size_t before = bytes;
        for (const Tool &tool : converted->tools) {
            if (tool.exposure == Exposure::Listed && m_tools.isAllowed(tool.schema.name, scope))
                bytes +=
                    tool.schema.name.size() + tool.schema.description.size() + tool.schema.parameters.size();
        }
        if (bytes > before)
            plan.searchedServers.push_back(server->name());
        plan.hasResources |=
            server->capabilities().contains("resources") && server->status().resourceCount > 0;
    }
    const bool canSearch = m_tools.isAllowed(searchToolName, scope) && m_tools.isAllowed(callToolName, scope);
    if (!canSearch || (bytes <= m_maxListedBytes && !mustSearch))
        plan.searchedServers.clear();
    return plan;
}

void Offers::updateAll()
{
    std::erase_if(m_converted, [](const auto &entry) { return entry.first->state() == api::McpState::Off; });
    for (const AgentPtr &agent : m_ctx.get<Agents>().list())
        update(agent);
}

void Offers::withdraw(const AgentPtr &agent)
{
    if (const auto given = m_given.extract(agent->id())) {
        for (const Effect &effect : given.mapped().effects)
            effect.dispose();
    }
}

bool Offers::stopListing(const AgentPtr &agent)
{
    Given &given = m_given[agent->id()];
    const bool wasListing = given.plan.searchedServers.empty();
    given.mustSearch = true;
    update(agent);
    return wasListing && !given.plan.searchedServers.empty();
}

} // namespace graft::mcp
