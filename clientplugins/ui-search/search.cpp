#include "api/archive.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/filterlist.h"
#include "widgets/frameslots.h"

namespace graft {
namespace {

constexpr size_t maxTitles = 30;
constexpr int maxMessages = 100;
// A search cannot be stopped once the store has begun it, so none begins for each letter of a word.
constexpr Milliseconds typingPause(60);

ListRow rowFor(const Context &ctx, const api::SessionInfo &session, const QString &detail, int64_t seq)
{
    const QString age =
        ageText(QDateTime::fromMSecsSinceEpoch(session.updatedAt), QDateTime::currentDateTime());
    return {titleText(session.title), detail, session.archived ? Tr::tr("archived") : age,
            [ctx, id = session.id, folder = session.cwd, seq] {
                ctx.emit<ClosePages>();
                if (auto &current = ctx.get<CurrentSession>(); current.id() != id)
                    current.open(id, folder);
                if (seq > 0)
                    ctx.emit<RevealEvent>(seq);
            }};
}

// The latest sessions whose titles have every word, with the archived ones last.
SessionList::Sessions titled(const SessionList &sessions, const QStringList &words)
{
    auto lists = sessions.byWorkspace();
    if (!words.empty())
        lists.push_back({.sessions = sessions.archived()});
    SessionList::Sessions found;
    for (const auto &[folder, list] : lists) {
        const size_t limit = found.size() + maxTitles;
        for (auto session = list.begin(); session != list.end() && found.size() < limit; ++session) {
            const QString title = qs((*session)->title);
            if (std::ranges::all_of(
                    words, [&](const QString &word) { return title.contains(word, Qt::CaseInsensitive); }))
                found.push_back(*session);
        }
    }
    std::ranges::sort(found, std::greater(), [](const api::SessionInfo *session) {
        return std::pair(!session->archived, session->updatedAt);
    });
    found.resize(std::min(found.size(), maxTitles));
    return found;
}

Task<std::vector<ListRow>> search(Context ctx, std::string query, Stop stop)
{
    std::vector<api::SearchHit> hits;
    if (!query.empty()) {
        co_await sleep(typingPause, stop);
        hits = co_await ctx.get<Connection>().call<api::SearchSessions>(
            {.query = query, .limit = maxMessages}, stop);
    }
    std::vector<ListRow> rows;
    for (const auto *session : titled(ctx.get<SessionList>(), qs(query).split(' ', Qt::SkipEmptyParts)))
        rows.push_back(rowFor(ctx, *session, baseName(session->cwd), 0));
    for (const auto &[session, seq, excerpt] : hits) {
        if (excerpt != session.title)
            rows.push_back(rowFor(ctx, session, qs(excerpt), seq));
    }
    co_return rows;
}

void apply(Context ctx, Slots &slots, Connection &, SessionList &, CurrentSession &)
{
    const auto open = [ctx] {
        auto *list = new FilterList(ctx, Tr::tr("Search the titles and messages of all sessions"));
        list->setEmptyText(Tr::tr("No sessions yet."));
        list->setSource(std::bind_front(search, ctx));
    };
    constexpr auto key = Qt::CTRL | Qt::Key_K;
    slots.fill<slot::Actions>(ctx, "search", {Tr::tr("Search sessions"), key, open});
    slots.fill<slot::SidebarAction>(
        ctx, "search", [=] { return slot::buttonFor({Tr::tr("Search"), key, open}); }, 5);
}

GRAFT_PLUGIN("ui-search", apply)

} // namespace
} // namespace graft
