#include "logstate.h"

#include "api/context.h"
#include "api/rewind.h"

namespace graft {
namespace {

constexpr int loadPageBytes = 512 << 10;

// The runs of messages that no summary has replaced.
Task<std::vector<api::SeqRange>> keptRuns(SessionStore *store, api::EventQuery messages,
                                          std::vector<int64_t> shadowed, Stop stop)
{
    if (shadowed.empty())
        co_return {{1, INT64_MAX - 1}};
    std::ranges::sort(shadowed);
    std::vector<api::SeqRange> runs;
    bool isInRun = false;
    const auto note = [&](const api::SessionEvent &event) {
        const bool isKept = !std::ranges::binary_search(shadowed, event.seq);
        if (isKept && isInRun)
            runs.back().last = event.seq;
        else if (isKept)
            runs.push_back({event.seq, event.seq});
        isInRun = isKept;
    };
    messages.withoutData = true;
    co_await readEach(store, std::move(messages), note, stop);
    co_return runs;
}

} // namespace

Task<> readEach(SessionStore *store, api::EventQuery query, std::function<void(api::SessionEvent)> take,
                Stop stop)
{
    query.maxBytes = loadPageBytes;
    api::EventPage page = co_await store->read(query);
    // The store reads the next page while this thread folds the last.
    while (!page.events.empty()) {
        throwIfStopped(stop);
        query.pass(page);
        Task<api::EventPage> next = page.caughtUp ? ready(api::EventPage()) : store->read(query);
        for (api::SessionEvent &event : page.events)
            take(std::move(event));
        page = co_await next;
    }
}

Task<LogState> LogState::load(SessionStore *store, std::string id, Stop stop)
{
    LogState state;
    std::vector<api::SessionEvent> compactions;
    std::vector<int64_t> shadowed;
    const auto noteCompaction = [&](api::SessionEvent event) {
        if (const auto summary = event.as<api::CompactionSummary>();
            summary && !summary->shadowedSeqs.empty()) {
            state.history.holdPlace(summary->shadowedSeqs.front());
            shadowed.insert(shadowed.end(), summary->shadowedSeqs.begin(), summary->shadowedSeqs.end());
        }
        compactions.push_back(std::move(event));
    };
    api::EventQuery query{
        .sessionId = id,
        .types = {std::string(api::CompactionSummary::type), std::string(api::CompactionPrune::type)}};
    co_await readEach(store, query, noteCompaction, stop);

    query.types = {std::string(api::UserMessage::type), std::string(api::AssistantMessage::type),
                   std::string(api::ToolResult::type)};
    const std::vector<api::SeqRange> runs = co_await keptRuns(store, query, std::move(shadowed), stop);
    const auto foldMessage = [&](const api::SessionEvent &event) {
        if (std::ranges::count(query.types, event.type))
            state.history.apply(event);
    };
    // Most of a run is messages, so reading all of it in order beats sorting by type.
    for (const api::SeqRange run : runs)
        co_await readEach(store, {.sessionId = id, .after = run.first - 1, .before = run.last + 1},
                          foldMessage, stop);
    for (const api::SessionEvent &event : compactions)
        state.history.apply(event);

    api::LogSummary summary = co_await store->summarize(id);
    for (api::SessionEvent &event : summary.latest)
        state.latest.emplace(std::string(event.type), std::move(event));
    co_return state;
}

void LogState::apply(api::SessionEvent event)
{
    history.apply(event);
    api::SessionEvent &newest = latest[event.type];
    newest = std::move(event);
}

} // namespace graft
