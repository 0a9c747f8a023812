#pragma once

#include "host/commands.h"
#include "seat.h"

namespace graft::external {

/// The config of the row `acp-agents`.
struct Limits
{
    int idleMs = 10 * 60'000;
    int answerLimitMs = 120'000;
};

/// The external agents of one open conversation. While one of them is its model, they run its turns.
class Guests
{
public:
    Guests(const Context &ctx, Limits limits, Catalog &catalog, const AgentPtr &agent);
    ~Guests();
    Q_DISABLE_COPY_MOVE(Guests)

    /// Takes the loop and the commands, or gives them back, as the model now is.
    void route();
    /// The next session of its instance is made on this link, if that is placed right.
    void adopt(LinkPtr link) { m_prepared = std::move(link); }
    /// Ends the processes that now have rights which they should not have, or whose instance is gone.
    void review();
    Task<> release();

private:
    /// One prompt of a turn.
    struct Step
    {
        AgentPtr agent;
        int turn = 0;
        int number = 0;
        api::ModelSelection model;
        /// The messages after this seq call for an answer.
        int64_t newAfter = 0;
    };

    Task<api::TurnEndReason> runTurn(AgentPtr agent, int turn, Stop stop);
    /// Undoes what a confined agent did to git's guarded files, however the step ends.
    Task<api::TurnEndReason> runWatchedStep(Step step, Stop stop);
    Task<api::TurnEndReason> runStep(Step step, Stop stop);
    Task<SeatPtr> seatFor(AgentPtr agent, std::string instance, Stop stop);
    std::vector<api::AcpCommand> agentsCommands() const;
    std::vector<Command> commands() const;
    Task<CommandResult> startAfresh(AgentPtr agent);
    std::optional<std::string> chosenInstance() const;

    Context m_ctx;
    Limits m_limits;
    Catalog &m_catalog;
    std::weak_ptr<Agent> m_agent;
    std::vector<Effect> m_routing;
    LinkPtr m_prepared;
    std::map<std::string, SeatPtr> m_seats;
};

} // namespace graft::external
