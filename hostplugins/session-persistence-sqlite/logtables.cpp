#include "logtables.h"

#include "searchtext.h"

namespace graft::sqlite {
namespace {

constexpr int formatVersion = 2;
constexpr int maxHits = 1000;

constexpr const char *firstFormat = R"(
CREATE TABLE sessions (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, updated INTEGER NOT NULL, info TEXT NOT NULL);
CREATE TABLE events (
    key INTEGER PRIMARY KEY, session INTEGER NOT NULL, seq INTEGER NOT NULL, time INTEGER NOT NULL,
    type TEXT NOT NULL, data TEXT NOT NULL, UNIQUE (session, seq));
CREATE TABLE drafts (
    session INTEGER NOT NULL, seq INTEGER NOT NULL, time INTEGER NOT NULL,
    type TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (session, seq)) WITHOUT ROWID;
CREATE VIRTUAL TABLE search USING fts5(text, tokenize = 'trigram');
)";

constexpr const char *secondFormat = R"(
CREATE INDEX events_by_type ON events (session, type, seq);
ALTER TABLE sessions ADD COLUMN tally TEXT;
PRAGMA user_version = 2;
)";

api::SessionInfo infoFrom(Row row)
{
    api::SessionInfo info;
    try {
        info = fromJson<api::SessionInfo>(parseStored(row.text(1)));
    } catch (const Error &error) {
        logWarning(fill(Tr::tr("the record of session %1 is damaged: %2"), row.text(0), error.what()));
    }
    info.id = row.text(0);
    return info;
}

std::string schemaOf(Database &database)
{
    std::string schema;
    database.query("SELECT sql FROM sqlite_schema WHERE name IN ('sessions', 'events', 'drafts', 'search', "
                   "'events_by_type') ORDER BY name",
                   {}, [&](Row row) {
                       schema += row.text(0);
                       return true;
                   });
    return schema;
}

// A letter for each field: null, integer or text.
std::string shapeOf(const DamagedFile::Record &record)
{
    std::string shape;
    for (const DamagedFile::Field &field : record)
        shape += "nit"[field.index()];
    return shape;
}

} // namespace

LogTables::LogTables(const Path &path, Access access)
    : m_database(path, access)
{
    const int64_t version = m_database.number("PRAGMA user_version");
    if (version > formatVersion)
        throw Error(Tr::tr("%1 was written by a newer Graft (format %2); update Graft to open it"), path,
                    version);
    m_database.script("PRAGMA secure_delete = ON");
    if (version == 0)
        m_database.script("PRAGMA journal_mode = WAL");
    if (version < formatVersion)
        m_database.transaction([&] { upgrade(version); });
}

bool LogTables::isDamaged(const Path &path, const Failure &failure)
{
    if (failure.isCorruption() || !failure.mayBeDamage())
        return failure.isCorruption();
    try {
        Database database(path);
        if (const int64_t version = database.number("PRAGMA user_version"); version != formatVersion)
            return version < formatVersion;
        database.script("INSERT INTO search (search) VALUES ('integrity-check')");
        LogTables model(":memory:");
        return schemaOf(database) != schemaOf(model.m_database)
               || database.number("SELECT integrity_check != 'ok' FROM pragma_integrity_check") != 0;
    } catch (const Failure &another) {
        return another.mayBeDamage();
    }
}

