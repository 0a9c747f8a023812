#include "host/tokenmeter.h"

#include "api/acpagents.h"
#include "api/rewind.h"
#include "host/agentevents.h"
#include "host/systemprompt.h"
#include "host/tools.h"
#include "remote/remote.h"

// Estimates from sizes alone, and lets the provider's own count correct that.
namespace graft {
namespace {

constexpr int64_t framingTokens = 4;
constexpr int64_t imageTokens = 1600;
// A count this many times below the estimate is from a server that cut the prompt or left out its cache.
constexpr int64_t implausibleFactor = 4;

// At 3.5 bytes each, which lies between English prose and code or CJK text.
int64_t tokensIn(std::string_view text)
{
    return int64_t(text.size() * 2 + 6) / 7;
}

template<class Block>
void count(const std::vector<Block> &content, int64_t &words, api::ContextParts &parts)
{
    const auto add = [&]<class Kind>(const Kind &block) {
        if constexpr (std::is_same_v<Kind, api::ToolResultBlock>)
            count(block.content, parts.toolResults, parts);
        else if constexpr (std::is_same_v<Kind, api::ToolCallBlock>)
            words += framingTokens + tokensIn(block.name) + tokensIn(block.arguments);
        else if constexpr (std::is_same_v<Kind, api::ImageBlock>)
            parts.images += imageTokens;
        else if constexpr (!std::is_same_v<Kind, Json>)
            words += framingTokens + tokensIn(block.text);
    };
    for (const Block &block : content)
        std::visit(add, block);
}

void count(const api::Message &message, api::ContextParts &parts)
{
    count(message.content, message.role == api::Role::User ? parts.user : parts.assistant, parts);
}

int64_t seqOfLatest(const Session &session, std::string_view type)
{
    const api::SessionEvent *event = session.latestEvent(type);
    return event ? event->seq : 0;
}

int64_t promptTokensOf(const api::SessionEvent &reply)
{
    const auto usage = fromJson<api::TokenUsage>(reply.data.value("usage", Json()));
    return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
}

// The running estimate of a history, for as long as that only grows.
struct Tally
{
    int64_t shortenedAt = 0;
    int64_t rewoundAt = 0;
    size_t counted = 0;
    api::ContextParts parts;
    /// Of the reply whose request the provider counted last, and by how much that count was above the
    /// estimate.
    std::optional<api::MessageSource> anchor;
    int64_t correction = 0;
};

class Meter final : public TokenMeter
{
public:
    explicit Meter(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    api::ContextUse measure(const Agent &agent, const LlmRequest &request) override
    {
        Ledger &ledger = m_ledgers[agent.id()];
        Tally &tally = ledger.tally;
        catchUp(tally, agent.session(), *request.prefix);
        const int64_t estimated = std::max<int64_t>(tally.parts.fixed() + tally.parts.messages(), 1);
        const bool isAnchored = tally.anchor && tally.anchor->provider == request.model.provider
                                && tally.anchor->model == request.model.model;
        api::ContextUse use{request.model,
                            m_ctx.get<Llm>().modelInfo(request.model).contextWindow,
                            std::max<int64_t>(estimated + (isAnchored ? tally.correction : 0), 1),
                            isAnchored,
                            tally.parts,
                            ledger.sections};
        const auto scale = [&](int64_t &tokens) { tokens = tokens * use.total / estimated; };
        reflect::withFields(use.parts, [&](auto &...tokens) { (scale(tokens), ...); });
        for (api::SectionTokens &section : use.sections)
            scale(section.tokens);
        return use;
    }

    Task<api::ContextUse> measureNext(AgentPtr agent, Stop stop) override
    {
        co_await agent->context().parallel<AgentComposing>(agent, stop);
        const auto chosen = agent->session().latest<api::ModelSelection>();
        const api::ModelSelection model = chosen ? *chosen : co_await m_ctx.get<Llm>().defaultModel(stop);
        if (api::acpInstanceOf(model))
            throw Error(Tr::tr("An external agent keeps its own context, which Graft cannot measure."));
        std::string system = co_await m_ctx.get<SystemPrompt>().assemble(agent, stop);
        const auto prefix = std::make_shared<api::RequestPrefix>(std::move(system),
                                                                 m_ctx.get<Tools>().schemas(agent->scope()));
        co_return measure(*agent, {model, prefix});
    }

    int64_t estimate(const api::Message &message) const override
    {
        api::ContextParts parts;
        count(message, parts);
        return parts.messages();
    }

    Task<PromptSections> noteSections(AgentPtr agent, Next<PromptSections> next, Stop)
    {
        PromptSections sections = co_await next();
        auto &noted = m_ledgers[agent->id()].sections;
        noted.clear();
        for (const auto &[name, text] : sections) {
            if (!text.empty())
                noted.push_back({name, tokensIn(text)});
        }
        co_return sections;
    }

    void forget(const AgentPtr &agent) { m_ledgers.erase(agent->id()); }

private:
    struct Ledger
    {
        Tally tally;
        std::vector<api::SectionTokens> sections;
    };

    static void catchUp(Tally &tally, const Session &session, const api::RequestPrefix &prefix)
    {
        const int64_t shortenedAt = std::max(seqOfLatest(session, api::CompactionSummary::type),
                                             seqOfLatest(session, api::CompactionPrune::type));
        const int64_t rewoundAt = seqOfLatest(session, api::SessionRewound::type);
        if (tally.shortenedAt != shortenedAt || tally.rewoundAt != rewoundAt)
            tally = {shortenedAt, rewoundAt};
        // A new reply answers the prefix of the last call, where there was one.
        if (tally.counted == 0)
            countPrefix(prefix, tally.parts);
        const api::SessionEvent *reply = session.latestEvent(api::AssistantMessage::type);
        for (const HistoryItems &items = session.history(); tally.counted < items.size(); ++tally.counted) {
            const HistoryItem &item = *items[tally.counted];
            if (reply && item.seq == reply->seq && item.seq > shortenedAt)
                anchor(tally, item.message.source, promptTokensOf(*reply));
            count(item.message, tally.parts);
        }
        countPrefix(prefix, tally.parts);
    }

    static void anchor(Tally &tally, const api::MessageSource &source, int64_t reported)
    {
        const int64_t estimated = tally.parts.fixed() + tally.parts.messages();
        if (reported < estimated / implausibleFactor || reported > INT32_MAX)
            return;
        tally.anchor = source;
        tally.correction = reported - estimated;
    }

    static void countPrefix(const api::RequestPrefix &prefix, api::ContextParts &parts)
    {
        parts.prompt = tokensIn(prefix.system);
        parts.tools = 0;
        for (const api::ToolSchema &tool : prefix.tools)
            parts.tools +=
                framingTokens + tokensIn(tool.name) + tokensIn(tool.description) + tokensIn(tool.parameters);
    }

    Context m_ctx;
    std::map<std::string, Ledger> m_ledgers;
};

void apply(Context ctx, Agents &agents, Remote &remote, Llm &, SystemPrompt &, Tools &)
{
    auto &meter = ctx.make<Meter>(ctx);
    ctx.provide<TokenMeter>(meter);
    ctx.on<SystemPromptAssemble>(std::bind_front(&Meter::noteSections, &meter), {.prepend = true});
    ctx.on<AgentDisposed>(std::bind_front(&Meter::forget, &meter));
    remote.handle<api::MeasureContext>(ctx, [&](api::SessionRef session, Stop stop) -> Task<api::ContextUse> {
        co_return co_await meter.measureNext(co_await agents.open(session.sessionId, {}, stop), stop);
    });
}

GRAFT_PLUGIN("token-meter", apply)

} // namespace
} // namespace graft
