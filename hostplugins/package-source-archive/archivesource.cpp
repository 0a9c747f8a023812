#include "host/download.h"
#include "host/packagetools.h"
#include "kernel/plugin.h"

#include <QCryptographicHash>
#include <QFile>

// Packages from a tar, tar.gz or zip archive, in a file or at a URL, which may end in "#sha256=DIGEST".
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

void checkDigest(const Path &archive, const QString &wanted)
{
    QFile file(archive);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    if (!file.open(QIODevice::ReadOnly) || !hash.addData(&file)
        || hash.result().toHex() != wanted.toLower().toUtf8())
        throw Error(Tr::tr("the archive does not have the SHA-256 digest %1"), wanted);
}

Task<> unpack(Subprocess *subprocess, Http *http, PackageFetch fetch, Stop stop)
{
    const Path archive = isUrl(fetch.source) ? fetch.scratch / "download" : Path(fetch.source);
    if (isUrl(fetch.source)) {
        co_await download(http, fetch.source.substr(0, fetch.source.find('#')), archive, {}, stop);
        if (const QString digest = qs(fetch.source).section("#sha256=", 1); !digest.isEmpty())
            co_await offThread([&] { checkDigest(archive, digest); });
    }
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
