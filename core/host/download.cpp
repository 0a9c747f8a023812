#include "host/download.h"

#include "host/packagetools.h"
#include "host/paths.h"

#include <fcntl.h>

namespace graft {
namespace {

constexpr int maxRedirects = 8;

} // namespace

Task<HttpResponsePtr> requestFollowing(Http *http, std::string url, Stop stop)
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

Task<> download(Http *http, std::string url, Path target, DownloadProgress progress, Stop stop)
{
    const HttpResponsePtr response = co_await requestFollowing(http, std::move(url), stop);
    const Descriptor file = openResolved(target, O_WRONLY | O_CREAT | O_EXCL, 0600);
    const size_t total = qs(response->header("content-length").value_or("")).toULongLong();
    if (total > maxPackageBytes)
        throw packageTooLarge();
    size_t size = 0;
    for (std::string piece; !(piece = co_await response->read(stop)).empty();) {
        size += piece.size();
        if (size > maxPackageBytes)
            throw packageTooLarge();
        co_await offThread([&] {
            if (!writeAll(file, piece))
                throw systemError(fill(Tr::tr("cannot write %1"), target));
        });
        if (progress)
            co_await progress(size, total);
    }
}

} // namespace graft
