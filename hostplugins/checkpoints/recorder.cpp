#include "recorder.h"

#include "host/lineage.h"

namespace graft::checkpoints {
namespace {

constexpr size_t titleBytes = 120;
constexpr Moment second = 1'000'000'000;

Record recordFor(const Session &session, const api::SessionEvent &turnStart)
{
    Record record{.sessionId = session.info().id,
                  .checkpoint = {turnStart.seq, turnStart.time},
                  .seq = turnStart.seq,
                  .isOpen = true};
    const HistoryItems &history = session.history();
    for (auto item = history.rbegin(); item != history.rend() && (*item)->seq > turnStart.seq; ++item) {
        if ((*item)->message.source.kind != "user")
            continue;
        record.seq = std::max(record.seq, (*item)->seq);
        record.checkpoint.title = firstBytes(api::textOf((*item)->message.content), titleBytes);
    }
    return record;
}

AgentPtr ownerOfChanges(AgentPtr agent)
{
    while (agent->parent() && agent->parent()->cwd() == agent->cwd())
        agent = agent->parent();
    return agent;
}

void lookAgain(Ledger &ledger, const Coverage &coverage, Record &record, std::vector<Suspect::Span> calls,
               const Stop &stop)
{
    if (record.watchedSince
        && !Survey(ledger, coverage, {record.id, std::move(calls)}).lookAtWorkspace(stop)) {
        record.gap = Gap::TooManyFiles;
        ledger.save(record);
    }
}

// One look ends the first record and begins the second, so that nothing falls between them.
Record handOver(Ledger &ledger, const Coverage &coverage, Record record, Record successor,
                std::vector<Suspect::Span> calls)
{
    if (record.id) {
        const Moment start = fileClock();
        lookAgain(ledger, coverage, record, std::move(calls), {});
        ledger.close(record);
        if (record.watchedSince && record.gap == Gap::None)
            successor.watchedSince = start;
    }
    return successor;
}

} // namespace

Recorder::Recorder(Context ctx, Config config, Store &store)
    : m_ctx(std::move(ctx))
    , m_config(std::move(config))
    , m_store(store)
{}

Coverage Recorder::coverageOf(const AgentPtr &agent) const
{
    return {m_config, *m_ctx.get<SandboxPolicy>().policyOf(agent)};
}

std::optional<std::string> Recorder::problemOf(const std::string &sessionId) const
{
    const auto problem = m_problems.find(sessionId);
    return problem == m_problems.end() ? std::nullopt : std::optional(problem->second);
}

Recorder::RecordingPtr Recorder::recordingFor(const AgentPtr &agent)
{
    const AgentPtr owner = ownerOfChanges(agent);
    if (const auto open = m_recordings.find(owner->id());
        open == m_recordings.end() || open->second->isEnded) {
        const api::SessionEvent *turnStart = owner->session().latestEvent(api::TurnStart::type);
        if (!turnStart || !agent->isRunning())
            return nullptr;
        m_problems.erase(owner->id());
        Record record = recordFor(owner->session(), *turnStart);
        if (open == m_recordings.end()) {
            m_recordings.emplace(
                owner->id(),
                std::make_shared<Recording>(owner->id(), owner->cwd(), coverageOf(owner), std::move(record)));
        } else {
            open->second->successor = std::move(record);
            open->second->isEnded = open->second->hasLooked = false;
        }
    }
    const RecordingPtr recording = m_recordings.at(owner->id());
    ++recording->users;
    return {recording.get(), [this, recording](Recording *) {
                --recording->users;
                closeIfDone(recording);
            }};
}

void Recorder::closeIfDone(const RecordingPtr &recording)
{
    if (recording->isEnded && recording->users == 0 && m_recordings.erase(recording->sessionId))
        m_ctx.spawn("checkpoint", [this, recording](Stop) { return close(recording); });
}

void Recorder::noteFailure(Recording &recording, const std::exception &error)
{
    const std::string problem = fill(Tr::tr("Changes cannot be recorded: %1."), error.what());
    if (std::exchange(m_problems[recording.sessionId], problem) != problem)
        logWarning(problem);
}

Task<std::optional<Store::Hold>> Recorder::holdFor(RecordingPtr recording, Stop stop)
{
    try {
        co_return co_await m_store.hold(recording->workspace, std::move(stop));
    } catch (const Error &error) {
        noteFailure(*recording, error);
    }
    co_return std::nullopt;
}

// Opens the record if need be. False if the job was not done.
Task<bool> Recorder::attempt(const std::optional<Store::Hold> *hold, RecordingPtr recording, Job job,
                             Stop stop, Shelf::OnDamage onDamage)
{
    if (!*hold)
        co_return false;
    const std::optional<Record> successor = std::exchange(recording->successor, std::nullopt);
    const auto calls = successor ? recording->calls : std::vector<Suspect::Span>();
    const Job withRecord = [&, hasLooked = recording->hasLooked](Ledger &ledger) {
        // Its ledger was set aside. To go on watching would take the files that only that one knew for new.
        if (Record &record = recording->record; record.id && !ledger.has(record)) {
            record.id = record.watchedSince = 0;
            record.gap = hasLooked ? Gap::Failed : record.gap;
        }
        if (successor)
            recording->record = handOver(ledger, recording->coverage, recording->record, *successor, calls);
        if (!recording->record.id) {
            closeAbandoned(**hold, ledger, recording->coverage, stop);
            ledger.save(recording->record);
            recording->lock = (*hold)->lockRecord(recording->record.id);
        }
        job(ledger);
    };
    try {
        co_await (*hold)->run(withRecord, onDamage);
        co_return true;
    } catch (const Error &error) {
        recording->record.gap = Gap::Failed;
        noteFailure(*recording, error);
    }
    co_return false;
}

Task<ToolResult> Recorder::aroundCall(ToolCallPtr call, Next<ToolResult> next, Stop stop)
{
    const RecordingPtr recording = recordingFor(call->agent);
    if (!recording)
        co_return co_await next();
    if (!recording->hasLooked) {
        co_await untilClosed(recording->sessionId, stop);
        const auto hold = co_await holdFor(recording, stop);
        const Job look = [&](Ledger &ledger) {
            Record &record = recording->record;
            // A call that runs beside this one may have looked meanwhile.
            if (record.watchedSince)
                return;
            const Moment start = fileClock();
            Survey survey(ledger, recording->coverage);
            if (!recording->coverage.isProject())
                record.gap = Gap::NotAProject;
            else if (survey.lookAtWorkspace(stop))
                record.watchedSince = start;
            else
                record.gap = Gap::TooManyFiles;
            recording->coverage.rememberIgnored(survey.takeIgnored());
            ledger.save(record);
        };
        co_await attempt(&hold, recording, look, stop);
        recording->hasLooked = true;
    }
    const std::string callId = callIdAtRoot(*call->agent, call->id);
    co_await beginSpan(recording, callId, stop);
    const auto ended = qScopeGuard([&] {
        endSpan(*recording, callId);
        recording->isBehind = true;
        m_ctx.emit<RecordsChange>(recording->sessionId);
    });
    co_return co_await next();
}

Task<api::ApprovalAnswer> Recorder::aroundApproval(AgentPtr agent, api::ApprovalAsked asked,
                                                   Next<api::ApprovalAnswer> next, Stop stop)
{
    const auto found = std::ranges::find_if(m_recordings, [&](const auto &entry) {
        return (asked.asker || entry.first == agent->id()) && entry.second->running.contains(asked.callId);
    });
    if (found == m_recordings.end())
        co_return co_await next();
    const RecordingPtr recording = found->second;
    endSpan(*recording, asked.callId);
    const api::ApprovalAnswer answer = co_await next();
    if (answer.isAllowed())
        co_await beginSpan(recording, asked.callId, stop);
    co_return answer;
}

// In a pause the user may have edited a file that the call is about to change, which would hide their part.
Task<> Recorder::beginSpan(RecordingPtr recording, std::string callId, Stop stop)
{
    if (recording->lock && !recording->calls.empty()
        && exactClock() - recording->calls.back().end >= second) {
        const auto hold = co_await holdFor(recording, stop);
        const Job look = [&, calls = recording->calls](Ledger &ledger) {
            lookAgain(ledger, recording->coverage, recording->record, calls, stop);
        };
        co_await attempt(&hold, recording, look, stop);
    }
    const Moment start = fileClock();
    recording->running[callId] = recording->calls.size();
    recording->calls.push_back({start, start + m_config.sureSeconds * second});
}

void Recorder::endSpan(Recording &recording, const std::string &callId)
{
    if (const auto span = recording.running.extract(callId)) {
        Moment &end = recording.calls[span.mapped()].end;
        end = std::min(end, exactClock());
    }
}

Task<Nothing> Recorder::aroundWrite(AgentPtr agent, Path path, Next<Nothing> next, Stop stop)
{
    const PolicyPtr policy = m_ctx.get<SandboxPolicy>().policyOf(agent);
    const RecordingPtr recording = isWithin(path, policy->scratch) ? nullptr : recordingFor(agent);
    if (!recording)
        co_return co_await next();
    co_await untilClosed(recording->sessionId, stop);
    // Held throughout, so that nobody else sees the change first and takes it for their own.
    const auto hold = co_await holdFor(recording, stop);
    const auto forEachPath = [&, calls = recording->calls](const std::vector<std::string> &paths,
                                                           Ledger &ledger, auto look) {
        Survey survey(ledger, recording->coverage, {recording->record.id, calls});
        ledger.transaction([&] {
            for (const std::string &one : paths)
                (survey.*look)(one);
        });
    };
    std::vector<std::string> paths;
    const Job before = [&](Ledger &ledger) {
        paths = withMissingFolders(recording->coverage, policy->show(path));
        forEachPath(paths, ledger, &Survey::lookAtPath);
    };
    const Job after = [&](Ledger &ledger) { forEachPath(paths, ledger, &Survey::claim); };

    const bool isCopied = co_await attempt(&hold, recording, before, stop);
    co_await next();
    // A new ledger would have no copy from before, and take the file for a new one.
    if (isCopied)
        co_await attempt(&hold, recording, after, {}, Shelf::OnDamage::Fail);
    m_ctx.emit<RecordsChange>(recording->sessionId);
    co_return {};
}

Task<> Recorder::untilClosed(std::string sessionId, Stop stop)
{
    while (m_closing.contains(sessionId))
        co_await m_closed.wait(stop);
}

Task<> Recorder::catchUp(std::string sessionId, Stop stop)
{
    const auto found = m_recordings.find(sessionId);
    if (const RecordingPtr recording = found == m_recordings.end() ? nullptr : found->second;
        recording && recording->isBehind) {
        const auto hold = co_await holdFor(recording, stop);
        recording->isBehind = false;
        // The next call may begin while this looks.
        std::vector<Suspect::Span> calls = recording->calls;
        calls.push_back({fileClock()});
        const Job look = [&](Ledger &ledger) {
            lookAgain(ledger, recording->coverage, recording->record, calls, stop);
        };
        const auto ifStopped = qScopeGuard([&] { recording->isBehind |= stop.stop_requested(); });
        if (recording->lock)
            co_await attempt(&hold, recording, look, stop);
    }
    co_await untilClosed(sessionId, stop);
}

void Recorder::end(const std::string &sessionId)
{
    if (const auto found = m_recordings.find(sessionId); found != m_recordings.end()) {
        found->second->isEnded = true;
        closeIfDone(auto(found->second));
    }
}

void Recorder::endFor(const AgentPtr &subagent)
{
    if (const AgentPtr owner = ownerOfChanges(subagent); !owner->isRunning())
        end(owner->id());
}

Task<> Recorder::endAll()
{
    while (!m_recordings.empty())
        co_await close(m_recordings.extract(m_recordings.begin()).mapped());
}

// It takes no Stop: a record that is left open can no longer tell the turn's changes from later ones.
Task<> Recorder::close(RecordingPtr recording)
{
    const auto closing = m_closing.insert(recording->sessionId);
    {
        const auto closed = qScopeGuard([&] {
            recording->lock = Descriptor();
            m_closing.erase(closing);
            m_closed.notifyAll();
        });
        const auto hold = co_await holdFor(recording, {});
        const Job finish = [&](Ledger &ledger) {
            lookAgain(ledger, recording->coverage, recording->record, recording->calls, {});
            ledger.close(recording->record);
        };
        if (!recording->record.id || !co_await attempt(&hold, recording, finish, {}))
            co_return;
    }
    try {
        co_await m_store.trim(recording->workspace);
    } catch (const Error &error) {
        logWarning(error.what());
    }
}

} // namespace graft::checkpoints
