#pragma once

#include "host/bridge.h"
#include "host/packages.h"
#include "kernel/registry.h"
#include "packagefile.h"
#include "store.h"

namespace graft {

/// One install or update: it stages, builds, tries, asks and commits. What it leaves is the store's garbage.
class Installation
{
public:
    /// `ctx` must hold Launch, and what buildPackage needs. The package stays in `arrivals`, outside the
    /// profile, until it is known to suit this machine.
    Installation(Context ctx, const PackageStore &arrivals, const PackageStore &store,
                 const Registry<PackageSource> &sources, api::InstallRequest request,
                 InstallListener listener);

    /// The last step, which is left for the caller to announce.
    Task<api::InstallProgress> run(Stop stop);

private:
    /// False if an update finds nothing new.
    Task<bool> prepare(Stop stop);
    Task<> prepareParts(ForeignPackage package, Stop stop);
    Task<> prepareScripts(Stop stop);
    Task<> fetch(Stop stop);
    Task<> moveToProfile(Stop stop);
    Task<> tryOut(std::string buildFault, Stop stop);
    void review();
    Task<> commit(Stop stop);
    /// The package's folder, with links resolved.
    Path root() const;

    Context m_ctx;
    const PackageStore &m_arrivals;
    const PackageStore &m_store;
    const Registry<PackageSource> &m_sources;
    api::InstallRequest m_request;
    InstallListener m_listener;
    std::optional<StoredVersion> m_installed;
    StoredVersion m_staged;
    Descriptor m_hold;
    PackageFile m_file;
};

} // namespace graft
