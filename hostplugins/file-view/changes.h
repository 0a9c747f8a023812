#pragma once

#include "kernel/files.h"
#include "kernel/task.h"

#include <QFileSystemWatcher>

namespace graft {

/// Wakes those who wait for files and folders to change. They share one watcher, since a user may have few.
class Changes
{
public:
    /// Notes changes to resolved paths while it lives. A path that does not exist has none.
    class Watch
    {
    public:
        Watch(Changes &changes, const std::vector<Path> &paths);
        ~Watch();
        Q_DISABLE_COPY_MOVE(Watch)

        /// Waits for the first change since it was made, and a little for those that follow it.
        Task<> wait(Stop stop) const;

    private:
        friend Changes;

        Changes &m_changes;
        QStringList m_paths;
        Promise<> m_changed;
    };

private:
    void wake(const QString &path) const;

    /// Made at the first need.
    std::optional<QFileSystemWatcher> m_watcher;
    std::vector<Watch *> m_watches;
};

} // namespace graft
