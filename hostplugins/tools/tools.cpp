#include "host/tools.h"

#include "api/toolname.h"
#include "api/turns.h"
#include "api/unfinished.h"
#include "argumentchecker.h"
#include "host/agentevents.h"
#include "host/approval.h"
#include "host/hookpoints.h"
#include "host/shortening.h"
#include "kernel/registry.h"
#include "loader/loader.h"

#include <QScopeGuard>

// The tool registry, and the pipeline that every call goes through.
namespace graft {
namespace {

struct Registered
{
    Tool tool;
    ArgumentChecker checker;
};
using Filter = std::function<bool(const std::string &)>;
using ToolEntry = Registry<Registered>::EntryPtr;

// Any failure but the caller's own stop is something for the model to read.
Task<ToolResult> resultOf(Task<ToolResult> task, Stop stop)
{
    try {
        co_return co_await task;
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        co_return ToolResult::error(
            "A plugin that this call needs was unloaded. The outcome of the call is unknown.");
    } catch (...) {
        co_return ToolResult::error(messageOf(std::current_exception()));
    }
}

// The model never gets a nested call's result, and code may make thousands: the log has enough for a card.
void keepForCard(api::NestedResult &logged, const ToolResult &result)
{
    constexpr size_t textBytes = 2 << 10;
    constexpr size_t metaBytes = 32 << 10;
    logged.isError = result.isError;
    logged.content = {api::TextBlock{withoutMiddle(api::textOf(result.content), textBytes)}};
    if (dumpJson(result.meta).size() <= metaBytes)
        logged.meta = result.meta;
}

class ToolService final : public Tools
{
public:
    explicit ToolService(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Effect add(const Context &ctx, Tool tool) override
    {
        const api::ToolSchema schema = tool.schema;
        if (!api::isToolName(schema.name))
            throw Error(Tr::tr("\"%1\" cannot name a tool: use up to 64 letters, digits, _ and -"),
                        schema.name);
        if (!Json::accept(schema.parameters) || !trimmed(schema.parameters).starts_with('{'))
            throw Error(Tr::tr("the parameters of the tool %1 are not a JSON object"), schema.name);
        return m_tools.add(ctx, schema.name, {std::move(tool), ArgumentChecker(schema.parameters)});
    }

    Effect restrict(const Context &ctx, Filter isAllowed) override
    {
        return m_filters.add(ctx, api::newId(), std::move(isAllowed));
    }

    bool isAllowed(const std::string &name, const ScopePtr &scope) const override
    {
        return std::ranges::all_of(m_filters.list(scope),
                                   [&](const auto &filter) { return filter->value(name); });
    }

    std::vector<api::ToolSchema> schemas(const ScopePtr &scope, Exposure exposure) const override
    {
        std::vector<api::ToolSchema> schemas;
        for (const ToolEntry &entry : m_tools.list(scope)) {
            if (entry->value.tool.exposure == exposure && isAllowed(entry->name, scope))
                schemas.push_back(entry->value.tool.schema);
        }
        std::ranges::sort(schemas, {}, &api::ToolSchema::name);
        return schemas;
    }

    bool isConcurrencySafe(std::string_view name, const ScopePtr &scope) const override
    {
        const ToolEntry entry = m_tools.find(name, scope);
        return entry && entry->value.tool.isConcurrencySafe;
    }

    Task<ToolResult> execute(api::ToolCallBlock block, AgentPtr agent, Stop stop) override
    {
        return pass(std::move(block), {}, std::move(agent), std::move(stop));
    }

    Task<ToolResult> executeNested(api::ToolCallBlock block, CallOrigin origin, AgentPtr agent,
                                   Stop stop) override
    {
        // An app's read-only call names no parent, so that polling stays out of the log.
        const bool isReadOnly = isConcurrencySafe(block.name, agent->scope());
        if (isReadOnly && origin.parentId.empty() && !origin.app.empty())
            co_return co_await pass(std::move(block), std::move(origin), agent, stop);
        Session &session = agent->session();
        session.append(api::NestedCall{origin.parentId, block.id, block.name, parseJson(block.arguments)});
        const api::TextBlock stopped{std::string(api::unfinished::stopped)};
        api::NestedResult logged{origin.parentId, block.id, block.name, true, {stopped}};
        const auto log = qScopeGuard([&] { session.append(logged); });
        co_await session.flush(isReadOnly ? Durability::Crash : Durability::PowerLoss, stop);
        ToolResult result = co_await pass(std::move(block), std::move(origin), agent, stop);
        keepForCard(logged, result);
        co_return result;
    }

    Task<> inspect(AgentPtr agent, std::vector<Offer> *offers, Stop) const
    {
        for (const ToolEntry &entry : m_tools.listWithShadowed(agent->scope())) {
            const Tool &tool = entry->value.tool;
            const auto &[name, description, parameters] = tool.schema;
            if (tool.exposure != Exposure::AppsOnly && isAllowed(name, agent->scope()))
                offers->push_back({Offer::Kind::Tool, name, description,
                                   tool.exposure == Exposure::Listed ? name + description + parameters : "",
                                   entry->owner});
        }
        co_return;
    }

private:
    Task<ToolResult> pass(api::ToolCallBlock block, CallOrigin origin, AgentPtr agent, Stop stop)
    {
        const Context ctx = m_ctx.within(agent->scope());
        const auto call = std::make_shared<ToolCall>(std::move(block.id), std::move(block.name),
                                                     Json::object(), std::move(agent), std::move(origin));
        ToolResult result = co_await resultOf(run(ctx, call, std::move(block.arguments), stop), stop);
        result = co_await resultOf(
            ctx.waterfall<ToolsPostExecute>(ToolCallPtr(call), answering(std::move(result)), stop), stop);
        ctx.emit<ToolsResult>(call, result);
        co_return result;
    }

    Task<ToolResult> run(Context ctx, std::shared_ptr<ToolCall> call, std::string arguments, Stop stop) const
    {
        // While an edit is being applied, a guard or the tool itself may be between two activations.
        co_await ctx.get<Loader>().ready(stop);
        const ToolEntry entry = m_tools.find(call->name, ctx.scope());
        if (!entry || !isAllowed(call->name, ctx.scope())
            || (entry->value.tool.exposure == Exposure::AppsOnly && call->origin.app.empty()))
            throw Error("There is no tool named \"%1\". The tools are: %2.", firstBytes(call->name, 100),
                        namesIn(ctx.scope()));
        const Work work(entry->owner, "tool " + call->name, stop);
        call->arguments = entry->value.checker.check(arguments);
        std::optional<Json> changed;
        co_await ctx.parallel<ToolsPrepare>(ToolCallPtr(call), &changed, work.stop());
        if (changed)
            call->arguments = entry->value.checker.check(dumpJson(*changed));
        co_await guard(ctx, call, work.stop());
        const auto body = [&](Stop innerStop) {
            throwIfStopped(innerStop);
            return entry->value.tool.execute(call, std::move(innerStop));
        };
        co_return co_await ctx.waterfall<ToolsExecute>(ToolCallPtr(call), body, work.stop());
    }

    static Task<> guard(Context ctx, ToolCallPtr call, Stop stop)
    {
        using enum ToolDecision::Kind;
        ToolDecision decision;
        try {
            decision = co_await ctx.waterfall<ToolsPreExecute>(call, answering(ToolDecision{Allow}), stop);
        } catch (...) {
            throwIfStopped(stop);
            decision.reason = "a guard failed: " + messageOf(std::current_exception());
        }
        if (decision.kind == Allow)
            co_return;
        if (decision.kind == Deny)
            throw Error("The call was denied: %1", decision.reason);
        // Looked up, not injected, so that tools which never ask go on working without it.
        Approval *approval = ctx.find<Approval>();
        if (!approval)
            throw Error("The call was denied: it needs approval, and nobody can be asked. %1",
                        decision.reason);
        const Work asking(ctx.providerOf<Approval>(), "approval", stop);
        co_await approval->requireAnswer(
            call->agent,
            {.toolName = call->name,
             .callId = call->id,
             .subject = dumpJson(call->arguments, 2),
             .reason = decision.reason,
             .asker = call->origin.app.empty() ? std::nullopt : std::optional(call->origin.app)},
            asking.stop());
    }

    std::string namesIn(const ScopePtr &scope) const
    {
        std::vector<std::string> names;
        std::ranges::transform(schemas(scope, Exposure::Listed), std::back_inserter(names),
                               &api::ToolSchema::name);
        return join(names, ", ");
    }

    Context m_ctx;
    Registry<Registered> m_tools{"tool", [this] { m_ctx.emit<ToolsChange>(); }};
    Registry<Filter> m_filters{"tool filter", [this] { m_ctx.emit<ToolsChange>(); }};
};

void apply(Context ctx, Loader &)
{
    auto &tools = ctx.make<ToolService>(ctx);
    ctx.provide<Tools>(tools);
    ctx.on<AgentInspect>(std::bind_front(&ToolService::inspect, &tools));
}

GRAFT_PLUGIN("tools", apply)

} // namespace
} // namespace graft
