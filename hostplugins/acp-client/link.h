#pragma once

#include "acp/codec.h"
#include "launching.h"
#include "remote/peer.h"

namespace graft::external {

class Link;
using LinkPtr = std::shared_ptr<Link>;

/// An agent's process, and the conversation with it. The process ends with the last LinkPtr.
class Link
{
public:
    struct Listener
    {
        std::function<Task<Json>(std::string method, Json params, Stop stop)> request;
        std::function<void(const std::string &method, const Json &params)> notification;
        std::function<void(std::string_view text)> output;
        std::function<void()> ended;
    };

    /// Returns once the agent has answered `initialize`.
    static Task<LinkPtr> open(Context ctx, Placement placement, Milliseconds patience, Listener listener,
                              Stop stop);
    Link(Context ctx, Placement placement, Milliseconds patience, ProcessPtr process);

    const Placement &placement() const { return m_placement; }
    const api::AcpAgentConfig &config() const { return m_placement.config; }
    acp::Version version() const { return m_version; }
    /// All but what only a session tells.
    const api::AcpDiscovery &discovery() const { return m_discovery; }
    /// In v1, every agent does.
    bool takesStdioServers() const { return m_takesStdioServers; }
    bool isOpen() const { return m_isOpen && !m_closing.stop_requested(); }

    /// Throws AcpAuthRequired, or an Error for the user that says all that is known of the failure.
    Task<Json> call(std::string method, Json params, Stop stop);
    /// The same, for what the agent should answer soon.
    Task<Json> ask(std::string method, Json params, Stop stop);
    void notify(std::string_view method, Json params) { m_peer.notify(method, std::move(params)); }

    [[noreturn]] void fail(const acp::Failure &failure) const;
    /// Waits for the end, and throws why it came.
    Task<> explainEnd(Stop stop);

    /// Open calls fail with `reason`.
    void abandon(std::string reason = {});
    Task<> close();

    Listener listener;

private:
    Task<> greet(Stop stop);
    Task<> run(Stop stop);
    Task<> watchExit(Stop stop);
    void note(std::string_view text);
    std::string withLastWords(const std::string &text) const;

    Context m_ctx;
    Placement m_placement;
    Milliseconds m_patience;
    ProcessPtr m_process;
    Peer m_peer;
    acp::Version m_version = acp::Version::V2;
    api::AcpDiscovery m_discovery;
    std::stop_source m_closing;
    bool m_takesStdioServers = false;
    bool m_isOpen = true;
    bool m_isGone = false;
    Condition m_gone;
    std::string m_whyEnded;
    std::string m_lastWords;
};

} // namespace graft::external
