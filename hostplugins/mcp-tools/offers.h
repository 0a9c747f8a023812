#pragma once

#include "host/mcp.h"
#include "host/tools.h"

namespace graft::mcp {

/// Gives each agent, in its own scope, the tools of the servers that it sees.
class Offers
{
public:
    /// Definitions of more than `maxListedBytes` in all go behind a search.
    Offers(Context ctx, size_t maxListedBytes);

    void update(const AgentPtr &agent);
    void updateAll();
    void withdraw(const AgentPtr &agent);
    /// Puts an agent's tools behind the search whatever their size. False if that changes nothing.
    bool stopListing(const AgentPtr &agent);

private:
    struct Converted
    {
        McpTools source;
        std::vector<Tool> tools;
    };
    struct Plan
    {
        bool operator==(const Plan &) const = default;

        std::vector<std::shared_ptr<const Converted>> parts;
        /// Of those that have tools for the agent's model, if these are behind the search.
        std::vector<std::string> searchedServers;
        bool hasResources = false;
    };
    struct Given
    {
        Plan plan;
        std::vector<Effect> effects;
        bool mustSearch = false;
    };

    Plan planFor(const Agent &agent, bool mustSearch);
    void give(Given &given, const Context &scoped, Tool tool) const;

    Context m_ctx;
    Tools &m_tools;
    size_t m_maxListedBytes;
    std::map<McpServerPtr, std::shared_ptr<const Converted>> m_converted;
    /// By agent id.
    std::map<std::string, Given> m_given;
};

} // namespace graft::mcp
