#pragma once

#include "host/scriptbridge.h"

// Declares a service for scripts, from which node/proxies.js makes its proxy:
//
//     ScriptOffer notes(ctx, "notes", {.sessions = true});
//     notes.async("read", [&](std::string id, Stop stop) { return store.read(id, stop); });
//     notes.unsupported({"erase"});
//     notes.publish();
//
// A bridge whose name begins with "script-service-" is ON_DEMAND, has no row, and is mounted when the first
// script starts. It injects ScriptBridges.
namespace graft {

/// Sends an item of a stream, and waits while the script is behind.
using ScriptYield = std::function<Task<>(Json item)>;

/// The script gets an error with this `code`.
inline RpcError scriptError(std::string_view code, const Error &error)
{
    return {RpcError::Internal, error, {{"code", code}}};
}

/// Throws an error of code NOT_GRANTED, and shows the user the attempt, unless the script has the grants.
inline void requireGrants(Script &script, const api::Grants &needs, const std::string &subject)
{
    if (script.grants().with(needs) == script.grants())
        return;
    script.refuse({api::Refusal::Kind::Service, subject, needs});
    throw scriptError("NOT_GRANTED", Error(Tr::tr("The plugin has no grant to use %1."), subject));
}

struct ScriptMemberOptions
{
    /// In place of the service's.
    std::optional<api::Grants> needs;
    /// The answer in a trial, which has no grants: an empty list, say, so that a plugin can finish loading.
    std::optional<Json> inTrial;
};

/// A handler's parameters say what it gets: the ScriptPtr, the Stop and a stream's ScriptYield by their
/// types, and the script's arguments, in order, through fromJson. It returns a value, nothing, or a Task of
/// either; null arrives as undefined. An AbortSignal among the arguments, or as the `signal` of one, is the
/// Stop. Handlers live as long as the bridge, so they may capture.
class ScriptOffer
{
public:
    /// Members and registrations need `needs` unless they say otherwise. An install asks for it on behalf of
    /// a plugin that uses the service, and without it `ctx.get` finds no service.
    ScriptOffer(Context ctx, std::string name, api::Grants needs = {})
        : m_ctx(std::move(ctx))
        , m_bridges(m_ctx.get<ScriptBridges>())
        , m_service{.name = std::move(name), .needs = std::move(needs)}
    {}

    /// The service is the default export of services/NAME.js, in lower case. Its own members win over the
    /// declared ones, which it reaches through `proxyOf` of host.js.
    void hasModule() { m_service.hasModule = true; }

    /// Returns a promise.
    void async(const std::string &name, auto handler, ScriptMemberOptions options = {})
    {
        add(name, Kind::Async, std::function(std::move(handler)), std::move(options));
    }
    /// Returns its value, so the handler must not wait for the script.
    void blocking(const std::string &name, auto handler, ScriptMemberOptions options = {})
    {
        add(name, Kind::Blocking, std::function(std::move(handler)), std::move(options));
    }
    /// The same, read as a property.
    void getter(const std::string &name, auto handler, ScriptMemberOptions options = {})
    {
        add(name, Kind::Getter, std::function(std::move(handler)), std::move(options));
    }
    /// Returns an async iterable of what the handler yields. Leaving the loop stops the handler.
    void stream(const std::string &name, auto handler, ScriptMemberOptions options = {})
    {
        add(name, Kind::Stream, std::function(std::move(handler)), std::move(options));
    }
    /// Members that DSH has. Calling one throws an error of code UNSUPPORTED that names it.
    void unsupported(const std::vector<std::string> &names)
    {
        for (const std::string &name : names)
            m_service.members[name] = Kind::Unsupported;
    }

    /// As ScriptBridges::accept. A trial, which has no grants, notes what is needed and registers nothing.
    void accept(const std::string &kind, ScriptBridges::Acceptor acceptor,
                std::optional<api::Grants> needs = {})
    {
        m_bridges.accept(m_ctx, kind,
                         [kind, acceptor = std::move(acceptor), needed = needs.value_or(m_service.needs)](
                             ScriptObject object, const Json &params) -> ScriptRegistration {
                             object.script->imply(needed);
                             if (object.script->isTrial() && needed != api::Grants())
                                 return {};
                             requireGrants(*object.script, needed, kind);
                             return acceptor(std::move(object), params);
                         });
    }
    /// Accepts `ctx.on(name)`. The object's method "listen" takes the listener's arguments as an array, and
    /// `wrap` adds `next` to them, unless a module sets `forwarded[name]`.
    void event(const std::string &name, ScriptBridges::Acceptor acceptor,
               std::optional<api::Grants> needs = {})
    {
        m_service.events.push_back(name);
        accept(name, std::move(acceptor), std::move(needs));
    }

    /// The last step.
    void publish() { m_bridges.declare(m_ctx, m_service); }

private:
    using Kind = ScriptDeclaration::Member;

    struct Invocation
    {
        std::vector<Json> arguments;
        /// The object that takes a stream's items.
        int64_t sink = 0;
    };

    struct Arguments
    {
        template<class Type>
        Type next()
        {
            if constexpr (std::is_same_v<Type, ScriptPtr>) {
                return script;
            } else if constexpr (std::is_same_v<Type, Stop>) {
                return stop;
            } else if constexpr (std::is_same_v<Type, ScriptYield>) {
                return [sink = ScriptObject{script, given.sink}, until = stop](Json item) -> Task<> {
                    return sink.stream("push", std::move(item), {}, until);
                };
            } else {
                const size_t place = taken++;
                return fromJson<Type>(place < given.arguments.size() ? given.arguments[place] : Json());
            }
        }

        ScriptPtr script;
        Invocation given;
        Stop stop;
        size_t taken = 0;
    };

    template<class Result, class... Parameters>
    void add(const std::string &name, Kind kind, std::function<Result(Parameters...)> handler,
             ScriptMemberOptions options)
    {
        m_service.members[name] = kind;
        const std::string method = m_service.name + "." + name;
        const api::Grants needs = options.needs.value_or(m_service.needs);
        m_bridges.handle(m_ctx, method, [=](ScriptPtr script, Json params, Stop stop) -> Task<Json> {
            script->imply(needs);
            if (script->isTrial() && options.inTrial)
                co_return Json(*options.inTrial);
            requireGrants(*script, needs, method);
            [[maybe_unused]] Arguments source{script, fromJson<Invocation>(params), stop};
            // Braces fix the order.
            std::tuple<std::remove_cvref_t<Parameters>...> values{
                source.next<std::remove_cvref_t<Parameters>>()...};
            if constexpr (std::is_void_v<Result>)
                std::apply(handler, std::move(values));
            else if constexpr (std::is_same_v<Result, Task<>>)
                co_await std::apply(handler, std::move(values));
            else if constexpr (detail::isA<Result, QCoro::Task>)
                co_return toJson(co_await std::apply(handler, std::move(values)));
            else
                co_return toJson(std::apply(handler, std::move(values)));
            co_return Json();
        });
    }

    Context m_ctx;
    ScriptBridges &m_bridges;
    ScriptDeclaration m_service;
};

} // namespace graft
