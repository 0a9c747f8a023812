#include "host/scriptbridge.h"

namespace graft {
namespace {

Json invocation(const ScriptObject &object, std::string_view method, Json argument)
{
    return {{"handle", object.handle}, {"method", method}, {"argument", std::move(argument)}};
}

Error tooSlow(const Script &script, Milliseconds limit)
{
    return Error(Tr::tr("the plugin %1 gave no answer within %2 ms"), script.package(), limit.count());
}

// A call in which the script may ask for `next`, by an item with the handle that awaits the result.
struct WrappedCall
{
    Task<> run(ScriptPtr script, Json params, Stop stop)
    {
        try {
            const auto onItem = [this](const Json &item) {
                waiter = item.get<int64_t>();
                changed.notifyAll();
            };
            answer = co_await script->request("call", std::move(params), std::move(stop), onItem);
        } catch (...) {
            failure = std::current_exception();
        }
        changed.notifyAll();
    }

    /// False if the time is up.
    Task<bool> untilEnd(bool orNext, Milliseconds limit, Stop stop) const
    {
        const Timeout timeout(limit, stop);
        try {
            while (!answer && !failure && !(orNext && waiter))
                co_await changed.wait(timeout.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
        co_return !timeout.hasExpired();
    }

    std::optional<int64_t> waiter;
    std::optional<Json> answer;
    std::exception_ptr failure;
    Condition changed;
};

} // namespace

Task<Json> ScriptObject::call(std::string method, Json argument, Stop stop,
                              std::optional<Milliseconds> limit) const
{
    const ScriptPtr callee = script;
    const Milliseconds allowed = limit.value_or(callee->patience());
    const Timeout timeout(allowed, stop);
    try {
        co_return co_await callee->request("call", invocation(*this, method, std::move(argument)),
                                           timeout.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        throw tooSlow(*callee, allowed);
    }
}

Task<Json> ScriptObject::wrap(std::string method, Json argument, Next<Json> next, Stop stop,
                              std::optional<Milliseconds> limit) const
{
    const ScriptPtr callee = script;
    const Milliseconds allowed = limit.value_or(callee->patience());
    LinkedStop calling(stop);
    WrappedCall call;
    Task<> running = call.run(callee, invocation(*this, method, std::move(argument)), calling.stop());
    std::exception_ptr failure;
    try {
        bool isInTime = co_await call.untilEnd(true, allowed, stop);
        if (isInTime && call.waiter) {
            const ScriptObject waiter{callee, *call.waiter};
            try {
                waiter.tell("resolve", co_await next());
            } catch (const std::runtime_error &error) {
                waiter.tell("reject", error.what());
            }
            isInTime = co_await call.untilEnd(false, allowed, stop);
        }
        if (!isInTime)
            throw tooSlow(*callee, allowed);
    } catch (...) {
        failure = std::current_exception();
    }
    calling.cancel();
    co_await running;
    if (failure || !call.answer)
        std::rethrow_exception(failure ? failure : call.failure);
    co_return std::move(*call.answer);
}

Task<> ScriptObject::stream(std::string method, Json argument, Peer::OnItem onItem, Stop stop) const
{
    const ScriptPtr callee = script;
    co_await callee->request("call", invocation(*this, method, std::move(argument)), std::move(stop),
                             std::move(onItem));
}

void ScriptObject::tell(std::string_view method, Json argument) const
{
    script->notify("call", invocation(*this, method, std::move(argument)));
}

Json describeForScript(const api::SessionInfo &session)
{
    Json header{{"version", 0}, {"id", session.id}, {"cwd", session.cwd}, {"createdAt", session.createdAt}};
    if (session.parent)
        header.update({{"parentSession", *session.parent}, {"origin", "subagent"}});
    return header;
}

Json describeForScript(const Agent &agent)
{
    return describeForScript(agent.session().info());
}

std::string storedNameForScripts(const std::string &name)
{
    return "scripts/" + name;
}

Task<std::string> readForScripts(Credentials *credentials, std::string name, Stop stop)
{
    if (const QByteArray variable = qgetenv(name.c_str()); !variable.isEmpty())
        co_return variable.toStdString();
    if (!credentials->has(storedNameForScripts(name), audienceOfScripts))
        co_return {};
    co_return co_await credentials->read(storedNameForScripts(name), audienceOfScripts, std::move(stop));
}

} // namespace graft
