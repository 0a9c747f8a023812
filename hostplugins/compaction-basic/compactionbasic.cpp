#include "host/compaction.h"
#include "host/hookpoints.h"
#include "host/shortening.h"
#include "host/steps.h"
#include "kernel/plugin.h"
#include "plan.h"
#include "summary.h"

// Makes room in the window: by cutting old tool results if that is enough, and otherwise with a summary.
namespace graft {
namespace {

using api::FailureCode;

constexpr int64_t leastSummaryTokens = 256;
constexpr int64_t leastOlderTokens = 100;

struct Config
{
    /// How full the window may be before a step.
    int thresholdPercent = 80;
    /// The most that stays word for word, and the most that a summary should take.
    int keepTokens = 20'000;
    int summaryTokens = 4000;
    /// Compactions for one request that the provider keeps refusing as too long.
    int maxTries = 3;
};

enum class Cause { Pressure, Overflow, User };

// It would befall any other request too, so dropping messages for it gains nothing.
bool isOutage(FailureCode code)
{
    using enum FailureCode;
    return code == RateLimit || code == Network || code == Auth || code == Quota || code == NoModel;
}

// One compaction. It works on a copy of the history, and logs its changes together at the end.
class Pass
{
public:
    Pass(const Context &ctx, const Config &config, const Step &step, const api::ContextUse &use, Cause cause)
        : m_ctx(ctx.within(step.agent->scope()))
        , m_meter(ctx.get<TokenMeter>())
        , m_config(config)
        , m_step(step)
        , m_session(step.agent->session())
        , m_use(use)
        , m_cause(cause)
        , m_items(m_session.history())
        , m_before(tokensOf(m_items, m_meter))
        , m_scale(double(std::max<int64_t>(use.parts.messages(), 1)) / double(std::max<int64_t>(m_before, 1)))
    {
        // A refusal shows that the window is smaller than the request, whatever the catalog says.
        const int64_t window = cause == Cause::Overflow ? std::min(use.window, use.total) : use.window;
        m_window = int64_t(double(window) / std::max(m_scale, 1.0));
        const int64_t room =
            std::max(window * config.thresholdPercent / 100 - use.parts.fixed(), window / 10);
        m_room = std::min(int64_t(double(room) / m_scale), m_before);
    }

    Task<std::optional<api::CompactionEnd>> run(std::string focus, Stop stop)
    {
        const bool isInTurn = m_cause != Cause::User;
        HistoryItems older =
            olderPart(m_items, std::min<int64_t>(m_room / 4, m_config.keepTokens), isInTurn, m_meter);
        if (isInTurn && pruneIfEnough(older)) {
            begin();
            co_return finish();
        }
        if (tokensOf(older, m_meter) < std::max(m_before / 10, leastOlderTokens)) {
            pruneRest();
            if (!hasShrunk())
                co_return std::nullopt;
            begin();
            co_return finish();
        }

        begin();
        try {
            co_await m_ctx.parallel<CompactionPreparing>(Summarising{m_step.agent, !isInTurn, focus}, stop);
            co_await summarise(std::move(older), std::move(focus), stop);
        } catch (const Error &error) {
            const api::CompactionEnd end = fail(error.what());
            if (isInTurn && !stillFits())
                throw;
            co_return end;
        } catch (const Cancelled &) {
            fail(fill(Tr::tr("It was stopped.")));
            throw;
        }
        if (isInTurn)
            pruneRest();
        if (!hasShrunk())
            co_return fail(fill(Tr::tr("A summary would not have made it shorter.")));
        const api::CompactionEnd end = finish();
        co_await m_ctx.parallel<CompactionDone>(
            Summarising{m_step.agent, !isInTurn, api::textOf(m_summary.summary)}, stop);
        co_return end;
    }

private:
    bool stillFits() const { return m_cause != Cause::Overflow && m_use.total <= m_use.window; }

    // An excerpt loses most of the conversation for good, so a summary later is better where one may come.
    bool settlesForExcerpt(FailureCode code) const
    {
        return !isOutage(code)
               && (!stillFits() || (m_cause == Cause::Pressure && code != FailureCode::Server));
    }

    bool pruneIfEnough(const HistoryItems &older)
    {
        const api::CompactionPrune prune = pruneOf(older, leastResultBytes);
        HistoryItems pruned = m_items;
        shorten(pruned, prune);
        if (prune.shadowedSeqs.empty() || tokensOf(pruned, m_meter) > m_room / 2)
            return false;
        m_prune = prune;
        m_items = std::move(pruned);
        return true;
    }

    void pruneRest()
    {
        m_prune = pruneToFit(m_items, m_room * 3 / 4, m_meter);
        shorten(m_items, m_prune);
    }

    Task<> summarise(HistoryItems older, std::string focus, Stop stop)
    {
        for (const auto &item : older)
            m_summary.shadowedSeqs.push_back(item->seq);
        const int64_t tokens =
            std::max(std::min({m_room / 6, tokensOf(older, m_meter) / 3, int64_t(m_config.summaryTokens)}),
                     leastSummaryTokens);
        const SummaryJob job{std::move(older), m_use.model, m_step, m_window, tokens, std::move(focus)};
        try {
            m_summary.summary = {api::TextBlock{co_await summaryOf(m_ctx, job, &m_progress, stop)}};
            m_summary.config = m_use.model;
        } catch (const LlmError &error) {
            if (!settlesForExcerpt(error.failure.code))
                throw;
            m_summary.summary = {api::TextBlock{excerptOf(job, m_progress.notes)}};
            m_end.fallback = error.what();
        }
        shorten(m_items, m_summary);
    }

