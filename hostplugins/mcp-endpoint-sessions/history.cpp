#include "host/sessionarchive.h"
#include "host/sessionstore.h"
#include "served.h"

#include <QDateTime>

// The tools that list, read and search sessions.
namespace graft {
namespace {

constexpr size_t pageBytes = 40'000;
constexpr size_t pageSessions = 50;

struct ListArguments
{
    size_t offset = 0;
};
struct ReadArguments
{
    std::string sessionId;
    size_t offset = 0;
};
struct SearchArguments
{
    std::string query;
};

Json summaryOf(const api::SessionInfo &session)
{
    const QString time = QDateTime::fromMSecsSinceEpoch(session.updatedAt).toUTC().toString(Qt::ISODate);
    return {{"sessionId", session.id},
            {"title", session.title},
            {"folder", session.cwd},
            {"updated", time.toStdString()},
            {"activity", toJson(session.activity)}};
}

Task<Json> listSessions(const Served *served, McpRequestPtr request, Stop)
{
    const size_t offset = argumentsOf<ListArguments>(*request).offset;
    auto sessions = co_await served->sessions();
    std::erase_if(sessions,
                  [](const api::SessionInfo &session) { return session.archived || session.parent; });
    Json page{{"sessions", Json::array()}};
    for (size_t index = offset; index < std::min(sessions.size(), offset + pageSessions); ++index)
        page["sessions"].push_back(summaryOf(sessions[index]));
    if (offset + pageSessions < sessions.size())
        page["nextOffset"] = offset + pageSessions;
    co_return resultOf(std::move(page));
}

Task<Json> readSession(const Served *served, SessionArchive *archive, McpRequestPtr request, Stop stop)
{
    const auto arguments = argumentsOf<ReadArguments>(*request);
    co_await served->find(arguments.sessionId);
    std::string text;
    size_t toSkip = arguments.offset;
    LinkedStop enough(stop);
    const Sink<std::string> take = [&](const std::string &piece) {
        const size_t skipped = std::min(toSkip, piece.size());
        toSkip -= skipped;
        if (text.append(piece, skipped).size() > pageBytes)
            enough.cancel();
        return nextTurn();
    };
    try {
        co_await archive->exportTo({arguments.sessionId}, take, enough.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    const std::string_view shown = firstBytes(text, pageBytes);
    Json page{{"markdown", shown}};
    if (shown.size() < text.size())
        page["nextOffset"] = arguments.offset + shown.size();
    co_return resultOf(std::move(page));
}

Task<Json> searchSessions(const Served *served, SessionStore *store, McpRequestPtr request, Stop)
{
    const std::string query = argumentsOf<SearchArguments>(*request).query;
    Json matches = Json::array();
    for (const Path &folder : served->folders()) {
        for (const api::SearchHit &hit : co_await store->search({query, folder.string(), {}, 20}))
            matches.emplace_back(summaryOf(hit.session))["excerpt"] = hit.excerpt;
    }
    co_return resultOf({{"matches", std::move(matches)}});
}

} // namespace

void offerHistory(const Context &ctx, const Served &served)
{
    const auto offer = [&](const char *name, const char *description, const char *schema, auto handle) {
        ctx.get<McpEndpoint>().add(
            ctx, {McpOffer::Kind::Tool, defineTool(name, description, parseJson(schema), true), handle});
    };
    offer("list_sessions", "List Graft's sessions, newest first. For more, pass nextOffset as offset.",
          R"({"properties":{"offset":{"type":"integer"}}})", std::bind_front(listSessions, &served));
    offer(
        "read_session", "Read a session as Markdown. For more, pass nextOffset as offset.",
        R"({"properties":{"sessionId":{"type":"string"},"offset":{"type":"integer"}},"required":["sessionId"]})",
        std::bind_front(readSession, &served, &ctx.get<SessionArchive>()));
    offer("search_sessions", "Find the messages in Graft's sessions that have all of the words.",
          R"({"properties":{"query":{"type":"string"}},"required":["query"]})",
          std::bind_front(searchSessions, &served, &ctx.get<SessionStore>()));
}

} // namespace graft
