#pragma once

#include "api/changes.h"
#include "api/messages.h"

// Taking a session's chat, its files or both back to an earlier point.
namespace graft::api {

/// To just before the user's last message at or before a seq.
struct ToMessage
{
    static constexpr std::string_view type = "message";
    int64_t seq = INT64_MAX;
};
/// To just before the turn that starts at a seq.
struct ToTurn
{
    static constexpr std::string_view type = "turn";
    int64_t seq = 0;
};
/// Takes back what some checkpoints did to one file.
struct UndoFile
{
    static constexpr std::string_view type = "file";
    SeqRange range;
    std::string key;
};
/// Takes back a rewind, by the seq of its RewindMark; without one, the latest.
struct UndoRewind
{
    static constexpr std::string_view type = "rewind";
    std::optional<int64_t> seq;
};
using RewindTarget = std::variant<ToMessage, ToTurn, UndoFile, UndoRewind>;

enum class Restoring { Both, Chat, Files };

/// Logged before a rewind takes effect, with what it takes to undo it.
struct RewindMark
{
    static constexpr std::string_view type = "rewind/mark";
    Restoring restoring = Restoring::Both;
    std::vector<SeqRange> hiddenBefore;
};

struct PreviewParams
{
    std::string sessionId;
    RewindTarget target;
};
struct RewindPreview
{
    /// The same target, in a form that later turns and rewinds do not move.
    RewindTarget target;
    /// The most that it can restore.
    Restoring restorable = Restoring::Both;
    /// The message of a ToMessage.
    std::optional<Message> message;
    /// What restoring would do to them. Those with a caveat come first.
    ChangedFiles files;
};
/// Changes nothing, and lets a running turn run.
using PreviewRewind = Method<"rewind/preview", PreviewParams, RewindPreview>;

struct RewindParams
{
    std::string sessionId;
    RewindTarget target;
    Restoring restoring = Restoring::Both;
    /// A doubtful file, or one that has changed since, is restored only if its key is here with the version
    /// that it still has.
    std::map<std::string, std::string> overwrite;
    /// Sent afterwards.
    std::optional<Message> message;
};
struct RewindOutcome
{
    /// Of its RewindMark.
    int64_t seq = 0;
    int restored = 0;
    int left = 0;
    /// Why the first few of those were left as they are, a sentence each.
    std::vector<std::string> reasons;
};
/// Stops a running turn first.
using Rewind = Method<"rewind/apply", RewindParams, RewindOutcome>;

} // namespace graft::api
