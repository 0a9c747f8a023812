#include "host/subagents.h"

#include "api/rewind.h"
#include "loader/ondemand.h"

namespace graft {
namespace {

class DeferredSubagents final : public Subagents
{
public:
    DeferredSubagents(Context ctx, const SubagentLimits &limits)
        : m_ctx(std::move(ctx))
        , m_runner(m_ctx, "subagent-runner", toJson(limits))
    {}

    Task<SubagentResult> run(AgentPtr parent, SubagentRequest request, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::run, stop, parent, std::move(request));
    }
    Task<api::SubagentInfo> start(AgentPtr parent, SubagentRequest request, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::start, stop, parent, std::move(request));
    }
    Task<> send(AgentPtr ancestor, std::string id, api::FollowUp message, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::send, stop, ancestor, id, message);
    }
    Task<> interrupt(AgentPtr ancestor, std::string id, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::interrupt, stop, ancestor, id);
    }
    Task<SubagentResult> result(AgentPtr parent, std::string id, Milliseconds patience, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::result, stop, parent, id, patience);
    }
    Task<> cancel(AgentPtr parent, std::string id, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::cancel, stop, parent, id);
    }
    Task<std::vector<api::SubagentInfo>> list(std::string sessionId, Stop stop) override
    {
        return m_runner.call(&SubagentRunner::list, stop, sessionId);
    }

    Task<> prepare(AgentPtr agent, Stop stop) override
    {
        const auto last = agent->session().latest<api::SubagentChanged>();
        const bool isRewound = agent->session().latestEvent(api::SessionRewound::type) != nullptr;
        if (agent->parent() || (last && (last->unfinished > 0 || isRewound)))
            co_await m_runner.call(&SubagentRunner::prepare, stop, agent);
    }

    Task<api::TurnEndReason> whenSettled(AgentPtr agent, Stop stop) override
    {
        const Work work(m_ctx, "waiting for an agent", stop);
        api::TurnEndReason end = co_await agent->whenIdle(work.stop());
        if (agent->session().latestEvent(api::SubagentChanged::type) && m_runner.isMounted())
            end = co_await m_runner.call(&SubagentRunner::whenSettled, stop, agent);
        co_return end;
    }

private:
    Context m_ctx;
    OnDemand<SubagentRunner> m_runner;
};

void apply(Context ctx, SubagentLimits limits)
{
    if (limits.maxDepth < 1 || limits.maxConcurrent < 1)
        throw Error(Tr::tr("maxDepth and maxConcurrent must be at least 1"));
    auto &subagents = ctx.make<DeferredSubagents>(ctx, limits);
    ctx.on<AgentPrepare>(std::bind_front(&Subagents::prepare, &subagents));
    ctx.provide<Subagents>(subagents);
}

GRAFT_PLUGIN("subagents", apply)

} // namespace
} // namespace graft
