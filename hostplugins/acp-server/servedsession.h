#pragma once

#include "api/acpusage.h"
#include "api/log.h"
#include "choices.h"
#include "host/agents.h"
#include "narrator.h"

namespace graft::acp {

/// A session that an editor has open. It follows the saved log, so it shows turns wherever they run, and it
/// holds the session's agent only while that works, so an idle session is free for the window.
class ServedSession
{
public:
    /// All that it registers goes on `ctx`, a scope of its own.
    ServedSession(Context ctx, Editor &editor, const api::SessionInfo &info, Choices choices);

    const Context &context() const { return m_ctx; }

    /// Adds the external agents to the models, without starting any.
    Task<> offerAgents(Stop stop);
    /// One of these comes first. A new session is stored, with its settings, once it has a prompt.
    void begin(const std::vector<api::SessionSetting> &settings);
    Task<> resume(bool replays, Stop stop);
    OpenedSession describe();
    /// The rest follows the answer to the request that opened it.
    void greet();

    /// The result of session/prompt.
    Task<Json> prompt(Prompt prompt, Stop stop);
    void cancel();
    Task<ConfigOptions> configure(ConfigChange change, Stop stop);
    Task<std::string> rename(std::string title, Stop stop);
    /// Stops the work that this editor set going, external agents too, and waits for that.
    Task<> stopWork();
    /// Waits until all that it registered has gone, its MCP servers too.
    Task<> unload();

private:
    void listen();
    Task<std::optional<Json>> elicit(std::string asker, Json params, AgentPtr agent, Stop stop);
    void follow(int64_t after);
    void take(const api::EventPage &page);
    void takeLive(const api::SessionEvent &event);
    /// Waits until the editor has heard all that this process has logged.
    Task<> caughtUp(AgentPtr agent, Stop stop);

    Task<AgentPtr> openAgent(Stop stop) const;
    AgentPtr findAgent() const;
    Task<bool> hasMessage(std::string id, Stop stop);
    void noteStatus(const AgentPtr &agent);
    Task<> attend(AgentPtr agent, Stop stop);
    template<class Answer>
    Task<Answer> waitForUser(AgentPtr agent, std::function<Task<Answer>()> ask, Stop stop);

    void tellState(const State &state);
    void tellOptions();
    void tellUsage() const;
    void tellCommands();
    void tellFailedServers();

    Context m_ctx;
    FiberPtr m_fiber;
    Agents &m_agents;
    Editor &m_editor;
    std::string m_id;
    std::string m_cwd;
    Narrator m_narrator;
    Choices m_choices;
    api::Spending m_spending;
    api::AcpUsage m_externalUsage;
    /// Set while the session is new, by type.
    std::optional<std::map<std::string, Json>> m_unloggedSettings;

    int64_t m_loggedSeq = 0;
    int64_t m_toldSeq = 0;
    bool m_isReplaying = false;
    std::exception_ptr m_followFailure;
    std::set<std::string> m_messageIds;
    bool m_knowsEveryMessage = true;
    /// The log was told further, or work ended.
    Condition m_progress;

    /// Work lasts from a turn's start until its sub-agents, and the turns that they start, have ended.
    bool m_isWorking = false;
    bool m_isCancelled = false;
    bool m_hasPrompted = false;
    bool m_isAtStepLimit = false;
    int m_openQuestions = 0;
    State m_lastEnd;
    /// Stops the prompts that are not yet delivered.
    std::stop_source m_prompts;

    std::string m_toldState;
    std::vector<ConfigOption> m_toldOptions;
    std::vector<Command> m_toldCommands;
    std::set<std::string> m_toldFailedServers;
};

} // namespace graft::acp