void LogTables::takeFrom(const DamagedFile &damaged)
{
    std::map<int64_t, api::SessionInfo> sessions;
    const auto take = [&](int64_t key, const DamagedFile::Record &record) {
        const auto number = [&](size_t place) { return std::get<int64_t>(record[place]); };
        const auto text = [&](size_t place) -> std::string_view {
            return std::get<std::string>(record[place]);
        };
        if (const std::string shape = shapeOf(record); shape.starts_with("ntit") && shape.size() <= 5) {
            m_database.query("INSERT OR IGNORE INTO sessions (key, id, updated, info) VALUES (?, ?, ?, ?)",
                             {key, text(1), number(2), text(3)});
        } else if (shape == "niiitt"
                   && !m_database.number("SELECT 1 FROM events WHERE session = ? AND seq = ?",
                                         {number(1), number(2)})) {
            const api::SessionEvent event{number(2), number(3), std::string(text(4)), parseStored(text(5))};
            if (event.data.is_discarded())
                return;
            addEvent(number(1), event);
            api::SessionInfo &info = sessions[number(1)];
            info.updatedAt = std::max(info.updatedAt, event.time);
            info.title = event.as<api::SessionTitle>().value_or(api::SessionTitle{info.title}).title;
        }
    };
    setDurability(Durability::PowerLoss);
    m_database.transaction([&] {
        damaged.forEachRow(take);
        // Events whose session has lost its row get a new one.
        for (auto &[key, info] : sessions) {
            info.id = api::newId();
            m_database.query("INSERT OR IGNORE INTO sessions (key, id, updated, info) VALUES (?, ?, ?, ?)",
                             {key, info.id, info.updatedAt, dumpJson(toJson(info))});
        }
    });
    m_database.script("PRAGMA wal_checkpoint(TRUNCATE)");
}

void LogTables::addEvent(int64_t session, const api::SessionEvent &event)
{
    m_database.query("INSERT INTO events (session, seq, time, type, data) VALUES (?, ?, ?, ?, ?)",
                     {session, event.seq, event.time, event.type, dumpJson(event.data)});
    if (const std::string text = searchableText(event); !text.empty())
        m_database.query("INSERT INTO search (rowid, text) VALUES (last_insert_rowid(), ?)", {text});
}

void LogTables::upgrade(int64_t version)
{
    if (version == 0)
        m_database.script(firstFormat);
    m_database.script(secondFormat);
    m_database.query("SELECT key FROM sessions", {}, [this](Row row) {
        saveTally(row.number(0));
        return true;
    });
}

void LogTables::saveTally(int64_t session)
{
    m_database.query("UPDATE sessions SET tally = ? WHERE key = ?",
                     {dumpJson(toJson(LogReader(m_database, session).tally())), session});
}

void LogTables::setDurability(Durability durability)
{
    if (m_durability != durability)
        m_database.script(durability == Durability::PowerLoss ? "PRAGMA synchronous = FULL"
                                                              : "PRAGMA synchronous = NORMAL");
    m_durability = durability;
}

int64_t LogTables::keyOf(const std::string &id)
{
    return m_database.number("SELECT key FROM sessions WHERE id = ?", {id});
}

int64_t LogTables::saveInfo(const api::SessionInfo &info)
{
    // RETURNING would make a temporary table for every batch.
    m_database.query("INSERT INTO sessions (id, updated, info) VALUES (?1, ?2, ?3) "
                     "ON CONFLICT (id) DO UPDATE SET updated = ?2, info = ?3",
                     {info.id, info.updatedAt, dumpJson(toJson(info))});
    return keyOf(info.id);
}

void LogTables::write(const SessionStore::Batch &batch)
{
    setDurability(batch.durability);
    m_database.transaction([&] {
        const int64_t session = saveInfo(batch.info);
        for (const api::SessionEvent &event : batch.events)
            addEvent(session, event);
        if (std::ranges::count(batch.events, api::TurnEnd::type, &api::SessionEvent::type))
            saveTally(session);
        if (batch.dropDrafts)
            m_database.query("DELETE FROM drafts WHERE session = ?", {session});
        for (const api::SessionEvent &draft : batch.drafts) {
            m_database.query("INSERT INTO drafts VALUES (?, ?, ?, ?, ?)",
                             {session, draft.seq, draft.time, draft.type, dumpJson(draft.data)});
        }
    });
}

std::optional<api::SessionInfo> LogTables::find(const std::string &id)
{
    std::optional<api::SessionInfo> info;
    m_database.query("SELECT id, info FROM sessions WHERE id = ?", {id}, [&](Row row) {
        info = infoFrom(row);
        return false;
    });
    return info;
}

