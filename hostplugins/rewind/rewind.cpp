#include "destination.h"
#include "host/pluginnote.h"
#include "host/subagents.h"
#include "host/turnstile.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

// Takes a session's chat, its files or both back to an earlier point. Nothing is deleted, so that too can be
// taken back.
namespace graft {
namespace {

using enum api::Restoring;

constexpr size_t namedFiles = 30;
constexpr size_t givenReasons = 5;

void tellModel(Session &session, std::string_view news, std::vector<std::string> paths)
{
    if (paths.empty())
        return;
    if (const size_t count = paths.size(); count > namedFiles) {
        paths.resize(namedFiles);
        paths.push_back(fill("and %1 more", count - namedFiles));
    }
    appendNote(session, "rewind",
               fill("%1 Read them again before you rely on them:\n%2", news, join(paths, "\n")));
}

Task<> stopTurn(Context ctx, AgentPtr agent, Stop stop)
{
    // Also when it is idle, since its sub-agents may be at work.
    do {
        agent->cancel();
        co_await whenTreeSettled(ctx, agent, stop);
    } while (agent->isRunning());
}

class Rewinder
{
public:
    Rewinder(Context ctx, Agents &agents, SessionStore &store, Checkpoints &checkpoints)
        : m_ctx(std::move(ctx))
        , m_agents(agents)
        , m_store(store)
        , m_checkpoints(checkpoints)
    {}

    Task<api::RewindPreview> preview(api::PreviewParams params, Stop stop)
    {
        const AgentPtr agent = co_await m_agents.open(params.sessionId, {}, stop);
        const Destination destination = co_await locate(agent, params.target, stop);
        api::RewindPreview preview{destination.target, destination.restorable, destination.message};
        if (destination.restorable != Chat)
            preview.files = co_await differingFiles(agent, destination.files, stop);
        co_return preview;
    }

    Task<api::RewindOutcome> rewind(api::RewindParams params, Stop stop)
    {
        if (params.message && (params.message->id.empty() || params.message->content.empty()))
            throw Error(Tr::tr("The message is empty."));
        const Turnstile::Pass pass = co_await m_turnstile.enter(params.sessionId, stop);
        const AgentPtr agent = co_await m_agents.open(params.sessionId, {}, stop);
        co_await stopTurn(m_ctx, agent, stop);
        const Destination destination = co_await locate(agent, params.target, stop);
        const api::Restoring restoring = params.restoring == Both ? destination.restorable : params.restoring;
        if (toJson(destination.target) != toJson(params.target)
            || (destination.restorable != Both && restoring != destination.restorable))
            throw Error(Tr::tr("The session has changed in the meantime, so nothing was rewound."));

        // From here on nothing is cancelled: half a rewind is worse than a whole one, which can be undone.
        Session &session = agent->session();
        session.append(api::RewindMark{
            restoring, session.latest<api::SessionRewound>().value_or(api::SessionRewound()).hidden});
        const int64_t seq = session.latestEvent(api::RewindMark::type)->seq;
        co_await session.flush(Durability::PowerLoss, {});
        RestoreResult files;
        std::vector<std::string> stale;
        if (restoring == Chat)
            stale = co_await keepFiles(agent, destination.files, seq);
        else
            files = co_await m_checkpoints.restore(agent, {destination.files, params.overwrite, seq});

        api::RewindOutcome outcome{seq, int(files.restored.size()), int(files.left.size())};
        for (const auto &[path, reason] : files.left) {
            stale.push_back(path);
            if (outcome.reasons.size() < givenReasons)
                outcome.reasons.push_back(reason);
        }
        co_await stopTurn(m_ctx, agent, {});
        if (restoring == Files) {
            tellModel(session,
                      "The user put these files back as they were earlier, and kept the conversation.",
                      files.restored);
        } else {
            session.append(api::SessionRewound{destination.hiddenAt(seq)});
            tellModel(
                session,
                "The user moved the conversation to this point, but these files were not restored with it, "
                "so they may hold work that you do not remember.",
                stale);
        }
        co_await session.flush(Durability::PowerLoss, {});
        if (params.message) {
            agent->send(*params.message);
            co_await session.flush(Durability::PowerLoss, {});
        }
        co_return outcome;
    }

private:
    Task<Destination> locate(AgentPtr agent, api::RewindTarget target, Stop stop)
    {
        co_await agent->session().flush(Durability::Crash, stop);
        co_return co_await findDestination(&m_store, &agent->session(), std::move(target));
    }

    // The chat can be rewound even if the checkpoints cannot be read.
    Task<api::ChangedFiles> differingFiles(AgentPtr agent, ChangeSelection selection, Stop stop)
    {
        try {
            co_return co_await m_checkpoints.preview(agent, selection, stop);
        } catch (const Error &error) {
            co_return {.gaps = {fill(Tr::tr("No file can be restored: %1."), error.what())}};
        }
    }

    // Returns the files that no longer fit the chat. The empty checkpoint lists the rewind among the others.
    Task<std::vector<std::string>> keepFiles(AgentPtr agent, ChangeSelection selection, int64_t seq)
    {
        std::vector<std::string> paths;
        try {
            const api::ChangedFiles files = co_await m_checkpoints.preview(agent, selection, {});
            std::ranges::transform(files.listed, std::back_inserter(paths), &api::ChangedFile::path);
            co_await m_checkpoints.restore(agent, {.seq = seq});
        } catch (const Error &error) {
            logWarning(error.what());
        }
        co_return paths;
    }

    Context m_ctx;
    Agents &m_agents;
    SessionStore &m_store;
    Checkpoints &m_checkpoints;
    Turnstile m_turnstile;
};

void apply(Context ctx, Agents &agents, SessionStore &store, Checkpoints &checkpoints, Remote &remote)
{
    auto &rewinder = ctx.make<Rewinder>(ctx, agents, store, checkpoints);
    remote.handle<api::PreviewRewind>(ctx, std::bind_front(&Rewinder::preview, &rewinder));
    remote.handle<api::Rewind>(ctx, std::bind_front(&Rewinder::rewind, &rewinder));
}

GRAFT_PLUGIN("rewind", apply)

} // namespace
} // namespace graft
