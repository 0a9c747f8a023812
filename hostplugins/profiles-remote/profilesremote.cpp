#include "host/profiles.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <QFileSystemWatcher>

namespace graft {
namespace {

void apply(Context ctx, Launch &launch, Profiles &profiles, Remote &remote)
{
    ctx.make<Descriptor>(profiles.hold(launch.profile));

    const Condition changed;
    auto &watcher =
        ctx.make<QFileSystemWatcher>(QStringList{qs(launch.profileFolder().parent_path().native())});
    ctx.connect(&watcher, &QFileSystemWatcher::directoryChanged, [changed] { changed.notifyAll(); });
    remote.serveValue<api::WatchProfiles>(ctx, changed, [&profiles] { return profiles.list(); });

    const auto offer = [&]<class M>(M, Task<> (Profiles::*change)(typename M::Params)) {
        remote.handle<M>(ctx, [&profiles, change, changed](typename M::Params params, Stop) -> Task<> {
            co_await (profiles.*change)(std::move(params));
            changed.notifyAll();
        });
    };
    offer(api::CreateProfile(), &Profiles::create);
    offer(api::CopyProfile(), &Profiles::copy);
    offer(api::RenameProfile(), &Profiles::rename);
    offer(api::RemoveProfile(), &Profiles::remove);
    offer(api::UseProfile(), &Profiles::use);
}

GRAFT_PLUGIN("profiles-remote", apply)

} // namespace
} // namespace graft
