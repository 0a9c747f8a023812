#include "host/http.h"
#include "host/packagetools.h"
#include "host/paths.h"
#include "kernel/plugin.h"

#include <fcntl.h>

// Packages from a tar, tar.gz or zip archive, in a file or at a URL.
namespace graft {
namespace {

constexpr int maxRedirects = 8;

bool isUrl(const std::string &source)
{
    return source.starts_with("https://") || source.starts_with("http://");
}

std::optional<std::string> recognise(const std::string &written)
{
    return isUrl(written) ? std::optional(written) : std::optional<std::string>(pathWrittenAs(written));
}

Task<HttpResponsePtr> request(Http *http, std::string url, Stop stop)
{
    for (int redirects = 0; redirects <= maxRedirects; ++redirects) {
        HttpResponsePtr response = co_await http->send({url}, stop);
        if (response->isSuccess())
            co_return response;
        const auto next = response->redirect();
        if (!next)
            throw Error(Tr::tr("%1 answered with the status %2"), url, response->status());
        if (url.starts_with("https:") && !next->starts_with("https:"))
            throw Error(Tr::tr("%1 redirects to an address that is not encrypted"), url);
        url = *next;
    }
    throw Error(Tr::tr("%1 redirects too many times"), url);
}

Task<> download(Http *http, std::string url, Path target, Stop stop)
{
    const HttpResponsePtr response = co_await request(http, std::move(url), stop);
    const Descriptor file = openResolved(target, O_WRONLY | O_CREAT | O_EXCL, 0600);
    size_t size = 0;
    for (std::string piece; !(piece = co_await response->read(stop)).empty();) {
        size += piece.size();
        if (size > maxPackageBytes)
            throw packageTooLarge();
        co_await offThread([&] {
            if (!writeAll(file, piece))
                throw systemError(fill(Tr::tr("cannot write %1"), target));
        });
    }
}

Task<> unpack(Subprocess *subprocess, Http *http, PackageFetch fetch, Stop stop)
{
    const Path archive = isUrl(fetch.source) ? fetch.scratch / "download" : Path(fetch.source);
    if (isUrl(fetch.source))
        co_await download(http, fetch.source, archive, stop);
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
