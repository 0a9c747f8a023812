#pragma once

#include "host/scriptservice.h"

#include <deque>

namespace graft::scriptsessions {

/// Tells scripts what sessions and agents do; node/notices.js is the other half. A script has one batch on
/// its way at a time, and a bounded queue behind it.
class Feed
{
public:
    Feed(Context ctx, Agents &agents);

    /// Declares the events that it sends.
    void offer(ScriptOffer &service);

    /// To a script an agent stays live after the host has released it, since any call opens it again. These
    /// are the latest that this host has opened, oldest first.
    std::vector<Json> live(const std::optional<std::string> &id) const;
    /// Null unless the host has it open now.
    AgentPtr find(const std::string &id) const;
    /// Makes it live, and tells the listeners that have not heard of it.
    void announce(const AgentPtr &agent);
    /// Tells scripts that it is disposed.
    void forget(const std::string &id);

    /// Waits until the script has taken what it has been sent, but no longer than its patience.
    Task<> caughtUp(ScriptPtr script, Stop stop) const;

private:
    struct Outbox;
    struct Listener;
    using ListenerPtr = std::shared_ptr<Listener>;

    ScriptRegistration subscribe(const std::string &name, std::vector<std::string_view> causes,
                                 const ScriptObject &object, const Json &params);
    std::vector<ListenerPtr> listeners() const;
    bool hears(Listener &listener, const std::string &id) const;
    /// Returns those that were told. `details` is called only if there are any.
    std::vector<ListenerPtr> tell(const api::SessionInfo &session, std::string_view cause,
                                  const std::function<Json()> &details,
                                  std::optional<std::vector<ListenerPtr>> only = {});
    void noteEvent(Session *session, const api::SessionEvent &event);
    void noteRelease(const AgentPtr &agent);
    Task<> replayTurn(AgentPtr agent, Stop stop);
    Task<> prepare(AgentPtr agent, Stop stop);

    Context m_ctx;
    std::deque<api::SessionInfo> m_live;
    std::map<std::string, std::weak_ptr<Agent>> m_open;
    std::vector<std::weak_ptr<Listener>> m_listeners;
};

} // namespace graft::scriptsessions
