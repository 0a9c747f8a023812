#pragma once

#include "host/crashrecord.h"
#include "host/gitlayout.h"
#include "host/subprocess.h"

namespace graft {

/// Undoes changes to git's guarded files in one writable folder. Mounts cannot guard what does not exist yet,
/// and Landlock cannot guard anything inside a writable folder. Nothing is deleted: an offending file is
/// renamed to NAME.ID.refused. Blocks; any thread may use it.
class GitWatch
{
public:
    using Key = std::pair<std::optional<uint64_t>, std::string>;
    /// The guards of the repositories and worktrees that commands made. They are watched and not mounted, so
    /// that commands can remove them again. One watch of a folder hands them on to the next.
    using Made = std::set<Key>;

    /// `hasMounts` says that guarded files which exist are read-only, so that a change to them is the user's.
    /// While it lives, what it knows is also in the folder `records`, for finishAbandoned.
    GitWatch(Path root, bool hasMounts, std::shared_ptr<GitFinder> finder, std::shared_ptr<Made> made,
             const Path &records);

    /// Does the last review of each watch whose host was killed, and warns of what that undid. It leaves what
    /// changed long after the last noteAlive, since commands end with their host.
    static void finishAbandoned(const Path &records);
    static constexpr std::chrono::seconds aliveInterval{20};
    void noteAlive() const { m_record.touch(); }

    /// For a sandbox that is older than this watch: it loses a mount when the user replaces the file.
    void distrustMounts();

    /// Undoes what has changed since the last call, if there was one, and returns what is left to mount.
    GitLayout review(Review scope, const std::vector<Path> &unguarded = {});
    /// What has been undone since the last call.
    std::vector<Path> takeUndone();

private:
    struct File
    {
        bool operator==(const File &) const = default;

        mode_t mode = 0;
        /// Of a link, its target.
        std::string content;
    };
    /// By name in a hooks folder; the empty name is the guarded path itself.
    using Files = std::map<std::string, File>;
    /// A guard that a mount protects has no files.
    using Known = std::map<Key, std::optional<Files>>;

    std::string saved() const;
    void restore(const Json &record);
    static Key keyOf(const GitGuard &guard);
    static Files filesOf(const GitGuard &guard);
    void findMade(const GitLayout &layout);
    void remember(const GitLayout &layout);
    void checkKnown(const GitGuard &guard, const Files &before, Review scope);
    void checkNew(const GitGuard &guard);
    void replace(const Path &path, const std::optional<File> &file);

    Path m_root;
    bool m_hasMounts;
    std::shared_ptr<GitFinder> m_finder;
    std::shared_ptr<Made> m_made;
    std::mutex m_mutex;
    std::optional<Known> m_known;
    std::optional<Path> m_outerFolder;
    std::vector<Path> m_undone;
    /// What changes later than this is the user's work.
    std::optional<time_t> m_commandsEnded;
    CrashRecord m_record;
};

} // namespace graft
