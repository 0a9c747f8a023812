#include "api/archive.h"
#include "client/navigation.h"
#include "client/visit.h"
#include "client/wording.h"
#include "widgets/filterlist.h"
#include "widgets/frameslots.h"

namespace graft {
namespace {

constexpr size_t maxTitles = 30;
constexpr int maxMessages = 100;
// A search cannot be stopped once the store has begun it, so none begins for each letter of a word.
constexpr Milliseconds typingPause(60);
// For a machine other than the present one, which must not keep back what the rest have found.
constexpr Milliseconds answerLimit(2000);

ListRow rowFor(const Context &ctx, const Machine &machine, const api::SessionInfo &session, QString detail,
               int64_t seq)
{
    if (machine.isFar())
        detail = qs(machine.address.name) + ": " + detail;
    const QString age =
        ageText(QDateTime::fromMSecsSinceEpoch(session.updatedAt), QDateTime::currentDateTime());
    return {titleText(session.title), detail, session.archived ? Tr::tr("archived") : age,
            [ctx, place = Destination{machine.address.name, session.id, session.cwd}, seq] {
                ctx.emit<ClosePages>();
                visitSession(ctx, place, [ctx, seq] {
                    if (seq > 0)
                        ctx.emit<RevealEvent>(seq);
                });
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

struct Findings
{
    MachinePtr machine;
    std::vector<api::SearchHit> hits;
};

Task<> searchMessages(Findings *found, bool isPresent, std::string query, Stop stop)
{
    Connection &connection = found->machine->connection;
    if (found->machine->isFar() && !connection.isConnected())
        co_return;
    const Timeout patience(answerLimit, stop);
    try {
        found->hits = co_await connection.call<api::SearchSessions>({.query = query, .limit = maxMessages},
                                                                    isPresent ? stop : patience.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        throw Error(Tr::tr("the host does not answer"));
    }
    found->hits.resize(std::min(found->hits.size(), size_t(maxMessages)));
}

// The present machine's come first. A failure is shown only if nothing was found.
Task<std::vector<ListRow>> search(Context ctx, std::string query, Stop stop)
{
    if (!query.empty())
        co_await sleep(typingPause, stop);
    const Machines &machines = ctx.get<Machines>();
    std::vector<Findings> all;
    for (const MachinePtr &machine : machines.list())
        all.insert(machine.get() == &machines.present() ? all.begin() : all.end(), {machine});
    std::vector<Task<>> searches;
    for (Findings &found : all) {
        if (!query.empty())
            searches.push_back(searchMessages(&found, &found == &all.front(), query, stop));
    }
    const auto failures = co_await allSettled(std::move(searches));
    throwIfStopped(stop);

    std::vector<ListRow> rows;
    for (const auto &[machine, hits] : all) {
        for (const auto *session : titled(machine->sessions, qs(query).split(' ', Qt::SkipEmptyParts)))
            rows.push_back(rowFor(ctx, *machine, *session, baseName(session->cwd), 0));
    }
    for (const auto &[machine, hits] : all) {
        for (const auto &[session, seq, excerpt] : hits) {
            if (excerpt != session.title)
                rows.push_back(rowFor(ctx, *machine, session, qs(excerpt), seq));
        }
    }
    if (rows.empty() && !failures.empty())
        std::rethrow_exception(failures.front());
    co_return rows;
}

void apply(Context ctx, Slots &slots, Machines &)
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
