#include "disk.h"

#include "api/messages.h"
#include "host/paths.h"

#include <fcntl.h>
#include <unistd.h>

namespace graft::checkpoints {
namespace {

Moment momentOf(const auto &time)
{
    return Moment(uint64_t(time.tv_sec) * 1'000'000'000 + uint64_t(time.tv_nsec));
}

Moment readClock(clockid_t clock)
{
    timespec time{};
    ::clock_gettime(clock, &time);
    return momentOf(time);
}

std::optional<FileStatus> missingOrUnknown()
{
    return errno == ENOENT || errno == ENOTDIR || errno == ELOOP ? std::optional(FileStatus()) : std::nullopt;
}

Descriptor folderOf(const Path &path)
{
    return openResolved(path.parent_path(), O_PATH | O_DIRECTORY);
}

bool writeCopy(const Descriptor &folder, const std::string &name, const Path &original, int64_t mode,
               const std::string &content)
{
    const Descriptor copy(
        ::openat(folder.number(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!copy || !writeAll(copy, content))
        return false;
    // Only root can give a file away, and anyone else's copy is their own.
    if (const auto status = statusOf(original))
        std::ignore = ::fchown(copy.number(), status->st_uid, status->st_gid);
    return ::fchmod(copy.number(), mode_t(mode & 07777)) == 0;
}

} // namespace

Moment fileClock()
{
    return readClock(CLOCK_REALTIME_COARSE);
}

Moment exactClock()
{
    return readClock(CLOCK_REALTIME);
}

std::optional<FileStatus> lookAt(const Path &path)
{
    const Descriptor folder = folderOf(path);
    return folder ? lookAt(folder, path.filename().c_str()) : missingOrUnknown();
}

std::optional<FileStatus> lookAt(const Descriptor &folder, const char *name)
{
    struct statx found{};
    if (::statx(folder.number(), name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT, STATX_BASIC_STATS | STATX_BTIME,
                &found)
        != 0)
        return missingOrUnknown();
    FileStatus status{found.stx_mode, int64_t(found.stx_size), int64_t(found.stx_ino),
                      momentOf(found.stx_ctime)};
    status.bornAt = found.stx_mask & STATX_BTIME ? momentOf(found.stx_btime) : status.changedAt;
    uint64_t mixed = 0;
    for (const int64_t part :
         {status.mode, status.size, status.inode, status.changedAt, momentOf(found.stx_mtime)})
        mixed = std::rotl((mixed ^ uint64_t(part)) * 0x9E3779B97F4A7C15, 29);
    status.signature = int64_t(mixed >> 2) + 2;
    return status;
}

std::optional<std::string> contentOf(const Path &path, int64_t mode, size_t maxBytes)
{
    if (S_ISLNK(mode)) {
        char target[PATH_MAX];
        const ssize_t size =
            ::readlinkat(folderOf(path).number(), path.filename().c_str(), target, sizeof target);
        return size < 0 ? std::nullopt : std::optional(std::string(target, size_t(size)));
    }
    const Descriptor file =
        S_ISREG(mode) ? openResolved(path, O_RDONLY | O_NONBLOCK | O_NOCTTY) : Descriptor();
    if (struct stat status{}; !file || ::fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode)
                              || size_t(status.st_size) > maxBytes)
        return std::nullopt;
    try {
        std::string content = readAt(file, 0, maxBytes + 1);
        return content.size() > maxBytes ? std::nullopt : std::optional(std::move(content));
    } catch (const Error &) {
        return std::nullopt;
    }
}

void placeFile(const Path &path, int64_t mode, const std::string &content, const std::function<void()> &check)
{
    const Descriptor folder = makeResolvedFolder(path.parent_path());
    const std::string name = fill(".graft-%1", api::newId());
    const auto discard = qScopeGuard([&] { ::unlinkat(folder.number(), name.c_str(), 0); });
    if (S_ISLNK(mode) ? ::symlinkat(content.c_str(), folder.number(), name.c_str()) == 0
                      : writeCopy(folder, name, path, mode, content)) {
        check();
        if (::renameat(folder.number(), name.c_str(), folder.number(), path.filename().c_str()) == 0)
            return;
    }
    throw systemError(Tr::tr("it cannot be written"));
}

void placeFolder(const Path &path, int64_t mode)
{
    const Descriptor folder = makeResolvedFolder(path);
    if (::chmod(fill("/proc/self/fd/%1", folder.number()).c_str(), mode_t(mode & 07777)) != 0)
        throw systemError(Tr::tr("it cannot be written"));
}

bool removeEntry(const Path &path, int64_t mode)
{
    const Descriptor folder = folderOf(path);
    return folder
           && ::unlinkat(folder.number(), path.filename().c_str(), S_ISDIR(mode) ? AT_REMOVEDIR : 0) == 0;
}

} // namespace graft::checkpoints
