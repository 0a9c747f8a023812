#pragma once

#include "agentsession.h"
#include "callbacks.h"
#include "catalog.h"

namespace graft::external {

/// One external agent's place in one conversation: its process and its session, which last from turn to turn.
class Seat : public std::enable_shared_from_this<Seat>
{
public:
    /// `ctx` has injected what the callbacks need. For `idle` after each use, it keeps a user's agent open.
    Seat(Context ctx, Catalog &catalog, const AgentPtr &agent, LinkPtr link, Milliseconds idle);
    ~Seat() { m_ended.request_stop(); }
    Q_DISABLE_COPY_MOVE(Seat)

    Link &link() const { return *m_link; }
    AgentPtr agent() const { return m_agent.lock(); }
    const AgentSession &session() const { return m_session; }

    /// Makes its session, or restores one.
    Task<> open(std::optional<std::string> sessionId, Stop stop);
    /// Gives the session a model with the user's choices, and its defaults for the rest. Returns the ids of
    /// the options that it no longer offers so.
    Task<std::vector<std::string>> configure(api::ModelSelection model, api::AcpValues values, Stop stop);

    /// Sends a prompt, if there is one, and has `scribe` log all up to the end of the agent's turn, with what
    /// it has done in the background. `taken` is called at the first sign that the agent has the prompt.
    Task<api::TurnEndReason> converse(Scribe *scribe, std::vector<acp::Content> prompt,
                                      std::function<void()> taken, Stop stop);

    /// Ends the process, and the session with it.
    void leave(std::string reason = {});

    /// Whether its session has had a prompt.
    bool isPrompted = false;

private:
    struct Outcome
    {
        std::string stopReason;
        Json usage;
    };

    void hear(const std::string &method, const Json &params);
    void takeState(const acp::State &state, const Json &usage);
    void takeOptions(const acp::Update &update);
    void keepForLater(acp::Update update);
    void wake();
    void stayOpen();
    Task<Outcome> exchange(std::vector<acp::Content> prompt, Stop stop);
    Task<Outcome> untilIdle(Stop stop);
    api::TurnEndReason reasonFor(const std::string &stopReason) const;

    Task<Json> serve(std::string method, Json params, Stop stop);
    Task<Json> permit(AgentPtr agent, Json params, Stop stop);
    Task<Json> write(AgentPtr agent, PolicyPtr limit, Json params, Stop stop);

    Context m_ctx;
    Catalog &m_catalog;
    std::weak_ptr<Agent> m_agent;
    LinkPtr m_link;
    AgentSession m_session;
    AgentTerminals m_terminals;
    std::stop_source m_ended;
    AgentPtr m_held;
    QTimer m_idle;
    bool m_isConfiguring = false;

    /// These are of the exchange that runs, if one does.
    Scribe *m_scribe = nullptr;
    std::function<void()> m_taken;
    std::stop_source m_exchangeOver;
    std::vector<std::string> m_grantedWrites;

    /// v2.
    bool m_isBusy = false;
    bool m_isWoken = false;
    acp::State m_lastIdle;
    Json m_lastUsage;
    std::vector<acp::Update> m_backlog;
    Condition m_changed;
    bool m_hasRun = true;
};
using SeatPtr = std::shared_ptr<Seat>;

} // namespace graft::external
