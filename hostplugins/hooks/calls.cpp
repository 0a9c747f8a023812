#include "api/tools.h"
#include "host/approval.h"
#include "host/hookpoints.h"
#include "host/lineage.h"
#include "host/steps.h"
#include "runner.h"

#include <QElapsedTimer>

// The hooks around a tool's call.
namespace graft::hooks {
namespace {

bool hasFailed(const ToolCall &call, const ToolResult &result)
{
    return result.isError
           || (call.name == "bash" && result.meta.contains("exitCode") && result.meta["exitCode"] != 0);
}

Json responseOf(Dialect dialect, const ToolCall &call, const Json &input, const ToolResult &result)
{
    std::string text = api::textOf(result.content);
    if (call.name.starts_with("mcp__")) {
        const Json content = Json::array({{{"type", "text"}, {"text", text}}});
        return dialect == Dialect::Claude ? content : Json{{"content", content}, {"isError", result.isError}};
    }
    if (dialect == Dialect::Claude && call.name == "bash")
        return {{"stdout", text}, {"stderr", ""}, {"interrupted", false}};
    if (dialect == Dialect::Claude && (call.name == "write" || call.name == "edit"))
        return {{"filePath", input["file_path"]}, {"success", true}};
    return text;
}

// The reverse, for a response that a hook has changed.
std::string textIn(const Json &response)
{
    if (response.is_string())
        return fromJson<std::string>(response);
    for (const char *key : {"stdout", "content", "text"}) {
        if (response.contains(key))
            return textIn(response[key]);
    }
    if (!response.is_array())
        return dumpJson(response);
    std::vector<std::string> parts;
    std::ranges::transform(response, std::back_inserter(parts), textIn);
    return join(parts, "\n");
}

class CallHooks
{
public:
    explicit CallHooks(Runner &runner)
        : m_runner(runner)
    {}

    Task<> prepare(ToolCallPtr call, std::optional<Json> *arguments, Stop stop)
    {
        Verdict verdict{.block = haltOf(*call->agent)};
        if (!verdict.block)
            verdict = co_await run("PreToolUse", call, Json::object(), stop);
        if (verdict.updatedInput && !verdict.block) {
            try {
                *arguments =
                    ownArguments(m_runner.dialect(), call->name, *verdict.updatedInput, call->arguments);
                call->agent->session().append(
                    api::HookNotice{fill(Tr::tr("A hook changed the arguments of %1 to %2"), call->name,
                                         firstBytes(dumpJson(**arguments), 2000))});
            } catch (const Error &error) {
                verdict.block = error.what();
            }
        }
        m_open.remove_if([](const Open &open) { return open.call.expired(); });
        m_open.push_back({call, std::move(verdict)});
    }

    Task<ToolDecision> guard(ToolCallPtr call, Next<ToolDecision> next, Stop)
    {
        using enum ToolDecision::Kind;
        Open *open = find(call);
        if (!open)
            co_return {Deny, "hooks were loaded while it began. Send it again."};
        if (open->verdict.block)
            co_return {Deny, "a hook blocked it. " + *open->verdict.block};
        const ToolDecision decision = co_await next();
        if (decision.kind != Deny)
            open->sinceAllowed.start();
        co_return decision.kind == Allow && open->verdict.ask ? ToolDecision{Ask, *open->verdict.ask}
                                                              : decision;
    }

    Task<api::ApprovalAnswer> answer(AgentPtr root, api::ApprovalAsked asked, Next<api::ApprovalAnswer> next,
                                     Stop stop)
    {
        const auto open = std::ranges::find_if(m_open, [&](const Open &one) {
            const ToolCallPtr call = one.call.lock();
            return call && rootOf(call->agent) == root
                   && callIdAtRoot(*call->agent, call->id) == asked.callId;
        });
        if (const ToolCallPtr call = open == m_open.end() ? nullptr : open->call.lock()) {
            const Verdict verdict = co_await run("PermissionRequest", call, Json::object(), stop);
            if (verdict.block) {
                root->session().append(
                    api::HookNotice{fill(Tr::tr("A hook refused this in your place: %1"), *verdict.block)});
                co_return {api::ApprovalOutcome::Rejected, *verdict.block};
            }
            // A question that no rule could answer is a guard's, and any other need widens the sandbox.
            if ((verdict.allows || open->verdict.allows) && !verdict.ask && !verdict.updatedInput
                && asked.need == api::Need::Tool && asked.rule) {
                root->session().append(
                    api::HookNotice{fill(Tr::tr("A hook allowed %1 in your place."), asked.toolName)});
                co_return {api::ApprovalOutcome::AllowedOnce};
            }
        }
        m_runner.start(root, {"Notification",
                              {"permission_prompt"},
                              {{"notification_type", "permission_prompt"},
                               {"title", "Graft"},
                               {"message", api::questionOf(asked)}}});
        co_return co_await next();
    }

