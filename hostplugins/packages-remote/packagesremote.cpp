#include "api/messages.h"
#include "host/packages.h"
#include "kernel/plugin.h"
#include "loader/loader.h"
#include "remote/remote.h"

namespace graft {
namespace {

class PackagesRemote
{
public:
    PackagesRemote(Packages &packages, Loader &loader)
        : m_packages(packages)
        , m_loader(loader)
    {}

    void noteChange()
    {
        ++m_changes;
        m_changed.notifyAll();
    }

    Task<> watch(Nothing, Sink<api::PackageList> send, Stop stop)
    {
        for (Json sent;;) {
            const int seen = m_changes;
            api::PackageList list = co_await m_packages.list();
            for (api::PackageInfo &package : list.packages)
                noteFailures(package);
            if (std::exchange(sent, toJson(list)) != toJson(list))
                co_await send(list);
            if (seen == m_changes)
                co_await m_changed.wait(stop);
        }
    }

    Task<> install(api::InstallRequest request, Sink<api::InstallProgress> send, Stop stop)
    {
        co_await m_packages.install(std::move(request), std::bind_front(&PackagesRemote::relay, this, send),
                                    stop);
    }

    void accept(const api::InstallTicket &ticket) const
    {
        const auto waiting = m_waiting.find(ticket.ticket);
        if (waiting == m_waiting.end())
            throw Error(Tr::tr("this install is no longer waiting; start it again"));
        waiting->second.resolve();
    }

private:
    void noteFailures(api::PackageInfo &package) const
    {
        if (!package.review.foreign)
            return;
        for (const api::PackagePart &part : package.review.foreign->parts) {
            if (const FiberPtr fiber = m_loader.fiberOf(part.row); fiber && fiber->error())
                package.failedParts[part.row] = messageOf(fiber->error());
        }
    }

    Task<> relay(Sink<api::InstallProgress> send, api::InstallProgress progress, Stop stop)
    {
        if (progress.step != api::InstallStep::Asking)
            co_return co_await send(progress);
        progress.ticket = api::newId();
        const Promise<> accepted = m_waiting[progress.ticket];
        const auto forget = qScopeGuard([&] { m_waiting.erase(progress.ticket); });
        co_await send(progress);
        co_await accepted.wait(stop);
    }

    Packages &m_packages;
    Loader &m_loader;
    std::map<std::string, Promise<>> m_waiting;
    int m_changes = 0;
    Condition m_changed;
};

void apply(Context ctx, Packages &packages, Loader &loader, Remote &remote)
{
    auto &half = ctx.make<PackagesRemote>(packages, loader);
    ctx.on<LoaderChange>([&half] { half.noteChange(); });
    ctx.on<FiberStatus>([&half](Fiber *fiber, FiberState before) {
        if (before == FiberState::Failed || fiber->state() == FiberState::Failed)
            half.noteChange();
    });
    remote.serve<api::WatchPackages>(ctx, std::bind_front(&PackagesRemote::watch, &half));
    remote.serve<api::InstallPackage>(ctx, std::bind_front(&PackagesRemote::install, &half));
    remote.handle<api::AcceptInstall>(ctx, std::bind_front(&PackagesRemote::accept, &half));
    remote.handle<api::RemovePackage>(ctx, [&](const api::PackageRef &package, Stop stop) {
        return packages.remove(package.name, std::move(stop));
    });
    remote.handle<api::RollBackPackage>(ctx, [&](const api::PackageRef &package, Stop stop) {
        return packages.rollBack(package.name, std::move(stop));
    });
    remote.handle<api::EnablePackage>(ctx, [&](const api::PackageSwitch &change, Stop stop) {
        return packages.setEnabled(change.name, change.isEnabled, std::move(stop));
    });
}

GRAFT_PLUGIN("packages-remote", apply)

} // namespace
} // namespace graft
