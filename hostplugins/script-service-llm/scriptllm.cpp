#include "exchange.h"
#include "host/llm/parameters.h"
#include "host/providers.h"
#include "host/secrets.h"
#include "kernel/plugin.h"

#include <deque>

// Offers `llm` and its events to scripts.
namespace graft::scriptllm {
namespace {

constexpr Milliseconds longestListening(600'000);

struct ProviderName
{
    std::string id;
    std::string name;
};

/// A request that runs on while the script takes what has come so far.
struct Running
{
    Task<> run(Llm *llm, LlmRequestPtr request, Stop stop)
    {
        const auto onDelta = [this](DeltaKind kind, std::string_view text) {
            if (items.empty() || items.back().kind != kind)
                items.push_back({kind});
            items.back().text += text;
            changed.notifyAll();
        };
        Reply reply;
        try {
            reply = describeReply(co_await llm->stream(std::move(request), onDelta, std::move(stop)));
        } catch (const LlmError &error) {
            reply.failure = error.failure;
        } catch (const std::exception &error) {
            reply.failure = {error.what()};
        }
        items.push_back({.reply = std::move(reply)});
        changed.notifyAll();
    }

    Task<> deliver(ScriptYield yield, Stop stop)
    {
        for (bool isLast = false; !isLast;) {
            while (items.empty())
                co_await changed.wait(stop);
            const Json item = toJson(items.front());
            isLast = items.front().reply.has_value();
            items.pop_front();
            co_await yield(item);
        }
    }

    std::deque<Item> items;
    Condition changed;
};

Task<> streamFor(Context ctx, Request given, ScriptYield yield, Stop stop)
{
    const std::optional<double> temperature = given.temperature;
    const LlmRequestPtr request = requestFrom(std::move(given));
    const Effect sampling = ctx.on<LlmParameters>(
        [own = request.get(), temperature](const LlmRequest *sent, Json *parameters) {
            if (sent == own && temperature)
                (*parameters)["temperature"] = *temperature;
        },
        {.global = true});
    const auto done = qScopeGuard([&] { sampling.dispose(); });
    Running running;
    LinkedStop wanted(stop);
    Task<> model = running.run(&ctx.get<Llm>(), request, wanted.stop());
    std::vector<Task<>> delivery;
    delivery.push_back(running.deliver(std::move(yield), stop));
    const auto failures = co_await allSettled(std::move(delivery));
    wanted.cancel();
    co_await model;
    if (!failures.empty())
        std::rethrow_exception(failures.front());
}

// The listener answers null if it passed on what `next` gave it, which then keeps its signatures and cost.
Task<LlmReply> aroundRequest(ScriptObject listener, LlmRequestPtr request, DeltaSink onDelta,
                             Next<LlmReply> next, Stop stop)
{
    std::optional<LlmReply> inner;
    std::exception_ptr failure;
    // NOLINTNEXTLINE(graft-coroutine-capture): it is called only while this frame waits
    const auto rest = [&]() -> Task<Json> {
        try {
            co_return toJson(describeReply(inner.emplace(co_await next())));
        } catch (const LlmError &error) {
            failure = std::current_exception();
            co_return toJson(Reply{.failure = error.failure});
        }
    };
    Json shown = withoutSecrets(listener.ctx, describeRequest(listener.ctx, *request));
    const Json answer = co_await listener.wrap("listen", std::move(shown), rest, stop, longestListening);
    if (answer.is_null() && failure)
        std::rethrow_exception(failure);
    if (answer.is_null() && inner)
        co_return std::move(*inner);
    co_return replyFrom(fromJson<Reply>(answer), *request, inner ? DeltaSink() : onDelta);
}

// Requests are made outside every scope, so a listener of a preset or an agent is given those of its
// sessions.
ScriptRegistration acceptListener(Agents *agents, const ScriptObject &listener, const Json &)
{
    const auto around = [=](const LlmRequestPtr &request, const DeltaSink &onDelta,
                            const Next<LlmReply> &next, const Stop &stop) {
        const Scope *scope = listener.ctx.scope().get();
        const auto isItsOwn = [&](const AgentPtr &agent) {
            return agent->id() == request->sessionId && Scope::isWithin(agent->scope().get(), scope);
        };
        return !scope || std::ranges::any_of(agents->list(), isItsOwn)
                   ? aroundRequest(listener, request, onDelta, next, stop)
                   : next();
    };
    return {{listener.ctx.on<LlmStream>(around, {.global = true})},
            {{api::Contribution::Kind::Listener, "llm/stream"}}};
}

std::vector<ProviderName> readyProviders(Providers &providers)
{
    std::vector<ProviderName> names;
    for (const Provider &provider : providers.list()) {
        if (provider.ready)
            names.push_back({provider.spec.id, provider.spec.name});
    }
    return names;
}

void apply(const Context &ctx, ScriptBridges &, Llm &llm, Providers &providers, Agents &agents)
{
    ScriptOffer offer(ctx, "llm", {.models = true});
    offer.hasModule();
    offer.blocking("listProviders", [&] { return readyProviders(providers); }, {.inTrial = Json::array()});
    offer.async("listModels",
                [&](const std::string &id) { return providers.describe(providers.find(id)).models; },
                {.inTrial = Json::array()});
    offer.async("resolveModelInfo", [&](const std::string &provider, const std::string &model) {
        return llm.modelInfo({provider, model});
    });
    offer.stream("stream", [ctx](Request request, ScriptYield yield, Stop stop) {
        return streamFor(ctx, std::move(request), std::move(yield), std::move(stop));
    });
    offer.accept("adapter", std::bind_front(acceptAdapter, ctx), api::Grants());
    offer.event("llm/stream", std::bind_front(acceptListener, &agents));
    offer.event("llm/adapters-updated", [](const ScriptObject &listener, const Json &) -> ScriptRegistration {
        return {{listener.ctx.on<ProvidersChange>([listener] { listener.tell("listen", {}); },
                                                  {.global = true})}};
    });
    offer.publish();
}

GRAFT_PLUGIN("script-service-llm", apply)

} // namespace
} // namespace graft::scriptllm
