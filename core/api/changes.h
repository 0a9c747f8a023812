#pragma once

#include "api/rewind.h"
#include "api/tools.h"

// What a session's turns did to files.
namespace graft::api {

enum class ChangeKind { Modified, Created, Deleted };

/// What a person should know of a change besides its lines.
enum class Caveat {
    None,
    /// No copy of one side was kept, so it has no diff and is never restored.
    Uncovered,
    /// It may be someone else's change, or include one.
    Doubtful,
    /// The file has since been put back as it was.
    Undone,
    /// In a preview: the file is no longer as the session left it.
    ChangedSince,
};

struct ChangedFile
{
    bool operator==(const ChangedFile &) const = default;

    /// Names it to the host, whatever bytes its path has.
    std::string key;
    /// Relative to the workspace if inside it.
    std::string path;
    ChangeKind kind = ChangeKind::Modified;
    int added = 0;
    int removed = 0;
    Caveat caveat = Caveat::None;
    /// In a preview: stands for the file as it is now.
    std::optional<std::string> version;
};

std::string keyOf(const std::string &path);
std::string pathOf(const std::string &key);

inline constexpr size_t maxListedChanges = 5000;

struct ChangedFiles
{
    bool operator==(const ChangedFiles &) const = default;

    /// At most maxListedChanges.
    std::vector<ChangedFile> listed;
    int count = 0;
    /// Why changes may be missing, a sentence each.
    std::vector<std::string> gaps;
};

/// Both sides of one change.
struct ChangeDetail
{
    FileDiff diff;
    /// What the lines do not show, such as a new mode, a sentence each.
    std::vector<std::string> notes;
};

/// A turn that changed files, or a rewind.
struct Checkpoint
{
    bool operator==(const Checkpoint &) const = default;

    /// Of its turn/start or its RewindMark.
    int64_t seq = 0;
    int64_t time = 0;
    bool isRewind = false;
    /// The start of a turn's prompt, or the file of a rewind that was about one.
    std::string title;
};

inline constexpr SeqRange wholeSession{0, INT64_MAX};

struct ChangesParams
{
    std::string sessionId;
    /// The checkpoints whose changes are added up; without it, the latest turn.
    std::optional<SeqRange> range;
};
struct ChangesReport
{
    bool operator==(const ChangesReport &) const = default;

    /// All of the session's, newest first.
    std::vector<Checkpoint> checkpoints;
    SeqRange range;
    ChangedFiles files;
};
/// Now, and whenever it differs. While someone watches, a running turn is looked at after its calls.
using WatchChanges = Stream<"changes/watch", ChangesParams, ChangesReport>;

struct ChangeParams
{
    std::string sessionId;
    SeqRange range;
    std::string key;
};
using DescribeChange = Method<"changes/describe", ChangeParams, ChangeDetail>;

} // namespace graft::api
