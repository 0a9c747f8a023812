#include "delegator.h"

#include "api/turns.h"
#include "host/approval.h"
#include "host/planmode.h"
#include "host/sandboxpolicy.h"
#include "kernel/digest.h"

namespace graft::delegation {
namespace {

constexpr const char *providerName = "acp";
// Tasks that wait in line behind these give up their process, and start another in their turn.
constexpr size_t maxWaitingProcesses = 8;

struct OptionValue
{
    std::string id;
    Json value;
};

std::string textIn(const ToolCall &call, const char *key)
{
    const Json value = call.arguments.value(key, Json());
    return value.is_string() ? value.get<std::string>() : "";
}

// How the caller waits is no part of the task.
Json receiptOf(const ToolCall &call)
{
    const std::string id = textIn(call, "client_request_id");
    if (id.empty())
        return {};
    Json task = call.arguments;
    task.erase("mode");
    task.erase("timeout_ms");
    return {{"request", digestName(id, 32)}, {"arguments", digestName(dumpJson(task), 32)}};
}

} // namespace

Delegator::Delegator(Context ctx)
    : m_ctx(std::move(ctx))
    , m_agents(m_ctx.get<AcpAgents>())
    , m_subagents(m_ctx.get<Subagents>())
{
    m_subagents.providers.add(m_ctx, providerName, std::bind_front(&Delegator::provide, this));
    m_ctx.on<DelegateReleasing>(std::bind_front(&AcpAgents::release, &m_agents));
    m_ctx.on<AgentPrepare>(std::bind_front(&Delegator::authorizeFollowUp, this));
    m_ctx.on<SubagentProgress>([this](const api::SubagentInfo &info) {
        if (info.isOver())
            m_orders.erase({info.parent, info.callId});
    });
}

Task<api::SubagentInfo> Delegator::start(ToolCallPtr call, Stop stop)
{
    const AgentPtr parent = call->agent;
    const Json receipt = receiptOf(*call);
    Turnstile::Pass pass;
    if (!receipt.is_null()) {
        pass = co_await m_retries.enter(parent->id() + dumpJson(receipt["request"]), stop);
        if (auto earlier = co_await earlierTask(parent, receipt, stop))
            co_return std::move(*earlier);
    }

    Order order = orderOf(*call);
    const std::string prompt = textIn(*call, "prompt");
    const bool isNarrowed =
        order.isPlanning || (order.mode && order.mode != api::SandboxMode::DangerFullAccess);
    co_await authorize(parent, order.request.instance, isNarrowed,
                       {.toolName = call->name, .callId = call->id, .subject = prompt}, stop);
    order.prepared = co_await m_agents.prepare(parent, order.request, stop);
    const std::string description = textIn(*call, "description");
    const SubagentRequest request{.description = trimmed(description).empty() ? prompt : description,
                                  .prompt = prompt,
                                  .callId = call->id,
                                  .provider = providerName,
                                  .isIsolated = textIn(*call, "isolation") == "worktree",
                                  .delegate = co_await delegateFor(order.prepared->model(), receipt, stop)};
    if (m_orders.size() >= maxWaitingProcesses)
        order.prepared.reset();
    const OrderKey key(parent->id(), call->id);
    m_orders[key] = std::move(order);
    auto withdraw = qScopeGuard([&] { m_orders.erase(key); });
    api::SubagentInfo info = co_await m_subagents.start(parent, request, stop);
    withdraw.dismiss();
    co_return info;
}

Delegator::Order Delegator::orderOf(const ToolCall &call) const
{
    Order order{.request = {textIn(call, "agent"), textIn(call, "model")},
                .isPlanning = textIn(call, "interaction_mode") == "plan"};
    if (const std::string effort = textIn(call, "reasoning_effort"); !effort.empty())
        order.request.effort = effort;
    const auto options =
        fromJson<std::optional<std::vector<OptionValue>>>(call.arguments.value("options", Json()));
    for (const OptionValue &option : options.value_or(std::vector<OptionValue>()))
        order.request.options[option.id] = option.value;

    if (const std::string mode = textIn(call, "runtime_mode"); !mode.empty() && mode != "inherit") {
        order.mode = fromJson<api::SandboxMode>(mode);
        const api::SandboxMode own = m_ctx.get<SandboxPolicy>().policyOf(call.agent)->permissions.mode;
        if (*order.mode > own)
            throw Error("runtime_mode can only narrow your own permissions, which are %1.",
                        reflect::nameOf(own));
    }
    if (order.isPlanning && !m_ctx.find<PlanMode>())
        throw Error("Plan mode is switched off. Use the runtime_mode read-only.");
    order.request.isReadOnly = order.isPlanning || order.mode == api::SandboxMode::ReadOnly;
    return order;
}

Task<std::optional<api::SubagentInfo>> Delegator::earlierTask(AgentPtr parent, Json receipt, Stop stop) const
{
    for (const api::SubagentInfo &info : co_await m_subagents.list(parent->id(), stop)) {
        if (info.parent != parent->id() || !info.delegate || !info.delegate->receipt.is_object()
            || info.delegate->receipt.value("request", Json()) != receipt["request"])
            continue;
        if (info.delegate->receipt != receipt)
            throw Error(
                "That client_request_id belongs to the task %1, which has other arguments. Use a new one.",
                info.taskId());
        co_return info;
    }
    co_return std::nullopt;
}

Task<api::Delegate> Delegator::delegateFor(api::ModelSelection model, Json receipt, Stop stop) const
{
    api::Delegate names{api::acpInstanceOf(model).value_or(""), model.model, std::move(receipt)};
    const auto offers = co_await m_agents.offers(stop);
    if (const auto offer = std::ranges::find(offers, names.agent, &api::AcpAgentOffer::id);
        offer != offers.end()) {
        names.agent = offer->name;
        const auto known = std::ranges::find(offer->models, model.model, &api::AcpModel::id);
        if (known != offer->models.end() && !known->name.empty())
            names.model = known->name;
    }
    co_return names;
}

Task<> Delegator::authorize(AgentPtr agent, std::string instance, bool isNarrowed, api::ApprovalAsked asked,
                            Stop stop) const
{
    const auto offers = co_await m_agents.offers(stop);
    const auto offer = std::ranges::find(offers, instance, &api::AcpAgentOffer::id);
    if (offer == offers.end() || !offer->unconfined)
        co_return;
    if (isNarrowed)
        throw Error("%1 So it cannot be held to plan mode or to a runtime_mode.", *offer->unconfined);
    const PolicyPtr policy = m_ctx.get<SandboxPolicy>().policyOf(agent);
    if (!policy->isConfined())
        co_return;
    policy->checkMayAskToWrite();
    asked.need = api::Need::Unconfined;
    asked.reason = fill(Tr::tr("This is a task for %1."), offer->name);
    asked.note = *offer->unconfined;
    co_await m_ctx.get<Approval>().require(agent, std::move(asked), stop);
}

Task<> Delegator::authorizeFollowUp(AgentPtr child, Stop stop) const
{
    const Session &session = child->session();
    const auto instance = session.latest<api::ModelSelection>().and_then(api::acpInstanceOf);
    if (!instance || !child->parent() || !child->isRunning() || !session.latestEvent(api::TurnStart::type))
        co_return;
    // The message that has begun the turn is logged only once the turn is under way.
    co_await nextTurn();
    std::vector<std::string> texts;
    for (const api::QueuedMessage &queued :
         session.latest<api::AgentInbox>().value_or(api::AgentInbox()).messages)
        texts.push_back(api::textOf(queued.message.content));
    co_await authorize(child, *instance, false, {.toolName = "send_message", .subject = join(texts, "\n\n")},
                       stop);
}

Task<> Delegator::provide(AgentPtr child, SubagentRequest request, Stop stop)
{
    auto found = m_orders.extract({child->parent()->id(), request.callId});
    if (!found)
        throw Error(Tr::tr("Only acp_delegate can start an external agent."));
    Order order = std::move(found.mapped());
    if (!order.prepared)
        order.prepared = co_await m_agents.prepare(child->parent(), order.request, stop);
    if (order.mode)
        child->session().append(api::SandboxModeChoice{*order.mode});
    if (order.isPlanning) {
        auto *planMode = m_ctx.find<PlanMode>();
        if (!planMode)
            throw Error(Tr::tr("Plan mode is switched off."));
        planMode->set(*child, true);
    }
    order.prepared->handTo(child);
}

} // namespace graft::delegation
