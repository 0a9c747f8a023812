#pragma once

#include "kernel/context.h"
#include "kernel/files.h"

#include <QFileSystemWatcher>
#include <set>

namespace graft {

/// Notices when the files of scripts change, with one inotify instance for all of them.
class SourceWatch
{
public:
    struct Source
    {
        Path root;
        /// Other files are left out for a script that may write beside its code.
        bool isCodeOnly = false;
    };
    struct Wanted
    {
        /// By package.
        std::map<std::string, Source> sources;
        std::set<Path> folders;
    };

    /// After any change, `review` gets the packages whose sources differ from before.
    SourceWatch(Context ctx, std::function<Wanted()> wanted,
                std::function<void(const std::vector<std::string> &)> review);

    /// Call this when what is wanted may have changed.
    void refresh();

private:
    using Stamps = std::map<Path, std::array<int64_t, 3>>;

    Task<> scan(Stop stop);

    Context m_ctx;
    std::function<Wanted()> m_wanted;
    std::function<void(const std::vector<std::string> &)> m_review;
    std::map<std::string, Stamps> m_stamps;
    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
    bool m_isScanning = false;
    bool m_isDue = false;
};

} // namespace graft
