#include "events.h"
#include "host/llm/failure.h"
#include "host/llm/parameters.h"
#include "kernel/plugin.h"
#include "kernel/registry.h"
#include "transcript.h"

namespace graft::llm {
namespace {

// In a provider's `request.body`. Some cache a prompt only for requests that say they belong together.
constexpr const char *sessionMark = "{session}";

std::optional<double> costOf(const api::TokenUsage &usage, const std::vector<Price> &prices)
{
    const int64_t prompt = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
    std::optional<double> cost;
    for (const Price &price : prices) {
        if (cost && prompt <= price.aboveTokens)
            break;
        // Where a provider names no price for its cache, those tokens cost what others do.
        const auto cached = [&](double rate) { return rate > 0 ? rate : price.input; };
        cost = (double(usage.inputTokens) * price.input + double(usage.outputTokens) * price.output
                + double(usage.cacheReadTokens) * cached(price.cacheRead)
                + double(usage.cacheWriteTokens) * cached(price.cacheWrite))
               / 1e6;
    }
    return cost;
}

std::string firstRunAdvice(const std::vector<api::ProviderInfo> &servers)
{
    constexpr size_t maxNamedModels = 5;
    std::vector<std::string> lines{fill(Tr::tr("No model is set up yet."))};
    for (const api::ProviderInfo &server : servers) {
        if (server.models.empty())
            lines.push_back(fill(Tr::tr("%1 is running at %2 but has no model. Download one in it, or open "
                                        "Graft's window to do so."),
                                 server.name, server.baseUrl));
        else
            lines.push_back(
                fill(Tr::tr("%1 is running at %2. To use it, pass:"), server.name, server.baseUrl));
        for (size_t index = 0; index < std::min(server.models.size(), maxNamedModels); ++index)
            lines.push_back(fill("  --model %1/%2", server.id, server.models[index].id));
    }
    if (servers.empty())
        lines.push_back(fill(Tr::tr("To work with no key, start Ollama or a llama.cpp server.")));
    lines.push_back(
        fill(Tr::tr("To use a provider, set DEEPSEEK_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY, or "
                    "enter a key in Graft's window.")));
    return join(lines, "\n");
}

class Service final : public Llm
{
public:
    Service(Context ctx, Providers &providers, Http &http)
        : m_ctx(std::move(ctx))
        , m_providers(providers)
        , m_http(http)
    {}

    Task<LlmReply> stream(LlmRequestPtr request, DeltaSink onDelta, Stop stop) override
    {
        const Work work(m_ctx, "llm/stream", stop);
        const auto innermost = [&](Stop inner) { return attempt(request, onDelta, std::move(inner)); };
        co_return co_await m_ctx.waterfall<LlmStream>(request, onDelta, innermost, work.stop());
    }

    std::string encode(const LlmRequest &request) override
    {
        const Route route = m_providers.route(request.model);
        return bodyOf(request, route, wireOf(route.provider)->value);
    }

    Task<api::ModelSelection> defaultModel(Stop stop) override
    {
        if (auto model = m_providers.defaultModel())
            co_return std::move(*model);
        const Work work(m_ctx, "llm/defaultModel", stop);
        throw LlmError(
            {firstRunAdvice(co_await m_providers.findLocal(work.stop())), api::FailureCode::NoModel});
    }

    api::ModelInfo modelInfo(const api::ModelSelection &model) const override
    {
        return infoOf(m_providers.route({model.provider, model.model}).model);
    }

    Effect addWire(const Context &ctx, std::string name, std::shared_ptr<const Wire> wire) override
    {
        return m_wires.add(ctx, std::move(name), std::move(wire));
    }

private:
    struct EncodedPrefix
    {
        std::weak_ptr<const api::RequestPrefix> prefix;
        std::weak_ptr<const Wire> wire;
        std::string text;
    };

    Registry<std::shared_ptr<const Wire>>::EntryPtr wireOf(const Provider &provider) const
    {
        auto wire = m_wires.find(provider.spec.wire);
        if (!wire)
            throw LlmError({fill(Tr::tr("%1 needs the wire \"%2\", which no plugin provides."),
                                 provider.spec.name, provider.spec.wire),
                            api::FailureCode::NoModel});
        return wire;
    }

    Task<LlmReply> attempt(LlmRequestPtr request, DeltaSink onDelta, Stop stop)
    {
        const Route route = m_providers.route(request->model);
        if (route.stream)
            co_return co_await route.stream(request, std::move(onDelta), stop);
        const Provider &provider = route.provider;
        const auto wire = wireOf(provider);
        const Work work(wire->owner, "llm/stream", stop);
        const std::string key = co_await m_providers.keyOf(provider, work.stop());
        try {
            HttpRequest post = requestTo(provider, provider.urlOf(wire->value->path()), key);
            post.body = bodyOf(*request, route, wire->value);
            const HttpResponsePtr response = co_await m_http.send(std::move(post), work.stop());
            co_await throwIfRefused(response.get(), work.stop());

            ReplyBuilder builder(std::move(onDelta));
            const std::unique_ptr<Decoder> decoder = wire->value->decoder(builder);
            co_await readEvents(response.get(), decoder.get(), work.stop());
            LlmReply reply = builder.take(*request);
            if (reply.usage && !reply.usage->cost)
                reply.usage->cost = costOf(*reply.usage, route.model.prices);
            co_return reply;
        } catch (const Error &) {
            rethrowExplained(provider, key);
        }
    }

    std::string bodyOf(const LlmRequest &request, const Route &route, const std::shared_ptr<const Wire> &wire)
    {
        Json parameters = wire->parameters(route, request);
        m_ctx.emit<LlmParameters>(&request, &parameters);
        Json own = route.provider.spec.request.body;
        for (Json &value : own) {
            if (value == sessionMark)
                value = request.sessionId.empty() ? Json() : Json(request.sessionId);
        }
        parameters.merge_patch(own);
        parameters["model"] = route.model.id;
        parameters["stream"] = true;
        std::string body = dumpJson(parameters);
        body.back() = ',';
        body += request.prefix ? encodedPrefix(request.prefix, wire) : wire->encodePrefix({});
        appendTranscript(body, request, route, *wire);
        body += "]}";
        return body;
    }

    const std::string &encodedPrefix(const std::shared_ptr<const api::RequestPrefix> &prefix,
                                     const std::shared_ptr<const Wire> &wire)
    {
        std::erase_if(m_prefixes, [](const EncodedPrefix &kept) { return kept.prefix.expired(); });
        for (const EncodedPrefix &kept : m_prefixes) {
            if (kept.prefix.lock() == prefix && kept.wire.lock() == wire)
                return kept.text;
        }
        return m_prefixes.emplace_back(prefix, wire, wire->encodePrefix(*prefix)).text;
    }

    Context m_ctx;
    Providers &m_providers;
    Http &m_http;
    Registry<std::shared_ptr<const Wire>> m_wires{"wire"};
    std::vector<EncodedPrefix> m_prefixes;
};

void apply(const Context &ctx, Providers &providers, Http &http)
{
    ctx.provide<Llm>(ctx.make<Service>(ctx, providers, http));
}

GRAFT_PLUGIN("llm", apply)

} // namespace
} // namespace graft::llm
