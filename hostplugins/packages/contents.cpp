#include "contents.h"

#include "host/packagetools.h"
#include "host/paths.h"

#include <QCryptographicHash>
#include <QFile>

namespace graft {
namespace {

using Walk = std::filesystem::recursive_directory_iterator;

// An archive, its unpacked files and a build's tools may be there at once.
constexpr size_t stagingAllowance = 3;

// A package is moved once it is checked, so a link may not even go out and come back by the folder's name.
bool leadsOutside(const Path &link, const Path &folder)
{
    const Path target = read_symlink(link);
    if (target.is_absolute() || !isWithin(resolvePath(link), folder))
        return true;
    Path place = link.parent_path();
    for (const Path &part : target) {
        if (part == ".." && place == folder)
            return true;
        if (part == "..")
            place = place.parent_path();
        else if (part != ".")
            place /= part;
        if (const auto status = statusOf(place); status && S_ISLNK(status->st_mode))
            place = resolvePath(place);
    }
    return false;
}

} // namespace

void checkContents(const Path &folder, const Stop &stop)
{
    PackageTally tally;
    for (Walk entry(folder); entry != Walk(); ++entry) {
        throwIfStopped(stop);
        const auto status = entry->symlink_status();
        const auto name = [&] { return entry->path().lexically_relative(folder); };
        if (is_symlink(status) && leadsOutside(*entry, folder))
            throw Error(Tr::tr("%1 is a link that leads outside the package"), name());
        if (is_other(status))
            throw Error(Tr::tr("%1 is not a file, a folder or a link"), name());
        tally.add(is_regular_file(status) ? entry->file_size() : 0, size_t(entry.depth()) + 1);
    }
}

std::string digestOfContents(const Path &folder, const Stop &stop)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const Path &path : std::set<Path>(Walk(folder), Walk())) {
        throwIfStopped(stop);
        QFile file(path);
        const Path target = is_symlink(path) ? read_symlink(path) : Path();
        const bool hasBytes = target.empty() && is_regular_file(path) && file.open(QIODevice::ReadOnly);
        hash.addData(dumpJson(
            {path.lexically_relative(folder).string(), target.string(), hasBytes ? file.size() : -1}));
        if (hasBytes)
            hash.addData(&file);
    }
    return hash.result().toHex().toStdString();
}

bool isOvergrown(const Path &folder)
{
    size_t bytes = 0;
    size_t files = 0;
    for (std::vector<Path> waiting{folder}; !waiting.empty();) {
        const Path path = std::move(waiting.back());
        waiting.pop_back();
        const auto status = statusOf(path);
        bytes += status ? size_t(status->st_blocks) * S_BLKSIZE : 0;
        if (bytes > stagingAllowance * maxPackageBytes || ++files > stagingAllowance * maxPackageFiles)
            return true;
        if (status && S_ISDIR(status->st_mode))
            std::ranges::move(entriesIn(path), std::back_inserter(waiting));
    }
    return false;
}

} // namespace graft
