#include "host/download.h"
#include "host/packagetools.h"
#include "kernel/plugin.h"

// Packages from a tar, tar.gz or zip archive, in a file or at a URL.
namespace graft {
namespace {

bool isUrl(const std::string &source)
{
    return source.starts_with("https://") || source.starts_with("http://");
}

std::optional<std::string> recognise(const std::string &written)
{
    return isUrl(written) ? std::optional(written) : std::optional<std::string>(pathWrittenAs(written));
}

Task<> unpack(Subprocess *subprocess, Http *http, PackageFetch fetch, Stop stop)
{
    const Path archive = isUrl(fetch.source) ? fetch.scratch / "download" : Path(fetch.source);
    if (isUrl(fetch.source))
        co_await download(http, fetch.source, archive, {}, stop);
    if (!is_regular_file(archive))
        throw Error(Tr::tr("there is no file or folder %1"), archive);
    co_await unpackPackage(subprocess, archive, fetch, stop);
}

void apply(Context ctx, Packages &packages, Subprocess &subprocess, Http &http)
{
    packages.addSource(ctx, "archive", {30, recognise, std::bind_front(unpack, &subprocess, &http)});
}

GRAFT_PLUGIN("package-source-archive", apply)

} // namespace
} // namespace graft
