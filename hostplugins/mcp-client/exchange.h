#pragma once

#include "connection.h"

namespace graft::mcp {

/// One call from its first request to its complete result, with its progress and its limit on silence.
class Exchange
{
public:
    Exchange(ConnectionPtr connection, McpCaller caller, const Stop &stop);
    ~Exchange();
    Q_DISABLE_COPY_MOVE(Exchange)

    Task<Json> run(std::string method, Json params);

    const McpCaller &caller() const { return m_caller; }
    /// Requested when the call is over, in whatever way.
    Stop stop() const { return m_stop.stop(); }
    const std::string &taskId() const { return m_taskId; }

    void noteLife() { m_silence.start(); }
    void noteProgress(const Json &params);

private:
    Task<Json> complete(std::string method, Json params);
    Task<Json> answerAll(Json requests);
    Task<Json> followTask(Json task);
    Task<Json> followLegacyTask(Json task);
    Task<Json> poll(Json task);
    Task<> windUp(std::exception_ptr failure);
    bool mustBeLegacyTask(const std::string &method, const Json &params) const;
    void show(std::string text);

    ConnectionPtr m_connection;
    McpCaller m_caller;
    LinkedStop m_stop;
    Json m_token;
    std::string m_taskId;
    QTimer m_silence;
    bool m_isAsking = false;
    bool m_hasTimedOut = false;
    std::string m_progress;
    QTimer m_showing;
};

} // namespace graft::mcp
