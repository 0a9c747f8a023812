#include "host/subagents.h"

#include "authority.h"
#include "host/steps.h"

namespace graft::scriptagents {
namespace {

constexpr std::string_view providerName = "script";

struct Assignment
{
    std::string parent;
    std::optional<std::string> label;
    std::string prompt;
    bool isFork = false;
    std::optional<api::ModelSelection> model;
};

/// Starts sub-agents through a provider of its own, which holds each to the default permission.
class Delegation
{
public:
    Delegation(Context ctx, const Authority &authority)
        : m_ctx(std::move(ctx))
        , m_authority(authority)
    {
        m_ctx.on<SubagentProgress>([this](const api::SubagentInfo &info) {
            const auto found = m_pending.find(info.callId);
            if (found == m_pending.end())
                return;
            if (const ScriptYield yield = std::exchange(found->second.yieldId, {}))
                m_ctx.spawn("naming a sub-agent", [yield, id = info.id](const Stop &) { return yield(id); });
            if (info.isOver())
                m_pending.erase(found);
        });
    }

    /// Yields its id, and then its result.
    Task<> run(ScriptPtr script, Assignment assignment, ScriptYield yield, Stop stop)
    {
        const AgentPtr parent = co_await m_authority.open(assignment.parent, stop);
        const Borrowed<Subagents> subagents(m_ctx, stop);
        const SubagentRequest request = prepare(subagents, *script, assignment, yield);
        const auto done = qScopeGuard([&] { m_pending.erase(request.callId); });
        co_await yield(toJson(co_await subagents->run(parent, request, subagents.stop())));
    }

    Task<Json> begin(ScriptPtr script, Assignment assignment, Stop stop)
    {
        const AgentPtr parent = co_await m_authority.open(assignment.parent, stop);
        // Its report wakes the parent.
        m_authority.checkMayWake(*parent);
        const Borrowed<Subagents> subagents(m_ctx, stop);
        const SubagentRequest request = prepare(subagents, *script, assignment, {});
        auto refused = qScopeGuard([&] { m_pending.erase(request.callId); });
        const api::SubagentInfo info = co_await subagents->start(parent, request, subagents.stop());
        refused.dismiss();
        co_return Json{{"childId", info.id}, {"messageId", request.callId}};
    }

private:
    struct Pending
    {
        Assignment assignment;
        ScriptYield yieldId;
    };

    SubagentRequest prepare(const Borrowed<Subagents> &subagents, const Script &script,
                            const Assignment &assignment, ScriptYield yieldId)
    {
        if (!subagents->providers.find(providerName))
            subagents->providers.add(m_ctx, std::string(providerName),
                                     std::bind_front(&Delegation::provide, this));
        const std::string callId = api::newId();
        m_pending[callId] = {assignment, std::move(yieldId)};
        return {assignment.label.value_or(script.package()), assignment.prompt, callId,
                std::string(providerName)};
    }

    Task<> provide(AgentPtr child, SubagentRequest request, Stop stop)
    {
        const Assignment assignment = m_pending.at(request.callId).assignment;
        const Borrowed<Subagents> subagents(m_ctx, stop);
        if (const auto fork = assignment.isFork ? subagents->providers.find("fork") : nullptr)
            co_await fork->value(child, request, subagents.stop());
        // A sub-agent's own setting can only narrow its parent's.
        child->session().append(api::PermissionChoice{m_authority.ceiling()});
        if (!assignment.model)
            co_return;
        // Its logged model follows its parent's.
        child->context().on<AgentRequest>(
            [model = *assignment.model](const Step &step, const Next<LlmRequestPtr> &next, const Stop &) {
                step.request->model = model;
                return next();
            });
    }

    Context m_ctx;
    const Authority &m_authority;
    /// By the id of the call.
    std::map<std::string, Pending> m_pending;
};

} // namespace

void offerSubagents(const Context &ctx, const Authority &authority)
{
    auto &delegation = ctx.make<Delegation>(ctx, authority);
    ScriptOffer offer(ctx, "subagents", steering);
    offer.hasModule();
    offer.stream("run", [&](const ScriptPtr &script, const Assignment &assignment, const ScriptYield &yield,
                            const Stop &stop) { return delegation.run(script, assignment, yield, stop); });
    offer.async("begin", [&](const ScriptPtr &script, const Assignment &assignment, const Stop &stop) {
        return delegation.begin(script, assignment, stop);
    });
    offer.async(
        "followup",
        [&, ctx](std::string parentId, std::string id, std::string text, Stop stop) -> Task<std::string> {
            const AgentPtr parent = co_await authority.open(parentId, stop);
            authority.checkMayWake(*parent);
            const Borrowed<Subagents> subagents(ctx, stop);
            const api::FollowUp message{text, api::newId()};
            co_await subagents->send(parent, id, message, subagents.stop());
            co_return message.callId;
        });
    offer.async("interrupt", [&, ctx](std::string ancestorId, std::string id, Stop stop) -> Task<> {
        const AgentPtr ancestor = co_await authority.open(ancestorId, stop);
        const Borrowed<Subagents> subagents(ctx, stop);
        co_await subagents->interrupt(ancestor, id, subagents.stop());
    });
    offer.async("children",
                [ctx](std::string id, Stop stop) -> Task<std::vector<api::SubagentInfo>> {
                    const Borrowed<Subagents> subagents(ctx, stop);
                    co_return co_await subagents->list(id, subagents.stop());
                },
                {.needs = {{.sessions = true}}});
    offer.unsupported({"registerProvider", "registerContinuableSetup", "reportFrom",
                       "drainContinuableDescendants", "drainContinuableChildren"});
    offer.publish();
}

} // namespace graft::scriptagents
