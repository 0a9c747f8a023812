#include "bridge/options.h"
#include "fetching.h"
#include "host/packagetools.h"
#include "host/sandbox.h"
#include "host/scripts.h"
#include "installation.h"
#include "kernel/plugin.h"
#include "loader/accepted.h"
#include "loader/loader.h"
#include "patchreview.h"

namespace graft {
namespace {

class ProfilePackages final : public Packages
{
public:
    explicit ProfilePackages(Context ctx)
        : m_ctx(std::move(ctx))
        , m_arrivals(m_ctx.get<Launch>().home)
        , m_store(m_ctx.get<Launch>().profileFolder())
    {}

    Effect addSource(const Context &ctx, std::string kind, PackageSource source) override
    {
        return m_sources.add(ctx, std::move(kind), std::move(source));
    }

    Task<std::string> fetch(PackageFetch fetch, Stop stop) override
    {
        const Work work(m_ctx, "fetching", stop);
        const auto kind = recogniseSource(m_sources, fetch.source);
        const Work fetching(kind->owner, "fetching", work.stop());
        const auto job = std::bind_front(kind->value.fetch, fetch);
        const auto folder = [&] { return fetch.folder.parent_path(); };
        co_await withinLimits(folder, job, fetching.stop());
        co_return auto(fetch.source);
    }

    Task<api::PackageList> list() override
    {
        co_return co_await offThread([this] { return m_store.list(); });
    }

    Task<> install(api::InstallRequest request, InstallListener listener, Stop stop) override
    {
        const Work work(m_ctx, "installing a package", stop);
        api::InstallProgress outcome;
        std::exception_ptr failure;
        try {
            Installation installation(m_ctx, m_arrivals, m_store, m_sources, std::move(request), listener);
            outcome = co_await installation.run(work.stop());
        } catch (...) {
            failure = std::current_exception();
        }
        co_await m_arrivals.collect();
        co_await m_store.collect();
        if (failure)
            std::rethrow_exception(failure);
        // Before the reload, which may restart the listener's own plugin.
        const auto reload = qScopeGuard([this] { m_ctx.get<Loader>().reload(); });
        co_await listener(outcome, work.stop());
    }

    Task<> rollBack(std::string name, Stop stop) override
    {
        const Work work(m_ctx, "rolling a package back", stop);
        const Descriptor lock = co_await lockFor(name, work.stop());
        const auto current = m_store.current(name);
        const auto previous = current ? m_store.previousOf(*current) : std::nullopt;
        if (!previous)
            throw Error(Tr::tr("%1 has no earlier version to go back to"), name);
        // Another package may have taken one of its ids since.
        const Path folder = canonical(previous->files());
        reviewPatch(m_ctx.get<Launch>(), name, folder,
                    previous->record.review.foreign ? previous->folder / partsPatchName
                                                    : PackageFile::read(folder).dsh.bundle.patch);
        co_await m_store.commit(*previous);
        m_ctx.get<Loader>().reload();
    }

    Task<> remove(std::string name, Stop stop) override
    {
        const Work work(m_ctx, "removing a package", stop);
        {
            const Descriptor lock = co_await lockFor(name, work.stop());
            const auto version = m_store.current(name);
            co_await m_store.unlist(name);
            co_await reloadAndWait(work.stop());
            co_await m_ctx.get<Scripts>().forget(name, {});
            co_await offThread(
                [data = PackagePlace{name}.data(m_ctx.get<Launch>().profileFolder())] { removeTree(data); });
            if (version && version->record.review.foreign)
                co_await forgetOptions(name, version->record.review.foreign->options);
        }
        co_await m_store.collect();
    }

    Task<> setEnabled(std::string name, bool isEnabled, Stop stop) override
    {
        const Work work(m_ctx, "switching a package", stop);
        const Descriptor lock =
            co_await (m_store.hasPart(name) ? m_store.lock(work.stop()) : lockFor(name, work.stop()));
        co_await m_store.setEnabled(name, isEnabled);
        m_ctx.get<Loader>().reload();
    }

private:
    Task<Descriptor> lockFor(std::string name, Stop stop) const
    {
        Descriptor lock = co_await m_store.lock(std::move(stop));
        if (!m_store.has(name))
            throw Error(Tr::tr("there is no package named %1 in this profile"), name);
        co_return std::move(lock);
    }

    // Or the next package of this name would be given the secrets.
    Task<> forgetOptions(std::string name, std::vector<api::PackageOption> options) const
    {
        for (const api::PackageOption &option : options)
            co_await saveOption(m_ctx, name, options, option.key, {}, {});
    }

    Task<> reloadAndWait(Stop stop) const
    {
        m_ctx.get<Loader>().reload();
        try {
            co_await m_ctx.get<Loader>().ready(std::move(stop));
        } catch (const Cancelled &) {
            // The change is made, so what follows from it is still to be done.
        }
    }

    Context m_ctx;
    PackageStore m_arrivals;
    PackageStore m_store;
    Registry<PackageSource> m_sources{"source of packages"};
};

void apply(Context ctx, Launch &, Loader &, Subprocess &, Sandbox &, SandboxPolicy &, Scripts &, Settings &)
{
    ctx.provide<Packages>(ctx.make<ProfilePackages>(ctx));
}

GRAFT_PLUGIN("packages", apply)

} // namespace
} // namespace graft
