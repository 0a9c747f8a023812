#pragma once

#include "lists.h"

#include <QElapsedTimer>

namespace graft::mcp {

/// Keeps one configured server connected, and stands for it across its connections.
class Server final : public McpServer, public std::enable_shared_from_this<Server>
{
public:
    Server(Context ctx, api::McpServerConfig config);

    /// Connects, and again after each loss or reconnect(), until it is stopped.
    Task<> supervise(Stop stop);
    /// Waits while it is starting. Throws why there is then no connection.
    Task<> untilConnected(Stop stop) const;
    /// False if the server has to start again for this config.
    bool adopt(const api::McpServerConfig &config);

    const api::McpServerConfig &config() const override { return m_config; }
    api::McpState state() const override { return m_ctx.isLive() ? m_state : api::McpState::Off; }
    api::McpServerStatus status() const override;
    const Json &capabilities() const override { return m_introduction.capabilities; }
    const std::string &instructions() const override { return m_introduction.instructions; }
    McpTools tools() const override { return m_tools; }
    std::string aliasOf(std::string_view tool) const override;
    void setAside(const std::string &tool, std::string problem) override;
    Task<Json> request(std::string method, Json params, McpCaller caller, Stop stop) override;
    Task<std::vector<Json>> list(std::string method, Stop stop) override;
    std::string log() const override { return m_log.text(); }
    void reconnect() override;

private:
    template<class Result>
    Task<Result> serve(std::function<Task<Result>(Stop)> job, Stop stop);
    Task<Json> call(std::string method, Json params, McpCaller caller, Stop stop);
    Task<> keepConnected(Stop stop);
    Task<> connect(Stop stop);
    Task<> liveOnce(bool probes, Stop stop);
    Task<> talk(ConnectionPtr connection, bool probes, Stop stop);
    void noteList(const std::string &method);
    void noteNotification(const std::string &method, const Json &params);
    void publishTools();
    void giveUp(api::McpState state, const std::string &reason);
    void setState(api::McpState state, const std::string &reason = {});

    Context m_ctx;
    api::McpServerConfig m_config;
    api::McpState m_state;
    std::string m_reason;
    ServerLog m_log;
    Condition m_stateChanged;
    std::stop_source m_restart;
    bool m_probes = true;
    bool m_hasWarned = false;
    /// Set when the present or last connection was ready.
    QElapsedTimer m_connectedFor;

    /// Set while requests can be made.
    ConnectionPtr m_connection;
    std::shared_ptr<Lists> m_lists;

    Introduction m_introduction;
    std::vector<Json> m_definitions;
    /// A tool's name with its definition at the time, and the problem.
    std::map<std::string, std::pair<Json, std::string>> m_setAside;
    McpTools m_tools = std::make_shared<const std::vector<McpTool>>();
    int m_resourceCount = 0;
    int m_promptCount = 0;
};

} // namespace graft::mcp
