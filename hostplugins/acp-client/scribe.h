#pragma once

#include "api/acpusage.h"
#include "cards.h"
#include "host/agents.h"

#include <QElapsedTimer>

namespace graft::external {

/// Writes what an agent does for one prompt into the session's log, in the events of Graft's own loop.
///
/// A call goes into the log only once it has run or stopped changing, since agents stream its arguments and a
/// logged call is final.
class Scribe
{
public:
    Scribe(AgentPtr agent, int turn, int step, api::ModelSelection model);
    Q_DISABLE_COPY_MOVE(Scribe)

    const AgentPtr &agent() const { return m_agent; }

    void read(const acp::Update &update);
    /// Logs a call at once, with a change, and returns all that is known of it under its id in the log.
    acp::ToolCall announce(const acp::ToolCall &change);
    /// Adds a line from Graft to the conversation.
    void remark(const std::string &text);
    /// Logs all that is pending. `usage` is as the agent sent it.
    void finish(bool isCutShort, const Json &usage = {});

private:
    struct Call
    {
        acp::ToolCall known;
        /// In the log; empty until it is there.
        std::string id;
        bool isOver = false;
        QElapsedTimer clock;
        std::string shownOutput;
    };
    struct Terminal
    {
        std::string output;
        std::optional<int> exitCode;
    };

    void take(const acp::Chunk &chunk);
    void take(const acp::WholeMessage &message);
    void take(const acp::ToolCall &change);
    void take(const acp::ToolChunk &chunk);
    void take(const acp::Plan &plan);
    void take(const acp::Usage &usage);
    void take(const acp::Notice &notice);
    void take(const acp::TerminalOutput &output);
    void take(const auto &) {}

    Call &callOf(const std::string &agentsId);
    void logMessage(std::vector<api::ToolCallBlock> calls = {}, std::optional<api::TokenUsage> usage = {},
                    std::optional<bool> interrupted = {});
    void logWaitingCalls();
    void logResult(Call &call);
    void logResult(const std::string &id, const std::string &text, bool isError, const Json &meta);
    void logDrafts();
    void soon();
    Terminal terminalOf(const Call &call) const;

    AgentPtr m_agent;
    Session &m_session;
    int m_turn;
    int m_step;
    api::ModelSelection m_model;

    /// Of the message being streamed, by speaker.
    std::map<acp::Speaker, std::string> m_words;
    std::map<acp::Speaker, std::string> m_messageIds;
    std::set<std::pair<acp::Speaker, std::string>> m_loggedMessages;
    api::AssistantChunk m_unlogged;

    std::map<std::string, Call> m_calls;
    std::vector<Call *> m_waiting;
    std::set<Call *> m_running;
    std::map<std::string, Terminal> m_terminals;
    std::optional<api::AcpUsage> m_context;
    QTimer m_frame;
    QTimer m_settling;
};

} // namespace graft::external
