#include "ledger.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <zstd.h>

namespace graft::checkpoints {
namespace {

constexpr int formatVersion = 1;
constexpr size_t maxCopyBytes = size_t(1) << 30;

// Ids are never used again, so a state that a client was shown cannot come to mean another.
constexpr const char *schema = R"(
CREATE TABLE copies (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, packed TEXT NOT NULL);
CREATE TABLE known (path TEXT PRIMARY KEY, mode, content, signature, inode) WITHOUT ROWID;
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session, turn, time, rewind, title, seq, open, watched, gap);
CREATE INDEX records_by_session ON records (session, seq);
CREATE TABLE changes (
    record INTEGER, path TEXT, old_mode, old_content, new_mode, new_content, doubtful,
    PRIMARY KEY (record, path)) WITHOUT ROWID;
PRAGMA user_version = 1;
)";

std::string hashOf(std::string_view content)
{
    return QCryptographicHash::hash(QByteArrayView(content.data(), qsizetype(content.size())),
                                    QCryptographicHash::Blake2b_160)
        .toStdString();
}

Known knownFrom(sqlite::Row row)
{
    return {{row.number(1), row.number(2)}, row.number(3), row.number(4)};
}

std::string formatOf(sqlite::Database &database)
{
    std::string format = std::to_string(database.number("PRAGMA user_version"));
    database.query("SELECT sql FROM sqlite_schema ORDER BY name", {}, [&](sqlite::Row row) {
        format += row.text(0);
        return true;
    });
    return format;
}

} // namespace

Ledger::Ledger(const Path &file)
    : m_database(file)
{
    const int64_t version = m_database.number("PRAGMA user_version");
    if (version > formatVersion)
        throw Error(Tr::tr("%1 was written by a newer Graft (format %2); update Graft to open it"), file,
                    version);
    if (version == 0) {
        // Syncing would hold up the first turn. A power cut before the first sync leaves an empty file or a
        // damaged one, and either is begun again.
        m_database.script("PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL");
        transaction([this] {
            m_database.script(schema);
            // Beyond the ids of any ledger that this one replaces, which turns and clients may still hold.
            m_database.query("INSERT INTO sqlite_sequence VALUES ('copies', ?1), ('records', ?1)",
                             {int64_t(QDateTime::currentMSecsSinceEpoch()) * 1000});
        });
    }
    m_database.script("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; "
                      "PRAGMA journal_size_limit = 4194304");
}

bool Ledger::isSound(const Path &file)
{
    try {
        sqlite::Database database(file);
        Ledger model(":memory:");
        return formatOf(database) == formatOf(model.m_database)
               && database.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check");
    } catch (const sqlite::Failure &failure) {
        return !failure.mayBeDamage();
    }
}

void Ledger::durably(const std::function<void()> &body)
{
    // A commit syncs only the write-ahead log, which SQLite discards if a power cut leaves a new file empty.
    m_database.script("PRAGMA wal_checkpoint; PRAGMA synchronous = FULL");
    transaction(body);
    m_database.script("PRAGMA synchronous = NORMAL");
}

int64_t Ledger::keep(std::string_view content)
{
    const std::string hash = hashOf(content);
    if (const int64_t id = m_database.number("SELECT id FROM copies WHERE hash = ?", {hash}))
        return id;
    std::string packed(ZSTD_compressBound(content.size()), '\0');
    const size_t size = ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1);
    if (ZSTD_isError(size))
        throw Error("%1", ZSTD_getErrorName(size));
    m_database.query("INSERT INTO copies (hash, packed) VALUES (?, ?)",
                     {hash, std::string_view(packed).substr(0, size)});
    return m_database.number("SELECT last_insert_rowid()");
}

std::string Ledger::load(const State &state)
{
    std::string content;
    bool isWhole = !state.isFile();
    m_database.query("SELECT hash, packed FROM copies WHERE id = ?", {state.content}, [&](sqlite::Row row) {
        const std::string_view packed = row.text(1);
        if (const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size()); size <= maxCopyBytes) {
            content.resize(size);
            ZSTD_decompress(content.data(), size, packed.data(), packed.size());
            isWhole = hashOf(content) == row.text(0);
        }
        return false;
    });
    if (!isWhole)
        throw Error(Tr::tr("the saved copy is damaged"));
    return content;
}

std::unordered_map<std::string, Known> Ledger::allKnown()
{
    std::unordered_map<std::string, Known> all;
    m_database.query("SELECT * FROM known", {}, [&](sqlite::Row row) {
        all.emplace(row.text(0), knownFrom(row));
        return true;
    });
    return all;
}

Known Ledger::known(const std::string &path)
{
    Known found;
    m_database.query("SELECT * FROM known WHERE path = ?", {path}, [&](sqlite::Row row) {
        found = knownFrom(row);
        return false;
    });
    return found;
}

void Ledger::remember(const std::string &path, const Known &known)
{
    if (known.state.mode == 0)
        m_database.query("DELETE FROM known WHERE path = ?", {path});
    else
        m_database.query("REPLACE INTO known VALUES (?, ?, ?, ?, ?)",
                         {path, known.state.mode, known.state.content, known.signature, known.inode});
}

