#include "changes.h"

namespace graft {

constexpr Milliseconds settlingTime(150);

Changes::Watch::Watch(Changes &changes, const std::vector<Path> &paths)
    : m_changes(changes)
{
    if (!changes.m_watcher) {
        QFileSystemWatcher *watcher = &changes.m_watcher.emplace();
        const auto wake = [&changes](const QString &path) { changes.wake(path); };
        QObject::connect(watcher, &QFileSystemWatcher::fileChanged, watcher, wake);
        QObject::connect(watcher, &QFileSystemWatcher::directoryChanged, watcher, wake);
    }
    for (const Path &path : paths)
        m_paths << qs(path.native());
    changes.m_watcher->addPaths(m_paths);
    changes.m_watches.push_back(this);
}

Changes::Watch::~Watch()
{
    std::erase(m_changes.m_watches, this);
    for (const QString &path : std::as_const(m_paths)) {
        if (std::ranges::none_of(m_changes.m_watches,
                                 [&](Watch *one) { return one->m_paths.contains(path); }))
            m_changes.m_watcher->removePath(path);
    }
}

Task<> Changes::Watch::wait(Stop stop) const
{
    co_await m_changed.wait(stop);
    co_await sleep(settlingTime, stop);
}

void Changes::wake(const QString &path) const
{
    for (const Watch *watch : m_watches) {
        if (watch->m_paths.contains(path))
            watch->m_changed.resolve();
    }
}

} // namespace graft