std::vector<api::SessionInfo> LogTables::list()
{
    std::vector<api::SessionInfo> sessions;
    m_database.query("SELECT id, info FROM sessions ORDER BY updated DESC, key DESC", {}, [&](Row row) {
        sessions.push_back(infoFrom(row));
        return true;
    });
    return sessions;
}

void LogTables::copy(const std::string &from, int64_t through, const api::SessionInfo &to)
{
    setDurability(Durability::PowerLoss);
    m_database.transaction([&] {
        const int64_t source = keyOf(from);
        const LogReader log(m_database, source);
        const api::EventPage end = log.read({.before = std::min(through, INT64_MAX - 1) + 1,
                                             .types = {std::string(api::TurnEnd::type)},
                                             .newestFirst = true,
                                             .withoutData = true,
                                             .maxEvents = 1});
        if (end.events.empty())
            throw Error(Tr::tr("there is no finished turn to fork from"));
        const int64_t target = saveInfo(to);
        const api::EventPage shown =
            log.read({.before = end.events.front().seq + 1, .withoutData = true, .maxBytes = INT_MAX});
        for (const api::SessionEvent &event : shown.events) {
            if (event.type != api::SessionRewound::type)
                m_database.query("INSERT INTO events (session, seq, time, type, data) "
                                 "SELECT ?, seq, time, type, data FROM events WHERE session = ? AND seq = ?",
                                 {target, source, event.seq});
        }
        saveTally(target);
        m_database.query("INSERT INTO search (rowid, text) SELECT copy.key, search.text FROM events AS copy "
                         "CROSS JOIN events AS original ON original.session = ?2 AND original.seq = copy.seq "
                         "CROSS JOIN search ON search.rowid = original.key WHERE copy.session = ?1",
                         {target, source});
    });
}

void LogTables::remove(const std::vector<std::string> &ids)
{
    setDurability(Durability::PowerLoss);
    m_database.transaction([&] {
        for (const std::string &id : ids) {
            const int64_t session = keyOf(id);
            for (const char *sql :
                 {"DELETE FROM search WHERE rowid IN (SELECT key FROM events WHERE session = ?)",
                  "DELETE FROM events WHERE session = ?", "DELETE FROM drafts WHERE session = ?",
                  "DELETE FROM sessions WHERE key = ?"})
                m_database.query(sql, {session});
        }
        // The index keeps deleted words until its parts are merged, and the write-ahead log keeps old pages.
        m_database.script("INSERT INTO search (search) VALUES ('optimize')");
    });
    m_database.script("PRAGMA wal_checkpoint(TRUNCATE)");
}

std::vector<api::SearchHit> LogTables::search(const api::SearchParams &params)
{
    const SearchQuery query(params.query);
    std::vector<api::SearchHit> hits;
    std::map<int64_t, LogReader> logs;
    const auto isHidden = [&](Row row) {
        const LogReader &log = logs.try_emplace(row.number(4), m_database, row.number(4)).first->second;
        return log.rewound().hides(row.number(2), row.text(5));
    };
    const auto consider = [&](Row row) {
        if (const auto excerpt = query.excerptOf(row.text(3)); excerpt && !isHidden(row)) {
            api::SessionInfo session = infoFrom(row);
            if (params.cwd.value_or(session.cwd) == session.cwd && session.id != params.exceptSession
                && !session.parent)
                hits.push_back({std::move(session), row.number(2), *excerpt});
        }
        return std::cmp_less(hits.size(), std::min(params.limit, maxHits));
    };
#define GRAFT_HITS                                                                                          \
    "SELECT id, info, seq, text, session, type FROM search CROSS JOIN events ON events.key = search.rowid " \
    "CROSS JOIN sessions ON sessions.key = session "
    if (!query.indexed().empty())
        m_database.query(GRAFT_HITS "WHERE search MATCH ? ORDER BY search.rowid DESC", {query.indexed()},
                         consider);
    else if (!query.isEmpty())
        m_database.query(GRAFT_HITS "ORDER BY search.rowid DESC", {}, consider);
#undef GRAFT_HITS
    return hits;
}

int64_t LogTables::dataVersion()
{
    return m_database.number("PRAGMA data_version");
}

} // namespace graft::sqlite
