#include "host/outsidework.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "reports.h"
#include "restore.h"

// Records what turns do to files, outside the project, and takes it back.
namespace graft::checkpoints {
namespace {

class CheckpointService final : public Checkpoints
{
public:
    CheckpointService(Context ctx, Store &store, Recorder &recorder)
        : m_ctx(std::move(ctx))
        , m_store(store)
        , m_recorder(recorder)
    {}

    Task<api::ChangedFiles> preview(AgentPtr agent, ChangeSelection selection, Stop stop) override
    {
        const std::string id = agent->id();
        co_await m_recorder.catchUp(id, stop);
        api::ChangedFiles files;
        if (m_store.has(agent->cwd())) {
            const Coverage coverage = m_recorder.coverageOf(agent);
            const Store::Hold hold = co_await m_store.hold(agent->cwd(), stop);
            const api::SessionInfo session = agent->session().info();
            const auto look = [&](Ledger &ledger) {
                files = {};
                closeAbandoned(hold, ledger, coverage, stop);
                std::vector<Reversal> plan = planReversals(ledger, coverage, id, selection);
                std::ranges::sort(plan, {}, [](const Reversal &one) {
                    return std::pair(one.caveat == api::Caveat::None, std::string_view(one.path));
                });
                for (const Reversal &reversal : plan) {
                    if (api::ChangedFile *file =
                            hold.lister().add(files, ledger, reversal.path, reversal.change)) {
                        file->caveat = reversal.caveat;
                        file->version = reversal.version();
                    }
                }
                if (!selection.key)
                    files.gaps = gapsOf(ledger.recordsOf(id, selection.range));
                if (const auto loss = hold.shelf->lossOf(session, selection.range.first))
                    files.gaps.push_back(*loss);
            };
            co_await hold.run(look, Shelf::OnDamage::Repeat);
        }
        if (const auto problem = m_recorder.problemOf(id))
            files.gaps.push_back(*problem);
        co_return files;
    }

    Task<RestoreResult> restore(AgentPtr agent, RestoreOrder order) override
    {
        const std::string id = agent->id();
        const Coverage coverage = m_recorder.coverageOf(agent);
        co_await m_recorder.catchUp(id, {});
        const Store::Hold hold = co_await m_store.hold(agent->cwd(), {});
        RestoreResult result;
        co_await hold.run([&](Ledger &ledger) {
            closeAbandoned(hold, ledger, coverage, {});
            result = restoreFiles(ledger, coverage, id, order);
        });
        m_ctx.emit<RecordsChange>(id);
        co_return result;
    }

private:
    Context m_ctx;
    Store &m_store;
    Recorder &m_recorder;
};

void followTurns(const Context &ctx, const Config &config, Tools &tools, Recorder &recorder)
{
    ctx.on<ToolsExecute>([&recorder, &tools, except = config.exceptTools](
                             ToolCallPtr call, const Next<ToolResult> &next, Stop stop) {
        // What an app changes is the user's doing.
        if (!call->origin.app.empty() || tools.isConcurrencySafe(call->name, call->agent->scope())
            || std::ranges::count(except, call->name))
            return next();
        return recorder.aroundCall(std::move(call), next, std::move(stop));
    });
    ctx.on<OutsideWork>(std::bind_front(&Recorder::aroundCall, &recorder));
    ctx.on<ApprovalRequest>(std::bind_front(&Recorder::aroundApproval, &recorder), {.prepend = true});
    ctx.on<AgentStatus>([&recorder](const AgentPtr &agent) {
        if (agent->parent() && !agent->isRunning())
            recorder.endFor(agent);
    });
    ctx.on<FsWrite>(std::bind_front(&Recorder::aroundWrite, &recorder));
    ctx.on<SessionAppended>([ctx, &recorder](Session *session, const api::SessionEvent &event) {
        // A message in mid-turn begins a record of its own, since a rewind can lead to it.
        if (const auto message = event.as<api::UserMessage>();
            message ? message->source.kind == "user"
                    : event.type == api::TurnStart::type || event.type == api::TurnEnd::type
                          || event.type == api::SessionRewound::type) {
            recorder.end(session->info().id);
            ctx.emit<RecordsChange>(session->info().id);
        }
    });
}

void apply(Context ctx, const Config &config, Launch &launch, Tools &tools, SandboxPolicy &, Sessions &,
           SessionStore &, Remote &remote)
{
    if (std::min({config.maxFileMiB, config.maxFiles, config.maxWorkspaceMiB, config.maxTotalMiB,
                  config.keepDays, config.sureSeconds})
            < 1
        || config.maxFileMiB > 512)
        throw Error(Tr::tr("each limit must be at least 1, and maxFileMiB at most 512"));
    auto &store = ctx.make<Store>(launch.home / "checkpoints", config);
    auto &recorder = ctx.make<Recorder>(ctx, config, store);
    const auto &reports = ctx.make<Reports>(ctx, store, recorder);
    ctx.defer("ledgers", [&store] { return store.close(); });
    ctx.defer("open records", [&recorder] { return recorder.endAll(); });

    followTurns(ctx, config, tools, recorder);
    ctx.on<SessionRemoving>([&recorder, &reports](std::string id, Stop stop) -> Task<> {
        recorder.end(id);
        co_await recorder.catchUp(id, stop);
        try {
            if (const auto hold = co_await reports.holdFor(id, stop))
                co_await hold->run([&](Ledger &ledger) { ledger.forget(id); });
        } catch (const Error &error) {
            logWarning(error.what());
        }
    });
    remote.serve<api::WatchChanges>(ctx, std::bind_front(&Reports::watch, &reports));
    remote.handle<api::DescribeChange>(ctx, std::bind_front(&Reports::describe, &reports));
    ctx.provide<Checkpoints>(ctx.make<CheckpointService>(ctx, store, recorder));
}

GRAFT_PLUGIN("checkpoints", apply)

} // namespace
} // namespace graft::checkpoints
