#include "exchange.h"
#include "host/providers.h"

// A script's adapter is a provider that answers its own requests.
namespace graft::scriptllm {
namespace {

constexpr Milliseconds longestSilence(300'000);
constexpr size_t maxStreamedBytes = 16 << 20;

struct AdapterOffer
{
    std::string id;
    std::string name;
};

Task<LlmReply> streamFrom(ScriptObject adapter, LlmRequestPtr request, DeltaSink onDelta, Stop stop)
{
    std::optional<Reply> reply;
    size_t streamed = 0;
    Timeout silence(longestSilence, stop);
    const auto take = [&](const Json &json) {
        silence.restart();
        Item item = fromJson<Item>(json);
        streamed += item.text.size();
        if (streamed > maxStreamedBytes)
            throw Error(Tr::tr("a message is larger than the limit of %1 MiB"), maxStreamedBytes >> 20);
        if (item.reply)
            reply = std::move(item.reply);
        else if (onDelta && !item.text.empty())
            onDelta(item.kind, item.text);
    };
    try {
        co_await adapter.stream("stream", describeRequest(adapter.ctx, *request), take, silence.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    } catch (const Error &error) {
        throw LlmError({error.what()});
    }
    co_return replyFrom(reply.value_or(Reply()), *request);
}

Task<> listModels(Context bridge, ScriptObject adapter, std::shared_ptr<OwnProvider> provider, Stop stop)
{
    try {
        provider->models =
            fromJson<std::vector<ModelSpec>>(co_await adapter.call("models", {}, std::move(stop)));
        if (bridge.isLive())
            bridge.emit<ProvidersChange>();
    } catch (const Error &error) {
        adapter.script->note(
            fill(Tr::tr("The models of %1 cannot be listed: %2"), provider->id, error.what()));
    }
}

} // namespace

ScriptRegistration acceptAdapter(const Context &bridge, const ScriptObject &adapter, const Json &params)
{
    const auto [id, name] = fromJson<AdapterOffer>(params);
    ScriptRegistration registration{.contribution = {{api::Contribution::Kind::Model, id, name}}};
    if (adapter.script->isTrial())
        return registration;
    requireGrants(*adapter.script, {.models = true}, "llm.registerAdapter");
    const auto provider = std::make_shared<OwnProvider>(id, name, std::bind_front(streamFrom, adapter));
    registration.effects.push_back(bridge.get<Providers>().add(adapter.ctx, provider));
    adapter.ctx.spawn("listing models", std::bind_front(listModels, bridge, adapter, provider));
    return registration;
}

} // namespace graft::scriptllm
