#pragma once

#include "api/agents.h"
#include "host/sessions.h"
#include "kernel/files.h"

namespace graft {

/// A session at work: it takes messages, and runs one turn at a time. A pointer to it must not outlive the
/// holder's activation. Soon after the last is dropped the agent is disposed, and its session is free for
/// other processes until it is next opened.
class Agent
{
public:
    virtual ~Agent() = default;

    virtual Session &session() const = 0;
    const std::string &id() const { return session().info().id; }
    Path cwd() const { return session().info().cwd; }

    /// Of a sub-agent; null otherwise. It stays open for as long as this one does, and takes this one with
    /// it.
    virtual std::shared_ptr<Agent> parent() const = 0;

    /// In the agent's scope. What is registered through it goes with the agent.
    virtual Context context() const = 0;
    ScopePtr scope() const { return context().scope(); }

    /// Starts a turn if the agent is idle, and queues the message otherwise.
    virtual void send(api::Message message, api::Delivery delivery = api::Delivery::NextStep) = 0;
    /// Queues a message for the next step without waking an idle agent.
    virtual void inject(api::Message message) = 0;
    /// For the loop, between steps: logs the messages that wait for the next step. False if there were none.
    virtual bool claimMessages() = 0;

    virtual bool isRunning() const = 0;
    /// Stops the running turn, if there is one, and whatever follows AgentCancelled.
    virtual void cancel() = 0;
    /// Waits until the last turn has ended and is saved, and says how it ended.
    virtual Task<api::TurnEndReason> whenIdle(Stop stop) = 0;
};
using AgentPtr = std::shared_ptr<Agent>;

/// An agent was opened, which happens again after an idle one has been released.
using AgentCreated = Emit<"agent/created", AgentPtr>;
/// Awaited, in the agent's scope, before each turn or command, which fails with what a listener throws. The
/// place to finish putting the agent's tools together.
using AgentPrepare = Parallel<"agent/prepare", AgentPtr>;
/// Agent::isRunning changed.
using AgentStatus = Emit<"agent/status", AgentPtr>;
/// Agent::cancel was called, perhaps on an idle agent. Whatever would wake it later should now desist.
using AgentCancelled = Emit<"agent/cancelled", AgentPtr>;
/// An agent is about to let go of its session.
using AgentDisposed = Emit<"agent/disposed", AgentPtr>;

/// Runs one turn, whose start and messages are already logged. Whatever it returns or throws, the turn is
/// then ended in a valid state.
using AgentLoop = std::function<Task<api::TurnEndReason>(AgentPtr agent, int turn, Stop stop)>;

/// The agents of the open sessions, and the loop that runs their turns.
class Agents
{
public:
    static constexpr std::string_view serviceName = "agents";
    virtual ~Agents() = default;

    /// The agent of a session, which is opened as by Sessions::open if need be.
    virtual Task<AgentPtr> open(std::string id, std::optional<std::string> cwd, Stop stop) = 0;
    virtual std::vector<AgentPtr> list() const = 0;

    /// Sets the loop for the agents in `ctx`'s scope. Unloading `ctx` aborts the turns that it runs.
    virtual Effect setLoop(const Context &ctx, AgentLoop loop) = 0;

    /// Lets clients write this kind of event into a session.
    template<class E>
    Effect allowSetting(const Context &ctx)
    {
        return addSetting(ctx, std::string(E::type),
                          [](const Json &data) { return toJson(fromJson<E>(data)); });
    }
    /// `check` returns the data to log, or throws.
    virtual Effect addSetting(const Context &ctx, std::string type,
                              std::function<Json(const Json &)> check) = 0;
};

} // namespace graft
