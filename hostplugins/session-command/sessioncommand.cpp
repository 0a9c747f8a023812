#include "host/sessionarchive.h"
#include "host/sessionid.h"
#include "host/sessionstore.h"
#include "loader/commandline.h"

#include <QDateTime>

// graft session: looks after stored sessions from a terminal.
namespace graft {
namespace {

struct Request
{
    std::string verb;
    std::vector<std::string> words;
    bool printsJson = false;
    bool wantsArchived = false;
};

QString usage()
{
    return Tr::tr("Usage: graft session list [--archived] [--json]\n"
                  "       graft session search [--json] WORD…\n"
                  "       graft session export [--json] ID\n"
                  "       graft session rename ID TITLE\n"
                  "       graft session fork | archive | restore | remove ID");
}

bool isWellFormed(const Request &request)
{
    const std::set<std::string> takingAnId{"export", "fork", "archive", "restore", "remove"};
    const size_t count = request.words.size();
    return (request.verb == "list" && count == 0) || (request.verb == "search" && count > 0)
           || (request.verb == "rename" && count > 1) || (takingAnId.contains(request.verb) && count == 1);
}

std::string lineOf(const api::SessionInfo &session)
{
    const QString time = QDateTime::fromMSecsSinceEpoch(session.updatedAt).toString("yyyy-MM-dd HH:mm");
    return fill("%1  %2  %3  %4\n", session.id, time, session.cwd, session.title);
}

class SessionCommand
{
public:
    SessionCommand(const Context &ctx, Request request)
        : m_sessions(ctx.get<Sessions>())
        , m_store(ctx.get<SessionStore>())
        , m_archive(ctx.get<SessionArchive>())
        , m_request(std::move(request))
    {}

    Task<int> run(Stop stop)
    {
        const auto &[verb, words, printsJson, wantsArchived] = m_request;
        if (verb == "list")
            co_return co_await list();
        if (verb == "search")
            co_return co_await search();

        const std::string id = co_await completeSessionId(&m_sessions, words.front());
        if (verb == "export")
            co_await m_archive.exportTo(
                {id, printsJson ? api::ExportFormat::Jsonl : api::ExportFormat::Markdown}, print, stop);
        else if (verb == "rename")
            co_await m_archive.rename({id, join({words.begin() + 1, words.end()}, " ")}, stop);
        else if (verb == "fork")
            printOut((co_await m_sessions.fork(id, {}, stop)).id + "\n");
        else if (verb == "remove")
            co_await m_sessions.remove(id, stop);
        else
            co_await m_archive.archive({id, verb == "archive"}, stop);
        co_return 0;
    }

private:
    static Task<> print(std::string text)
    {
        printOut(text);
        co_return;
    }

    Task<int> list()
    {
        std::string text;
        for (const api::SessionInfo &session : co_await m_sessions.list()) {
            if (session.archived == m_request.wantsArchived && !session.parent)
                text += m_request.printsJson ? dumpJson(toJson(session)) + "\n" : lineOf(session);
        }
        printOut(text);
        co_return 0;
    }

    Task<int> search()
    {
        const auto hits = co_await m_store.search({join(m_request.words, " ")});
        for (const api::SearchHit &hit : hits)
            printOut(m_request.printsJson ? dumpJson(toJson(hit)) + "\n"
                                          : fill("%1    %2\n", lineOf(hit.session), hit.excerpt));
        co_return hits.empty() ? 1 : 0;
    }

    Sessions &m_sessions;
    SessionStore &m_store;
    SessionArchive &m_archive;
    Request m_request;
};

void apply(Context ctx, Sessions &, SessionStore &, SessionArchive &)
{
    QCommandLineParser parser;
    parser.addOptions({{"json", Tr::tr("Print one JSON value a line.")},
                       {"archived", Tr::tr("List the archived sessions.")}});
    if (!parseArguments(ctx, parser, usage()))
        return;
    const QStringList words = parser.positionalArguments();
    Request request{words.value(0).toStdString(), {}, parser.isSet("json"), parser.isSet("archived")};
    std::ranges::transform(words.mid(1), std::back_inserter(request.words), &QString::toStdString);
    if (isWellFormed(request))
        return runCommand(
            ctx, std::bind_front(&SessionCommand::run, &ctx.make<SessionCommand>(ctx, std::move(request))));
    printError(fill("%1\n", usage()));
    ctx.emit<AppExit>(usageExitCode);
}

GRAFT_PLUGIN("session-command", apply)

} // namespace
} // namespace graft
