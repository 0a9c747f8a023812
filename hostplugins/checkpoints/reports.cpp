#include "reports.h"

#include "host/secrets.h"

#include <QElapsedTimer>

namespace graft::checkpoints {
namespace {

constexpr int64_t leastPauseMs = 100;
// Watching takes at most a quarter of a thread, however large the workspace.
constexpr int64_t pausePerWork = 3;

std::vector<api::Checkpoint> checkpointsOf(const std::vector<Record> &records)
{
    std::vector<api::Checkpoint> points;
    for (const Record &record : records) {
        if (record.gap != Gap::Expired && (points.empty() || points.back().seq != record.checkpoint.seq))
            points.push_back(record.checkpoint);
    }
    std::ranges::reverse(points);
    return points;
}

void fillReport(api::ChangesReport &report, const Store::Hold &hold, Ledger &ledger,
                const api::SessionInfo &session)
{
    const std::string &sessionId = session.id;
    report.checkpoints = checkpointsOf(ledger.recordsOf(sessionId, api::wholeSession));
    std::vector<Record> records = ledger.recordsOf(sessionId, report.range);
    for (Record &record : records) {
        if (hold.isAbandoned(record))
            record.gap = Gap::Interrupted;
    }
    report.files = {.gaps = gapsOf(records)};
    if (const auto loss = hold.shelf->lossOf(session, report.range.first))
        report.files.gaps.push_back(*loss);
    const Changes changes = ledger.changesOf(sessionId, report.range);
    if (changes.empty())
        return;
    const Changes untilNow = ledger.changesOf(sessionId, {report.range.first, INT64_MAX});
    for (const auto &[path, change] : changes) {
        api::ChangedFile *file =
            change.before == change.after ? nullptr : hold.lister().add(report.files, ledger, path, change);
        if (file && untilNow.at(path).after == change.before)
            file->caveat = api::Caveat::Undone;
    }
}

} // namespace

Task<std::optional<Store::Hold>> Reports::holdFor(std::string sessionId, Stop stop) const
{
    const auto info = co_await ctx.get<SessionStore>().find(sessionId);
    if (!info || !store.has(info->cwd))
        co_return std::nullopt;
    co_return co_await store.hold(info->cwd, stop);
}

Task<api::ChangesReport> Reports::report(api::ChangesParams params, Stop stop) const
{
    co_await recorder.catchUp(params.sessionId, stop);
    api::ChangesReport report{.range = params.range.value_or(api::SeqRange())};
    if (!params.range) {
        const auto turns = co_await ctx.get<Sessions>().read({.sessionId = params.sessionId,
                                                              .types = {std::string(api::TurnStart::type)},
                                                              .withoutData = true},
                                                             stop);
        if (!turns.empty())
            report.range = {turns.back().seq, turns.back().seq};
    }
    if (const auto session = co_await ctx.get<SessionStore>().find(params.sessionId);
        session && store.has(session->cwd)) {
        const Store::Hold hold = co_await store.hold(session->cwd, stop);
        co_await hold.run([&](Ledger &ledger) { fillReport(report, hold, ledger, *session); },
                          Shelf::OnDamage::Repeat);
    }
    if (const auto problem = recorder.problemOf(params.sessionId))
        report.files.gaps.push_back(*problem);
    co_return report;
}

Task<> Reports::watch(api::ChangesParams params, Sink<api::ChangesReport> send, Stop stop) const
{
    Promise<> news;
    const Effect listening = ctx.on<RecordsChange>([&](const std::string &sessionId) {
        if (sessionId == params.sessionId)
            news.resolve();
    });
    const auto leave = qScopeGuard([&] { listening.dispose(); });
    for (std::optional<api::ChangesReport> sent;;) {
        QElapsedTimer work;
        work.start();
        const api::ChangesReport now = co_await report(params, stop);
        const Milliseconds pause(std::max(leastPauseMs, pausePerWork * int64_t(work.elapsed())));
        if (sent != now)
            co_await send(sent.emplace(now));
        co_await sleep(pause, stop);
        co_await news.wait(stop);
        news = {};
    }
}

Task<api::ChangeDetail> Reports::describe(api::ChangeParams params, Stop stop) const
{
    std::optional<api::ChangeDetail> detail;
    if (const auto hold = co_await holdFor(params.sessionId, stop)) {
        co_await hold->run([&](Ledger &ledger) {
            const Changes changes = ledger.changesOf(params.sessionId, params.range);
            if (const auto found = changes.find(api::pathOf(params.key)); found != changes.end())
                detail = detailOf(ledger, found->first, found->second);
        });
    }
    if (!detail)
        throw Error(Tr::tr("There is no longer a change to this file."));
    co_return withoutSecrets(ctx, *detail);
}

} // namespace graft::checkpoints
