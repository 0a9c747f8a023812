#include "host/sessionarchive.h"

#include "host/sessionstore.h"
#include "markdown.h"

namespace graft {
namespace {

constexpr size_t maxTitleBytes = 400;

class ArchiveService final : public SessionArchive
{
public:
    ArchiveService(Sessions &sessions, SessionStore &store)
        : m_sessions(sessions)
        , m_store(store)
    {}

    Task<> rename(api::RenameParams params, Stop stop) override
    {
        const std::string title = qs(params.title).simplified().toStdString();
        if (title.empty() || title.size() > maxTitleBytes)
            throw Error(Tr::tr("A title has from 1 to %1 bytes."), maxTitleBytes);
        co_await log(params.sessionId, api::SessionTitle{title}, stop);
    }

    Task<> archive(api::ArchiveParams params, Stop stop) override
    {
        return log(params.sessionId, api::SessionArchived{params.archived}, std::move(stop));
    }

    Task<> exportTo(api::ExportParams params, Sink<std::string> write, Stop stop) override
    {
        const auto info = co_await m_store.find(params.sessionId);
        if (!info)
            throw Error(Tr::tr("there is no session %1"), params.sessionId);
        const bool isMarkdown = params.format == api::ExportFormat::Markdown;
        co_await write(isMarkdown ? markdownHeading(*info)
                                  : dumpJson({{"type", "session"}, {"data", toJson(*info)}}) + "\n");
        api::EventQuery query{.sessionId = info->id, .withHidden = !isMarkdown, .withDrafts = true};
        for (api::EventPage page; !page.caughtUp; query.pass(page)) {
            throwIfStopped(stop);
            page = co_await m_store.read(query);
            std::string text;
            for (const api::SessionEvent &event : page.events)
                text += isMarkdown ? markdownOf(event) : dumpJson(toJson(event)) + "\n";
            co_await write(std::move(text));
        }
    }

private:
    template<class E>
    Task<> log(std::string id, E event, Stop stop)
    {
        const SessionPtr session = co_await m_sessions.open(std::move(id), {}, stop);
        session->append(event);
        co_await session->flush(Durability::PowerLoss, stop);
    }

    Sessions &m_sessions;
    SessionStore &m_store;
};

void apply(Context ctx, Sessions &sessions, SessionStore &store, Remote &remote)
{
    auto &archive = ctx.make<ArchiveService>(sessions, store);
    ctx.provide<SessionArchive>(archive);
    remote.handle<api::RenameSession>(ctx, std::bind_front(&SessionArchive::rename, &archive));
    remote.handle<api::ArchiveSession>(ctx, std::bind_front(&SessionArchive::archive, &archive));
    remote.serve<api::ExportSession>(ctx, std::bind_front(&SessionArchive::exportTo, &archive));
    remote.handle<api::ForkSession>(ctx, [&sessions](api::ForkParams params, Stop stop) {
        return sessions.fork(params.sessionId, params.through, std::move(stop));
    });
    remote.handle<api::RemoveSession>(ctx, [&sessions](api::SessionRef session, Stop stop) {
        return sessions.remove(session.sessionId, std::move(stop));
    });
    remote.handle<api::SearchSessions>(
        ctx, [&store](api::SearchParams params, Stop) { return store.search(std::move(params)); });
}

GRAFT_PLUGIN("session-archive", apply)

} // namespace
} // namespace graft