    Task<ToolResult> review(ToolCallPtr call, Next<ToolResult> next, Stop stop)
    {
        ToolResult result = co_await next();
        const Open *open = find(call);
        if (!open || !open->sinceAllowed.isValid())
            co_return result;
        const Dialect dialect = m_runner.dialect();
        const bool isFailure = dialect == Dialect::Claude && hasFailed(*call, result);
        Json fields{{"duration_ms", open->sinceAllowed.elapsed()}};
        if (isFailure)
            fields.update({{"error", api::textOf(result.content)}, {"is_interrupt", false}});
        else
            fields["tool_response"] = responseOf(dialect, *call, inputOf(*call), result);
        const Verdict verdict =
            co_await run(isFailure ? "PostToolUseFailure" : "PostToolUse", call, fields, stop);
        if (verdict.updatedOutput) {
            result.content = {api::TextBlock{textIn(*verdict.updatedOutput)}};
            result.value = {};
        }
        if (verdict.block && !verdict.halt) {
            call->agent->session().append(
                api::HookNotice{fill(Tr::tr("After %1, a hook objects: %2"), call->name, *verdict.block)});
            if (dialect == Dialect::Codex)
                result = {.isError = result.isError, .meta = result.meta};
            result.content.emplace_back(api::TextBlock{"The call has run. A hook says:\n" + *verdict.block});
        }
        co_return result;
    }

    std::optional<std::string> haltOf(const Agent &agent) const
    {
        return m_halts.contains(agent.id()) ? std::optional(m_halts.at(agent.id())) : std::nullopt;
    }

    void forgetHalt(const Session &session) { m_halts.erase(session.info().id); }

private:
    struct Open
    {
        std::weak_ptr<const ToolCall> call;
        Verdict verdict;
        QElapsedTimer sinceAllowed;
    };

    Open *find(const ToolCallPtr &call)
    {
        const auto found = std::ranges::find(m_open, call, [](const Open &open) { return open.call.lock(); });
        return found == m_open.end() ? nullptr : &*found;
    }

    Json inputOf(const ToolCall &call) const
    {
        return foreignInput(m_runner.dialect(), call.name, call.arguments, call.agent->cwd());
    }

    Task<Verdict> run(std::string event, ToolCallPtr call, Json fields, Stop stop)
    {
        const std::vector<std::string> names = foreignNames(m_runner.dialect(), call->name);
        fields.update(
            {{"tool_name", names.front()}, {"tool_input", inputOf(*call)}, {"tool_use_id", call->id}});
        Verdict verdict =
            co_await m_runner.run(call->agent, {event, names, std::move(fields), true, call}, stop);
        injectContext(*call->agent, verdict);
        if (verdict.halt) {
            verdict.block = verdict.halt;
            if (call->agent->isRunning())
                m_halts[call->agent->id()] = *verdict.halt;
        }
        co_return verdict;
    }

    Runner &m_runner;
    /// An entry stays in its place for as long as its call lives.
    std::list<Open> m_open;
    /// By agent, why its turn is to end before the next step.
    std::map<std::string, std::string> m_halts;
};

} // namespace

void followCalls(const Context &ctx, Runner &runner)
{
    auto &calls = ctx.make<CallHooks>(runner);
    ctx.on<ToolsPrepare>(std::bind_front(&CallHooks::prepare, &calls));
    ctx.on<ToolsPreExecute>(std::bind_front(&CallHooks::guard, &calls), {.prepend = true});
    ctx.on<ApprovalRequest>(std::bind_front(&CallHooks::answer, &calls), {.prepend = true});
    ctx.on<ToolsPostExecute>(std::bind_front(&CallHooks::review, &calls), {.prepend = true});
    ctx.on<AgentPreStep>(
        [&calls](const Step &step, const Next<StepDecision> &next, Stop) {
            if (const auto reason = calls.haltOf(*step.agent))
                throw Error(Tr::tr("A hook ended this turn: %1"), *reason);
            return next();
        },
        {.prepend = true});
    ctx.on<SessionAppended>([&calls](Session *session, const api::SessionEvent &event) {
        if (event.type == api::TurnEnd::type)
            calls.forgetHalt(*session);
    });
}

} // namespace graft::hooks
