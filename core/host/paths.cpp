#include "host/paths.h"

#include "kernel/decode.h"

#include <QDir>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace graft {
namespace {

bool isSpeltPlainly(std::string_view path)
{
    return path.starts_with('/') && !path.ends_with('/') && !path.ends_with('.') && !path.contains("//")
           && !path.contains("./");
}

void followParts(Path &resolved, const Path &rest, int &linksLeft)
{
    for (const Path &part : rest) {
        if (part.empty() || part == ".")
            continue;
        if (part == "..") {
            resolved = resolved.parent_path();
            continue;
        }
        resolved /= part;
        char target[PATH_MAX];
        const ssize_t size = ::readlink(resolved.c_str(), target, sizeof target);
        if (size < 0)
            continue;
        if (--linksLeft < 0)
            throw Error(Tr::tr("%1 is a loop of symbolic links"), resolved);
        resolved = resolved.parent_path();
        followParts(resolved, std::string(target, size), linksLeft);
    }
}

} // namespace

Path resolvePath(const Path &path)
{
    if (path.native().contains('\0') || path.native().size() >= PATH_MAX)
        throw Error(Tr::tr("a path must be shorter than %1 bytes and have no NUL character"), PATH_MAX);
    // Most have no link, which one call shows.
    if (isSpeltPlainly(path.native()) && (openResolved(path, O_PATH) || errno == ENOENT))
        return path;
    Path resolved;
    int linksLeft = 40;
    followParts(resolved, path, linksLeft);
    return resolved;
}

Path expandPath(std::string_view written, const Path &base)
{
    if (written == "~" || written.starts_with("~/"))
        return QDir::homePath().toStdString().append(written.substr(1));
    return base / written;
}

Descriptor openResolved(const Path &path, int flags, mode_t mode)
{
    const open_how how{.flags = uint64_t(flags | O_CLOEXEC), .mode = mode, .resolve = RESOLVE_NO_SYMLINKS};
    return Descriptor(int(::syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)));
}

Descriptor makeResolvedFolder(const Path &path)
{
    Descriptor folder = openResolved(path, O_PATH | O_DIRECTORY);
    if (!folder && errno == ENOENT) {
        const Descriptor parent = makeResolvedFolder(path.parent_path());
        if (::mkdirat(parent.number(), path.filename().c_str(), 0777) == 0 || errno == EEXIST)
            folder = openResolved(path, O_PATH | O_DIRECTORY);
    }
    if (!folder)
        throw systemError(fill(Tr::tr("cannot make the folder %1"), path));
    return folder;
}

std::optional<struct stat> statusOf(const Path &path)
{
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

uint64_t inodeOf(const Path &path)
{
    const auto status = statusOf(path);
    return status ? status->st_ino : 0;
}

std::vector<Path> entriesIn(const Path &folder)
{
    std::vector<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
        entries.push_back(entry->path());
    std::ranges::sort(entries, {}, &Path::native);
    return entries;
}

std::string readAt(const Descriptor &file, size_t offset, size_t maxBytes)
{
    std::string bytes;
    char buffer[32 << 10];
    while (bytes.size() < maxBytes) {
        const ssize_t size = ::pread(file.number(), buffer, std::min(sizeof buffer, maxBytes - bytes.size()),
                                     off_t(offset + bytes.size()));
        if (size < 0)
            throw systemError(Tr::tr("cannot read the file"));
        if (size == 0)
            break;
        bytes.append(buffer, size);
    }
    return bytes;
}

std::optional<std::string> readStart(const Path &path, size_t maxBytes)
{
    if (std::error_code error; !is_regular_file(path, error))
        return std::nullopt;
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    return file ? std::optional(readAt(file, 0, maxBytes)) : std::nullopt;
}

std::string readResolvedText(const Path &path, size_t maxBytes)
{
    const Descriptor file = openResolved(path, O_RDONLY | O_NONBLOCK);
    struct stat status{};
    if (!file || ::fstat(file.number(), &status) != 0)
        throw Error(Tr::tr("cannot read %1: %2"), path, std::strerror(errno));
    if (!S_ISREG(status.st_mode))
        throw Error(Tr::tr("%1 is not a regular file"), path);
    if (size_t(status.st_size) > maxBytes)
        throw Error(Tr::tr("%1 is larger than the limit of %2 bytes"), path, maxBytes);
    return decodedText(readAt(file, 0, size_t(status.st_size)), path);
}

bool writeAll(const Descriptor &file, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t size = ::write(file.number(), bytes.data(), bytes.size());
        if (size < 0)
            return false;
        bytes.remove_prefix(size);
    }
    return true;
}

} // namespace graft