    bool hasShrunk() const { return tokensOf(m_items, m_meter) < m_before - m_before / 20; }

    void begin() { m_session.append(api::CompactionStart{m_end.compactionId}); }

    api::CompactionEnd finish()
    {
        m_summary.compactionId = m_prune.compactionId = m_end.compactionId;
        if (!m_summary.shadowedSeqs.empty())
            m_session.append(m_summary);
        if (!m_prune.shadowedSeqs.empty())
            m_session.append(m_prune);
        m_end.tokensAfter = m_use.parts.fixed() + int64_t(double(tokensOf(m_items, m_meter)) * m_scale);
        return logEnd();
    }

    api::CompactionEnd fail(std::string reason)
    {
        m_end.error = std::move(reason);
        return logEnd();
    }

    api::CompactionEnd logEnd()
    {
        m_end.usage = m_progress.usage;
        m_session.append(m_end);
        return m_end;
    }

    Context m_ctx;
    const TokenMeter &m_meter;
    Config m_config;
    Step m_step;
    Session &m_session;
    api::ContextUse m_use;
    Cause m_cause;
    HistoryItems m_items;
    int64_t m_before;
    /// The provider's tokens for each estimated one. The next two are estimated.
    double m_scale;
    int64_t m_window = 0;
    /// What the messages may take.
    int64_t m_room = 0;
    SummaryProgress m_progress;
    api::CompactionSummary m_summary;
    api::CompactionPrune m_prune;
    api::CompactionEnd m_end{api::newId(), m_use.total, m_use.total};
};

LlmError tooLarge(const api::ContextUse &use, const Text &verdict)
{
    return LlmError(
        {fill(Tr::tr("%1 Compacting cannot make enough room. %2\nReduce those, or choose a model with a "
                     "larger context window."),
              verdict.value, api::describeLargestParts(use)),
         FailureCode::ContextOverflow});
}

class Compactor final : public Compaction
{
public:
    Compactor(Context ctx, Config config, TokenMeter &meter)
        : m_ctx(std::move(ctx))
        , m_config(config)
        , m_meter(meter)
    {}

    Task<std::optional<api::CompactionEnd>> compact(AgentPtr agent, std::string focus, Stop stop) override
    {
        Pass pass(m_ctx, m_config, {agent}, co_await m_meter.measureNext(agent, stop), Cause::User);
        co_return co_await pass.run(std::move(focus), stop);
    }

    Task<StepDecision> beforeStep(Step step, Next<StepDecision> next, Stop stop)
    {
        forget(step.agent);
        if (co_await next() == StepDecision::Reject)
            co_return StepDecision::Reject;
        api::ContextUse use = m_meter.measure(*step.agent, *step.request);
        if (use.window <= 0 || use.total * 100 <= use.window * m_config.thresholdPercent)
            co_return StepDecision::Enter;
        // The estimate may be too high, so a near miss is left to the provider.
        const int64_t limit = use.window * 5 / 4;
        if (use.parts.fixed() <= limit && co_await shrink(step, use, Cause::Pressure, stop))
            use = m_meter.measure(*step.agent, *step.request);
        if (use.total > limit)
            throw tooLarge(use,
                           fill(Tr::tr("The request does not fit the %1 tokens that %2 is listed to take."),
                                use.window, use.model.model));
        co_return StepDecision::Enter;
    }

    Task<Recovery> afterError(Step step, api::LlmFailure failure, int, Next<Recovery> next, Stop stop)
    {
        if (failure.code != FailureCode::ContextOverflow)
            co_return co_await next();
        const int tries = ++m_refusals[step.agent->id()];
        const api::ContextUse use = m_meter.measure(*step.agent, *step.request);
        failure.message =
            fill(Tr::tr("%1 refused the request as too long (%2)."), use.model.model, failure.message);
        if (tries > m_config.maxTries)
            throw tooLarge(use, failure.message);
        step.agent->session().append(api::LlmRetry{tries, m_config.maxTries, 0, failure});
        if (!co_await shrink(step, use, Cause::Overflow, stop))
            throw tooLarge(use, failure.message);
        co_return Recovery::Retry;
    }

    void forget(const AgentPtr &agent) { m_refusals.erase(agent->id()); }

private:
    Task<bool> shrink(Step step, api::ContextUse use, Cause cause, Stop stop)
    {
        Pass pass(m_ctx, m_config, step, use, cause);
        const auto end = co_await pass.run({}, stop);
        co_return end && !end->error;
    }

    Context m_ctx;
    Config m_config;
    TokenMeter &m_meter;
    /// By agent, how often its present step was refused as too long.
    std::map<std::string, int> m_refusals;
};

void apply(Context ctx, Config config, TokenMeter &meter, Llm &)
{
    if (config.thresholdPercent < 10 || config.thresholdPercent > 100)
        throw Error(Tr::tr("thresholdPercent must be from 10 to 100, not %1"), config.thresholdPercent);
    auto &compactor = ctx.make<Compactor>(ctx, config, meter);
    ctx.provide<Compaction>(compactor);
    ctx.on<AgentPreStep>(std::bind_front(&Compactor::beforeStep, &compactor));
    ctx.on<AgentRequestError>(std::bind_front(&Compactor::afterError, &compactor));
    ctx.on<AgentDisposed>(std::bind_front(&Compactor::forget, &compactor));
}

GRAFT_PLUGIN("compaction-basic", apply)

} // namespace
} // namespace graft
