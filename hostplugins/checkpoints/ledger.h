#pragma once

#include "api/changes.h"
#include "disk.h"
#include "host/database.h"

#include <unordered_map>

namespace graft::checkpoints {

/// What is at a path. Equal states have equal content.
struct State
{
    auto operator<=>(const State &) const = default;

    bool isCovered() const { return content >= 0; }
    /// A regular file or a link, as opposed to a folder or nothing.
    bool isFile() const { return content != 0; }

    /// Zero if nothing is there.
    int64_t mode = 0;
    /// The id of its copy. Negative for a file of which none was kept.
    int64_t content = 0;
};

/// A path as it was last seen.
struct Known
{
    State state;
    /// Zero if it was too fresh to tell a further change by.
    int64_t signature = 0;
    int64_t inode = 0;
};

struct Change
{
    State before;
    State after;
    bool isDoubtful = false;
};
using Changes = std::map<std::string, Change>;

/// Stored as a number.
enum class Gap { None, NotAProject, TooManyFiles, Interrupted, Failed, Expired };

/// A turn, the part of one that follows a message, or a rewind.
struct Record
{
    int64_t id = 0;
    std::string sessionId;
    api::Checkpoint checkpoint;
    /// Of the message that it follows, or else the checkpoint's.
    int64_t seq = 0;
    bool isOpen = false;
    /// When the whole workspace was last seen before its commands ran; zero if it is not watched as a whole.
    Moment watchedSince = 0;
    Gap gap = Gap::None;
};

/// One workspace's database: copies of files by their hash, each path as last seen, and each record's
/// changes. Whoever uses it holds the workspace's lock. Everything blocks, and throws on failure.
class Ledger
{
public:
    explicit Ledger(const Path &file);

    /// Reads all of the file.
    static bool isSound(const Path &file);
    bool hasMoved() const { return m_database.hasMoved(); }

    void transaction(const std::function<void()> &body) { m_database.transaction(body); }
    /// One that survives a loss of power, with all before it.
    void durably(const std::function<void()> &body);

    int64_t keep(std::string_view content);
    /// Empty for a folder or nothing.
    std::string load(const State &state);

    std::unordered_map<std::string, Known> allKnown();
    Known known(const std::string &path);
    /// A state of nothing forgets the path.
    void remember(const std::string &path, const Known &known);

    /// Adds it, and gives it an id, unless it has one.
    void save(Record &record);
    bool has(const Record &record);
    /// A turn that has nothing to tell is dropped.
    void close(Record record);
    std::vector<Record> openRecords();
    /// Oldest first.
    std::vector<Record> recordsOf(const std::string &sessionId, api::SeqRange range);

    /// Adds to the record's change of that path, which becomes doubtful if this does not follow on from it.
    void credit(int64_t record, const std::string &path, const Change &change);
    void discredit(int64_t record, const std::string &path);
    /// The sum of some records' changes, which may leave a path as it was.
    Changes changesOf(const std::string &sessionId, api::SeqRange range);

    int64_t bytes();
    /// Lets go of records from before `since`, and of the oldest while it is too large, but never of the
    /// newest.
    void trim(int64_t since, int64_t maxBytes);
    /// Lets go of the copies that only speed up the next turn, and then of records as trim does, the newest
    /// too.
    void shelve(int64_t since, int64_t maxBytes);
    void forget(const std::string &sessionId);

private:
    std::vector<Record> records(const char *sql, std::initializer_list<sqlite::Value> values);
    void expire(int64_t since, int64_t maxBytes, int64_t spared);
    void collect();

    sqlite::Database m_database;
};

} // namespace graft::checkpoints
