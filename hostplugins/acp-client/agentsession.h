#pragma once

#include "link.h"

namespace graft::external {

/// A session of the agent's, with its options as they are now.
class AgentSession
{
public:
    explicit AgentSession(LinkPtr link)
        : m_link(std::move(link))
    {}

    const std::string &id() const { return m_id; }

    /// With an id it restores that session. Whoever listens to the link drops what is replayed meanwhile.
    Task<> open(std::optional<std::string> id, std::vector<AcpMcpServer> servers, Stop stop);
    /// If the agent can. A failure is ignored.
    Task<> close(Stop stop);
    /// Takes in an update of the options or the commands, and ignores any other.
    void read(const acp::Update &update);

    /// The link's, with the models. Only the present model has its options.
    api::AcpDiscovery describe() const;
    api::AcpModel presentModel() const;
    const std::vector<api::AcpCommand> &commands() const { return m_commands; }

    /// These throw, with the values that would do, for one that the agent does not offer now.
    Task<> chooseModel(std::string model, Stop stop);
    Task<> chooseEffort(std::string effort, Stop stop);
    Task<> chooseOption(std::string id, Json value, Stop stop);

private:
    const acp::ConfigOption *selectOf(std::string_view category) const;
    Task<> set(api::AcpOption option, Json value, Stop stop);

    LinkPtr m_link;
    std::string m_id;
    std::vector<acp::ConfigOption> m_options;
    std::vector<api::AcpCommand> m_commands;
};

bool isOffered(const api::AcpOption &option, const Json &value);

/// The update in a notification; nothing for any other, or for one that cannot be read.
std::optional<acp::Update> updateIn(const Link &link, const std::string &method, const Json &params);

} // namespace graft::external
