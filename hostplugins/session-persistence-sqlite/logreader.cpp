#include "logreader.h"

#include "api/context.h"
#include "api/subagents.h"
#include "api/turns.h"

namespace graft::sqlite {
namespace {

constexpr size_t outlineBytes = 400;
/// How far back a request's size is looked for, since some servers never give one.
constexpr int repliesConsidered = 8;

const std::vector<std::string> spendingTypes{std::string(api::AssistantMessage::type),
                                             std::string(api::CompactionEnd::type),
                                             std::string(api::SubagentSpent::type)};

// Its columns are seq and type, and then time and data, or for chosen types the event's key: those come from
// the index alone, so sorting them is cheap.
std::string selectionFor(const api::EventQuery &query)
{
    const std::string range = "WHERE session = ?1 AND seq > ?2 AND seq < ?3";
    const std::string order = query.newestFirst ? " ORDER BY seq DESC" : " ORDER BY seq";
    if (!query.types.empty())
        return "SELECT seq, type, key FROM events INDEXED BY events_by_type " + range + " AND type "
               + (query.types.size() == 1 ? "= ?4 ->> 0" : "IN (SELECT value FROM json_each(?4))") + order;
    const std::string select =
        query.withoutData ? "SELECT seq, type FROM " : "SELECT seq, type, time, data FROM ";
    return select + "events " + range + (query.withDrafts ? " UNION ALL " + select + "drafts " + range : "")
           + order;
}

// Whether the text is in the value of any argument.
bool mentions(std::string_view arguments, const QString &text)
{
    try {
        const auto values = fromJson<std::map<std::string, Json>>(parseJson(arguments));
        return std::ranges::any_of(values, [&](const auto &one) {
            return qs(one.second.is_string() ? one.second.template get<std::string>() : dumpJson(one.second))
                .contains(text, Qt::CaseInsensitive);
        });
    } catch (const Error &) {
        return qs(arguments).contains(text, Qt::CaseInsensitive);
    }
}

} // namespace

Json parseStored(std::string_view text)
{
    if (Json value = Json::parse(text, nullptr, false); !value.is_discarded())
        return value;
    // A bad byte within a text costs only its character. What is stored has no raw control character.
    QString mended = qs(text);
    std::ranges::replace_if(mended, [](QChar one) { return one < u' '; }, QChar(QChar::ReplacementCharacter));
    return Json::parse(mended.toStdString(), nullptr, false);
}

LogReader::LogReader(Database &database, int64_t session)
    : m_database(database)
    , m_session(session)
{
    if (const auto event = latest(std::string(api::SessionRewound::type)))
        m_rewound = event->as<api::SessionRewound>().value_or(api::SessionRewound());
}

api::EventPage LogReader::read(const api::EventQuery &query) const
{
    api::EventPage page{.caughtUp = true};
    int64_t bytes = 0;
    const auto complete = [&](Row row, int timeColumn) {
        api::SessionEvent &event = page.events.back();
        event.time = row.number(timeColumn);
        bytes += std::ssize(row.text(timeColumn + 1));
        event.data = parseStored(row.text(timeColumn + 1));
        if (event.data.is_discarded())
            event = {event.seq, event.time, "session/damaged"};
        return false;
    };
    const auto take = [&](Row row) {
        if (!query.withHidden && m_rewound.hides(row.number(0), row.text(1)))
            return true;
        page.caughtUp =
            page.events.empty()
            || (bytes < query.maxBytes && std::ssize(page.events) < query.maxEvents.value_or(INT_MAX));
        if (!page.caughtUp)
            return false;
        page.events.push_back({.seq = row.number(0), .type = std::string(row.text(1))});
        bytes += std::ssize(row.text(1));
        if (query.withoutData)
            return true;
        if (query.types.empty())
            complete(row, 2);
        else
            m_database.query("SELECT time, data FROM events WHERE key = ?", {row.number(2)},
                             [&](Row rest) { return complete(rest, 0); });
        return true;
    };
    const std::string sql = selectionFor(query);
    const int64_t before = query.before.value_or(INT64_MAX);
    if (query.types.empty())
        m_database.query(sql, {m_session, query.after, before}, take);
    else
        m_database.query(sql, {m_session, query.after, before, dumpJson(query.types)}, take);
    return page;
}

api::LogSummary LogReader::summary() const
{
    api::LogSummary summary{.lastSeq = lastSeq(), .spending = {tally().spending.total, contextTokens()}};
    for (const std::string &type : types()) {
        if (auto event = latest(type))
            summary.latest.push_back(std::move(*event));
    }
    std::ranges::sort(summary.latest, {}, &api::SessionEvent::seq);
    if (const auto start = std::ranges::find(summary.latest, api::TurnStart::type, &api::SessionEvent::type);
        start != summary.latest.end())
        summary.lastTurn = start->seq;
    return summary;
}

LogReader::Tally LogReader::tally() const
{
    Tally tally;
    m_database.query("SELECT tally FROM sessions WHERE key = ?", {m_session}, [&](Row row) {
        try {
            tally = fromJson<Tally>(parseStored(row.text(0)));
        } catch (const Error &) {
            // It has none yet, or a damaged one, and either is counted afresh.
        }
        return false;
    });
    api::EventQuery query{
        .after = tally.through, .types = spendingTypes, .withHidden = true, .maxBytes = 4 << 20};
    for (api::EventPage page; !page.caughtUp; query.pass(page)) {
        page = read(query);
        for (const api::SessionEvent &event : page.events)
            tally.spending.add(event);
    }
    tally.through = lastSeq();
    return tally;
}

std::vector<api::OutlineEntry> LogReader::outline() const
{
    std::vector<api::OutlineEntry> entries;
    m_database.query(
        "SELECT seq, text FROM events INDEXED BY events_by_type LEFT JOIN search ON search.rowid = key "
        "WHERE session = ? AND type = ? AND (text IS NOT NULL OR "
        "CASE WHEN json_valid(data) THEN json_extract(data, '$.source.kind') END = 'user') ORDER BY seq",
        {m_session, api::UserMessage::type}, [&](Row row) {
            if (!m_rewound.hides(row.number(0), api::UserMessage::type))
                entries.push_back(
                    {row.number(0),
                     qs(firstBytes(trimmed(row.text(1)), outlineBytes)).simplified().toStdString()});
            return true;
        });
    return entries;
}

std::vector<api::FoundEvent> LogReader::find(const api::FindParams &params) const
{
    std::vector<api::FoundEvent> found;
    if (params.text.empty())
        return found;
    findInMessages(QStringMatcher(qs(params.text), Qt::CaseInsensitive), found);
    findInCalls(params, found);
    std::ranges::sort(found, {}, &api::FoundEvent::seq);
    return found;
}

void LogReader::findInMessages(const QStringMatcher &matcher, std::vector<api::FoundEvent> &found) const
{
    const qsizetype length = matcher.pattern().size();
    m_database.query("SELECT seq, type, text FROM events INDEXED BY events_by_type "
                     "CROSS JOIN search ON search.rowid = key WHERE session = ? AND type IN (?, ?)",
                     {m_session, api::UserMessage::type, api::AssistantMessage::type}, [&](Row row) {
                         const QString words = qs(row.text(2));
                         int count = 0;
                         for (qsizetype at = matcher.indexIn(words); at >= 0; ++count)
                             at = matcher.indexIn(words, at + length);
                         if (count > 0 && !m_rewound.hides(row.number(0), row.text(1)))
                             found.push_back({row.number(0), count});
                         return true;
                     });
}

void LogReader::findInCalls(const api::FindParams &params, std::vector<api::FoundEvent> &found) const
{
    const QString text = qs(params.text);
    // The calls whose results are still to be looked at, by id. While there is none, no result is read.
    std::map<std::string, int64_t> open;
    const api::EventQuery query{
        .types = {std::string(api::ToolCall::type), std::string(api::ToolResult::type)},
        .withoutData = true,
        .maxBytes = INT_MAX};
    for (api::SessionEvent &event : read(query).events) {
        if (event.type == api::ToolResult::type && open.empty())
            continue;
        m_database.query("SELECT data FROM events WHERE session = ? AND seq = ?", {m_session, event.seq},
                         [&](Row row) {
                             event.data = parseStored(row.text(0));
                             return false;
                         });
        if (const auto call = event.as<api::ToolCall>()) {
            if (mentions(call->arguments, text))
                found.push_back({event.seq, 1});
            else if (!std::ranges::count(params.exceptResultsOf, call->name))
                open[call->callId] = event.seq;
        } else if (const auto result = event.as<api::ToolResult>()) {
            for (const auto *block : api::blocksOf<api::ToolResultBlock>(result->message.content)) {
                const auto call = open.extract(block->toolCallId);
                if (call && qs(api::textOf(block->content)).contains(text, Qt::CaseInsensitive))
                    found.push_back({call.mapped(), 1});
            }
        }
        event.data = {};
    }
}

std::optional<api::SessionEvent> LogReader::latest(std::string type) const
{
    api::EventPage page = read({.types = {std::move(type)}, .newestFirst = true, .maxEvents = 1});
    return page.events.empty() ? std::nullopt : std::optional(std::move(page.events.front()));
}

// A leap through the index for each, where DISTINCT would visit every event.
std::vector<std::string> LogReader::types() const
{
    std::vector<std::string> types;
    m_database.query(
        "WITH RECURSIVE found (name) AS (SELECT min(type) FROM events WHERE session = ?1 UNION ALL "
        "SELECT (SELECT min(type) FROM events WHERE session = ?1 AND type > name) FROM found "
        "WHERE name NOT NULL) SELECT name FROM found WHERE name NOT NULL",
        {m_session}, [&](Row row) {
            types.emplace_back(row.text(0));
            return true;
        });
    return types;
}

int64_t LogReader::lastSeq() const
{
    return m_database.number("SELECT max(seq) FROM events WHERE session = ?", {m_session});
}

int64_t LogReader::contextTokens() const
{
    api::Spending reply;
    int64_t replySeq = 0;
    const api::EventQuery replies{.types = {std::string(api::AssistantMessage::type)},
                                  .newestFirst = true,
                                  .maxEvents = repliesConsidered};
    for (const api::SessionEvent &event : read(replies).events) {
        if (replySeq == 0 && reply.add(event))
            replySeq = event.seq;
    }
    if (const auto end = latest(std::string(api::CompactionEnd::type)); end && end->seq > replySeq)
        reply.add(*end);
    return reply.contextTokens;
}

} // namespace graft::sqlite
