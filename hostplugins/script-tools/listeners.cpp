#include "exchange.h"

namespace graft {
namespace {

using Kind = api::Contribution::Kind;

// A script can only tighten: the guards inside it run unless it denies, and the strictest answer counts.
Task<ToolDecision> guard(ScriptObject object, ToolCallPtr call, Next<ToolDecision> next, Stop stop)
{
    std::optional<ToolDecision> inner;
    bool hasAsked = false;
    auto own = fromJson<ToolDecision>(co_await object.wrap(
        "listen", {{"call", describeCall(*call)}},
        [&]() -> Task<Json> {
            hasAsked = true;
            co_return toJson(inner.emplace(co_await next()));
        },
        stop));
    if (own.reason.empty())
        own.reason = fill(Tr::tr("a guard of the plugin %1"), object.script->package());
    if (own.kind == ToolDecision::Kind::Deny)
        co_return own;
    if (!hasAsked)
        inner = co_await next();
    if (!inner)
        throw Error("one inside the plugin %1", object.script->package());
    co_return auto(inner->kind <= own.kind ? *inner : own);
}

Task<ToolResult> around(ScriptObject object, ToolCallPtr call, Next<ToolResult> next, Stop stop)
{
    ToolResult inner;
    const Json answer = co_await object.wrap(
        "listen", {{"call", describeCall(*call)}},
        [&]() -> Task<Json> {
            try {
                inner = co_await next();
            } catch (const std::runtime_error &error) {
                inner = ToolResult::error(error.what());
            }
            co_return describeResult(object.ctx, inner);
        },
        stop, longestScriptCall);
    co_return resultFrom(answer, std::move(inner), object, *call->agent);
}

Task<ToolResult> after(ScriptObject object, ToolCallPtr call, Next<ToolResult> next, Stop stop)
{
    ToolResult result = co_await next();
    const Json answer = co_await object.call(
        "listen", {{"call", describeCall(*call)}, {"result", describeResult(object.ctx, result)}}, stop);
    co_return resultFrom(answer, std::move(result), object, *call->agent);
}

template<class Event>
void forward(const Context &ctx, ScriptBridges &bridges, std::optional<Kind> kind, auto listener)
{
    const std::string name(Event::name);
    bridges.accept(ctx, name, [=](const ScriptObject &object, const Json &) {
        ScriptRegistration registration{{object.ctx.on<Event>(std::bind_front(listener, object))}};
        if (kind)
            registration.contribution = {*kind, name};
        return registration;
    });
}

} // namespace

void acceptListeners(const Context &ctx, ScriptBridges &bridges)
{
    forward<ToolsPreExecute>(ctx, bridges, Kind::Guard, guard);
    forward<ToolsExecute>(ctx, bridges, Kind::Listener, around);
    forward<ToolsPostExecute>(ctx, bridges, Kind::Listener, after);
    forward<ToolsResult>(ctx, bridges, Kind::Listener,
                         [](const ScriptObject &object, const ToolCallPtr &call, const ToolResult &result) {
                             object.tell("listen", {{"call", describeCall(*call)},
                                                    {"result", describeResult(object.ctx, result)}});
                         });
    forward<ToolsChange>(ctx, bridges, {}, [](const ScriptObject &object) { object.tell("listen", {}); });
}

} // namespace graft
