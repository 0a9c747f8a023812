#pragma once

#include "host/sandboxpolicy.h"
#include "host/scriptservice.h"
#include "host/settings.h"

namespace graft::scriptagents {

inline const api::Grants steering{.sessions = true, .agents = true};

/// How far the agents may go that scripts set to work.
struct Authority
{
    /// The narrower of the host's default and the user's for new sessions.
    api::PermissionPreset ceiling() const
    {
        const api::SandboxMode usual = policy.defaultPermissions().mode;
        const Json starting = settings.get("permission");
        return starting.is_null() ? usual : std::min(usual, fromJson<api::PermissionChoice>(starting).preset);
    }

    /// Throws unless a script may make this agent work, and so the parent that it reports to.
    void checkMayWake(const Agent &agent) const
    {
        if (const AgentPtr parent = agent.parent())
            checkMayWake(*parent);
        if (policy.permissionsOf(agent).mode > ceiling())
            throw scriptError(
                "NOT_GRANTED",
                Error(
                    Tr::tr(
                        "The session %1 has more than the default permission, so no plugin can set it to work."),
                    agent.id()));
    }

    Task<AgentPtr> open(std::string id, Stop stop) const
    {
        return agents.open(std::move(id), {}, std::move(stop));
    }

    Agents &agents;
    SandboxPolicy &policy;
    Settings &settings;
};

/// A service that a profile may leave out, which stays loaded while this lives. Throws if it is absent.
template<Service S>
class Borrowed
{
public:
    Borrowed(const Context &ctx, const Stop &stop)
        : m_service(ctx.find<S>())
        , m_work(providerOf(ctx), "a script's call", stop)
    {}

    S *operator->() const { return m_service; }
    Stop stop() const { return m_work.stop(); }

private:
    Context providerOf(const Context &ctx) const
    {
        if (!m_service)
            throw scriptError("UNSUPPORTED", Error(Tr::tr("The service %1 is not loaded."), S::serviceName));
        return ctx.providerOf<S>();
    }

    S *m_service;
    Work m_work;
};

/// These declare services. `authority` lives as long as `ctx`.
void offerModes(const Context &ctx, const Authority &authority);
void offerSubagents(const Context &ctx, const Authority &authority);
void offerJobs(const Context &ctx, const Authority &authority);

} // namespace graft::scriptagents
