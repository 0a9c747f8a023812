#include "host/paths.h"
#include "host/trust.h"
#include "host/workspace.h"
#include "remote/remote.h"
#include "repository.h"

#include <QFileSystemWatcher>

// Follows HEAD and the index. Git replaces both by renaming, which shows as a change of their folder.
namespace graft::git {
namespace {

constexpr Milliseconds settlingTime(100);

Task<api::GitHead> headOf(const Repository *repository, Stop stop)
{
    const std::string branch(trimmed(co_await repository->read({"branch", "--show-current"}, stop)));
    const std::string commit = co_await repository->headCommit(stop);
    co_return api::GitHead{true, branch.empty() ? std::nullopt : std::optional(branch), commit};
}

Task<> watch(Context ctx, api::GitParams params, Sink<api::GitHead> send, Stop stop)
{
    Promise<> changed;
    QFileSystemWatcher watcher;
    QObject::connect(&watcher, &QFileSystemWatcher::directoryChanged, [&] { changed.resolve(); });
    const Effect listening = ctx.on<TrustChange>([&](const Path &) { changed.resolve(); });
    const auto stopListening = qScopeGuard([&] { listening.dispose(); });
    const auto watchOnly = [&](const QStringList &folders) {
        if (!watcher.directories().empty())
            watcher.removePaths(watcher.directories());
        watcher.addPaths(folders);
    };

    for (std::optional<api::GitHead> sent;; changed = {}) {
        api::GitHead head;
        // Until git can read a repository here, one may be in the making.
        const Path root = co_await offThread([&] { return projectRootOf(resolveWorkspace(params.cwd)); });
        watchOnly({qs(root.native()), qs((root / ".git").native())});
        try {
            if (const auto repository = co_await Repository::find(ctx, params.cwd, stop)) {
                const Path &folder = repository->gitFolder;
                watchOnly({qs(folder.native()), qs((folder / "reftable").native())});
                head = co_await headOf(&*repository, stop);
            }
        } catch (const Error &) {
            // Reading the status gives the reason.
            head = {};
        }
        if (head.isRepository || sent != head)
            co_await send(sent.emplace(head));
        co_await changed.wait(stop);
        co_await sleep(settlingTime, stop);
    }
}

} // namespace

void serveWatch(const Context &ctx, Remote &remote)
{
    remote.serve<api::WatchGit>(ctx, std::bind_front(watch, ctx));
}

} // namespace graft::git
