#include "sourcewatch.h"

#include "host/paths.h"

namespace graft {
namespace {

// Editors and bundlers save in several steps.
constexpr Milliseconds savingTime(100);
constexpr size_t maxWatchedPerSource = 2000;

// Nearest first, so that a large folder of data does not use up the limit.
std::map<Path, std::array<int64_t, 3>> stampsOf(const SourceWatch::Source &source, std::set<Path> &watched)
{
    std::map<Path, std::array<int64_t, 3>> stamps;
    std::vector paths{source.root};
    for (size_t index = 0; index < std::min(paths.size(), maxWatchedPerSource); ++index) {
        const Path path = paths[index];
        const auto status = statusOf(path);
        const std::string name = path.filename();
        if (!status
            || (index > 0 && (name.starts_with('.') || name.ends_with('~') || name == "node_modules")))
            continue;
        if (S_ISDIR(status->st_mode))
            std::ranges::move(entriesIn(path), std::back_inserter(paths));
        else if (S_ISREG(status->st_mode) && (!source.isCodeOnly || name.ends_with("js")))
            stamps[path] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
        else
            continue;
        watched.insert(path);
    }
    return stamps;
}

} // namespace

SourceWatch::SourceWatch(Context ctx, std::function<Wanted()> wanted,
                         std::function<void(const std::vector<std::string> &)> review)
    : m_ctx(std::move(ctx))
    , m_wanted(std::move(wanted))
    , m_review(std::move(review))
{
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(savingTime);
    m_ctx.connect(&m_quiet, &QTimer::timeout, [this] { refresh(); });
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
        m_ctx.connect(&m_watcher, signal, [this] { m_quiet.start(); });
}

void SourceWatch::refresh()
{
    m_isDue = true;
    if (!std::exchange(m_isScanning, true))
        m_ctx.spawn("watching scripts", std::bind_front(&SourceWatch::scan, this));
}

Task<> SourceWatch::scan(Stop stop)
{
    const auto done = qScopeGuard([this] { m_isScanning = false; });
    while (std::exchange(m_isDue, false)) {
        Wanted wanted = m_wanted();
        std::map<std::string, Stamps> stamps;
        co_await offThread([&] {
            for (const auto &[package, source] : wanted.sources)
                stamps[package] = stampsOf(source, wanted.folders);
        });
        throwIfStopped(stop);

        for (const QString &path : m_watcher.files() + m_watcher.directories()) {
            if (wanted.folders.erase(path.toStdString()) == 0)
                m_watcher.removePath(path);
        }
        // What was not yet watched may have changed since it was read.
        for (const Path &path : wanted.folders)
            m_isDue |= statusOf(path) && m_watcher.addPath(qs(path.native()));

        std::vector<std::string> changed;
        for (const auto &[package, now] : stamps) {
            if (const auto before = m_stamps.find(package); before != m_stamps.end() && before->second != now)
                changed.push_back(package);
        }
        m_stamps = std::move(stamps);
        m_review(changed);
    }
}

} // namespace graft