void Ledger::save(Record &record)
{
    const api::Checkpoint &point = record.checkpoint;
    m_database.query("REPLACE INTO records VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     {record.id, record.sessionId, point.seq, point.time, int64_t(point.isRewind),
                      point.title, record.seq, int64_t(record.isOpen), record.watchedSince,
                      int64_t(record.gap)});
    record.id = m_database.number("SELECT last_insert_rowid()");
}

bool Ledger::has(const Record &record)
{
    return m_database.number("SELECT 1 FROM records WHERE id = ?", {record.id});
}

void Ledger::close(Record record)
{
    record.isOpen = false;
    if (record.gap == Gap::None && !m_database.number("SELECT 1 FROM changes WHERE record = ?", {record.id}))
        m_database.query("DELETE FROM records WHERE id = ?", {record.id});
    else
        save(record);
}

std::vector<Record> Ledger::records(const char *sql, std::initializer_list<sqlite::Value> values)
{
    std::vector<Record> found;
    m_database.query(sql, values, [&](sqlite::Row row) {
        found.push_back(
            {.id = row.number(0),
             .sessionId = std::string(row.text(1)),
             .checkpoint = {row.number(2), row.number(3), row.number(4) != 0, std::string(row.text(5))},
             .seq = row.number(6),
             .isOpen = row.number(7) != 0,
             .watchedSince = row.number(8),
             .gap = Gap(row.number(9))});
        return true;
    });
    return found;
}

std::vector<Record> Ledger::openRecords()
{
    return records("SELECT * FROM records WHERE open", {});
}

std::vector<Record> Ledger::recordsOf(const std::string &sessionId, api::SeqRange range)
{
    return records("SELECT * FROM records WHERE session = ? AND seq >= ? AND turn <= ? ORDER BY id",
                   {sessionId, range.first, range.last});
}

void Ledger::credit(int64_t record, const std::string &path, const Change &change)
{
    const auto &[before, after, isDoubtful] = change;
    m_database.query(
        "INSERT INTO changes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET "
        "doubtful = doubtful OR ?7 OR new_mode != ?3 OR new_content != ?4, "
        "new_mode = ?5, new_content = ?6",
        {record, path, before.mode, before.content, after.mode, after.content, int64_t(isDoubtful)});
    m_database.query("DELETE FROM changes WHERE record = ? AND path = ? AND old_mode = new_mode AND "
                     "old_content = new_content",
                     {record, path});
}

void Ledger::discredit(int64_t record, const std::string &path)
{
    m_database.query("DELETE FROM changes WHERE record = ? AND path = ?", {record, path});
}

Changes Ledger::changesOf(const std::string &sessionId, api::SeqRange range)
{
    Changes sum;
    for (const Record &record : recordsOf(sessionId, range)) {
        m_database.query("SELECT * FROM changes WHERE record = ?", {record.id}, [&](sqlite::Row row) {
            const Change next{
                {row.number(2), row.number(3)}, {row.number(4), row.number(5)}, row.number(6) != 0};
            if (const auto [entry, isFirst] = sum.emplace(row.text(1), next); !isFirst) {
                Change &change = entry->second;
                change.isDoubtful |= next.isDoubtful || change.after != next.before;
                change.after = next.after;
                // Back at the start, nothing of anyone's is left in it.
                change.isDoubtful &= change.after != change.before;
            }
            return true;
        });
    }
    return sum;
}

int64_t Ledger::bytes()
{
    return m_database.number("PRAGMA page_count") * m_database.number("PRAGMA page_size");
}

void Ledger::trim(int64_t since, int64_t maxBytes)
{
    expire(since, maxBytes, m_database.number("SELECT max(record) FROM changes"));
}

void Ledger::shelve(int64_t since, int64_t maxBytes)
{
    m_database.query("DELETE FROM known");
    expire(since, maxBytes, 0);
    collect();
}

void Ledger::expire(int64_t since, int64_t maxBytes, int64_t spared)
{
    if (bytes() > maxBytes)
        collect();
    std::vector<Record> kept =
        records("SELECT * FROM records WHERE NOT open AND gap != ? AND id != ? ORDER BY id",
                {int64_t(Gap::Expired), spared});
    // Collecting reads every row, so records go a quarter at a time.
    for (auto next = kept.begin(); next != kept.end();) {
        const auto fresh =
            std::find_if(next, kept.end(), [&](const Record &one) { return one.checkpoint.time >= since; });
        const auto end = fresh == next && bytes() > maxBytes ? next + (kept.end() - next + 3) / 4 : fresh;
        if (end == next)
            return;
        transaction([&] {
            for (; next != end; ++next) {
                next->gap = Gap::Expired;
                save(*next);
                m_database.query("DELETE FROM changes WHERE record = ?", {next->id});
            }
        });
        collect();
    }
}

void Ledger::forget(const std::string &sessionId)
{
    transaction([&] {
        m_database.query("DELETE FROM changes WHERE record IN (SELECT id FROM records WHERE session = ?)",
                         {sessionId});
        m_database.query("DELETE FROM records WHERE session = ?", {sessionId});
        m_database.query("DELETE FROM known WHERE NOT EXISTS (SELECT 1 FROM records)");
    });
    collect();
}

void Ledger::collect()
{
    m_database.script("DELETE FROM copies WHERE id NOT IN (SELECT content FROM known UNION ALL "
                      "SELECT old_content FROM changes UNION ALL SELECT new_content FROM changes); "
                      "PRAGMA wal_checkpoint(TRUNCATE)");
}

} // namespace graft::checkpoints
