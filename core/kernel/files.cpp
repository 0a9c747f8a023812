#include "kernel/files.h"

#include "kernel/decode.h"

#include <QFile>
#include <QFileInfo>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace graft {

Descriptor::~Descriptor()
{
    if (m_number >= 0)
        ::close(m_number);
}

std::optional<std::string> readTextFile(const Path &path, size_t maxBytes)
{
    const QFileInfo info(qs(path.native()));
    if (!info.exists())
        return std::nullopt;
    if (!info.isFile())
        throw Error(Tr::tr("%1 is not a regular file"), path);
    if (size_t(info.size()) > maxBytes)
        throw Error(Tr::tr("%1 is larger than the limit of %2 bytes"), path, maxBytes);
    QFile file(info.filePath());
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Tr::tr("cannot read %1: %2"), path, file.errorString());
    return decodedText(file.readAll().toStdString(), path);
}

bool isWithin(const Path &path, const Path &folder)
{
    const std::string_view whole = path.native();
    const std::string_view start = folder.native();
    return whole.starts_with(start)
           && (whole.size() == start.size() || start.ends_with('/') || whole[start.size()] == '/');
}

Descriptor tryLockFile(const Path &path)
{
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (file && ::flock(file.number(), LOCK_EX | LOCK_NB) == 0)
        return file;
    if (errno != EWOULDBLOCK)
        throw systemError(fill(Tr::tr("cannot lock %1"), path));
    return Descriptor();
}

} // namespace graft
