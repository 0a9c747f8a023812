#include "disk.h"

#include "host/paths.h"

#include <fcntl.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace graft {
namespace {

struct stat statusOfOpen(const Descriptor &file)
{
    struct stat status{};
    ::fstat(file.number(), &status);
    return status;
}

// Access control lists are among them.
void copyAttributes(const Descriptor &from, const Descriptor &to)
{
    std::string names(XATTR_LIST_MAX, '\0');
    names.resize(std::max<ssize_t>(0, ::flistxattr(from.number(), names.data(), names.size())));
    for (size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        std::string value(XATTR_SIZE_MAX, '\0');
        if (const ssize_t size = ::fgetxattr(from.number(), &names[at], value.data(), value.size());
            size >= 0)
            ::fsetxattr(to.number(), &names[at], value.data(), size, 0);
    }
}

// False if the copy cannot be made like the original.
bool replaceWithCopy(const Path &path, const Descriptor &original, std::string_view bytes)
{
    const Descriptor folder = makeResolvedFolder(path.parent_path());
    const std::string name = fill(".graft-%1", api::newId());
    const Descriptor copy(::openat(folder.number(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   original ? 0600 : 0666));
    const auto discard = qScopeGuard([&] { ::unlinkat(folder.number(), name.c_str(), 0); });
    if (original) {
        const struct stat status = statusOfOpen(original);
        if (!copy || status.st_nlink > 1 || ::fchown(copy.number(), status.st_uid, status.st_gid) != 0)
            return false;
        copyAttributes(original, copy);
        ::fchmod(copy.number(), status.st_mode & 07777);
    }
    if (copy && writeAll(copy, bytes)
        && ::renameat(folder.number(), name.c_str(), folder.number(), path.filename().c_str()) == 0)
        return true;
    // A file that is itself a mount point, as in a container.
    if (original && errno == EBUSY)
        return false;
    throw systemError(fill("Cannot write %1", path));
}

} // namespace

OpenFile openForReading(const Path &path, const PolicyPtr &policy)
{
    OpenFile file{.descriptor = Descriptor(), .path = path, .shown = policy->show(path), .policy = policy};
    const Descriptor place = openResolved(path, O_PATH);
    if (!place)
        throw systemError(fill("Cannot open %1", file.shown));
    const struct stat status = statusOfOpen(place);
    file.isFolder = S_ISDIR(status.st_mode);
    file.size = status.st_size;
    if (!file.isFolder && !S_ISREG(status.st_mode))
        throw Error("%1 is a pipe, socket or device, not a file.", file.shown);
    file.descriptor = Descriptor(
        ::open(fill("/proc/self/fd/%1", place.number()).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!file.descriptor)
        throw systemError(fill("Cannot open %1", file.shown));
    return file;
}

std::optional<std::string> loadForChange(const Path &path, const PolicyPtr &policy)
{
    if (!statusOf(path))
        return std::nullopt;
    const OpenFile file = openForReading(path, policy);
    if (file.isFolder)
        throw Error("%1 is a folder.", file.shown);
    if ((statusOfOpen(file.descriptor).st_mode & 0222) == 0)
        throw Error("%1 is marked read-only.", file.shown);
    if (file.size > maxEditableBytes)
        throw Error("%1 is over the limit of %2 MiB for this tool.", file.shown, maxEditableBytes >> 20);
    return readAt(file.descriptor, 0, maxEditableBytes + 1);
}

void replaceContents(const Path &path, std::string_view bytes)
{
    const Descriptor file = openResolved(path, O_WRONLY | O_NONBLOCK | O_NOCTTY);
    if (!file && errno != ENOENT)
        throw systemError(fill("Cannot write %1", path));
    if (replaceWithCopy(path, file, bytes))
        return;
    // Reserving the room first keeps a full disk from leaving half a file.
    if ((::fallocate(file.number(), FALLOC_FL_KEEP_SIZE, 0, off_t(bytes.size())) != 0
         && (errno == ENOSPC || errno == EDQUOT))
        || !writeAll(file, bytes) || ::ftruncate(file.number(), off_t(bytes.size())) != 0)
        throw systemError(fill("Cannot write %1", path));
}

} // namespace graft
