#pragma once

#include "api/packages.h"
#include "kernel/context.h"
#include "kernel/files.h"

namespace graft {

struct PackageFetch
{
    /// As PackageSource::recognise returned it.
    std::string source;
    /// Where the package's files go. It does not exist yet.
    Path folder;
    /// An empty folder on the same disk, which is removed afterwards.
    Path scratch;
    /// Nothing that a source has kept from earlier will do.
    bool isUpdate = false;
};

/// A kind of place that packages come from. What it fetches is checked afterwards, and none of it may run.
struct PackageSource
{
    /// Sources are asked in this order.
    int order = 0;
    /// Nothing if the text is not of this kind. Otherwise the source in a form that works from any folder.
    std::function<std::optional<std::string>(const std::string &written)> recognise;
    std::function<Task<>(PackageFetch, Stop)> fetch;
};

/// Hears each step of an install. At InstallStep::Asking, returning accepts the review and throwing refuses.
using InstallListener = std::function<Task<>(api::InstallProgress, Stop)>;

/// The packages of the launch's profile. Every change is atomic, and safe beside other processes: a failure,
/// a stop or a kill leaves the profile as it was. Only install runs any of a package's code. LoaderChange
/// follows each change.
class Packages
{
public:
    static constexpr std::string_view serviceName = "packages";
    virtual ~Packages() = default;

    virtual Effect addSource(const Context &ctx, std::string kind, PackageSource source) = 0;

    /// Only fetches, and checks nothing but the growth of the folder around `fetch.folder`. Takes the source
    /// as it is written, and returns it as its kind recognised it.
    virtual Task<std::string> fetch(PackageFetch fetch, Stop stop) = 0;

    virtual Task<api::PackageList> list() = 0;
    /// An update asks only if it wants more than the installed version was given.
    virtual Task<> install(api::InstallRequest request, InstallListener listener, Stop stop) = 0;

    /// These throw if there is no such package. A second roll back undoes the first.
    virtual Task<> rollBack(std::string name, Stop stop) = 0;
    virtual Task<> remove(std::string name, Stop stop) = 0;
    /// Also takes the row of a part.
    virtual Task<> setEnabled(std::string name, bool isEnabled, Stop stop) = 0;
};

} // namespace graft
