#include "host/crashrecord.h"

#include "api/messages.h"
#include "host/paths.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace graft {

CrashRecord::CrashRecord(const Path &folder)
    : m_path(folder / api::newId())
{}

CrashRecord::~CrashRecord()
{
    ::unlink(m_path.c_str());
}

void CrashRecord::write(std::string bytes)
{
    if (bytes == m_bytes)
        return;
    ::mkdir(m_path.parent_path().c_str(), 0700);
    // It gets its name only once it is locked and whole.
    const std::string draft = m_path.native() + ".new";
    Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file && ::flock(file.number(), LOCK_EX) == 0 && writeAll(file, bytes)
        && ::rename(draft.c_str(), m_path.c_str()) == 0) {
        m_file = std::move(file);
        m_bytes = std::move(bytes);
    } else {
        ::unlink(draft.c_str());
    }
}

void CrashRecord::touch() const
{
    ::utimensat(AT_FDCWD, m_path.c_str(), nullptr, 0);
}

void CrashRecord::collect(const Path &folder, const Use &use)
{
    for (const Path &path : entriesIn(folder)) {
        const Descriptor file(path.has_extension() ? -1 : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
        struct stat status{};
        // One without a name was replaced or removed by its owner since it was opened.
        if (!file || ::flock(file.number(), LOCK_EX | LOCK_NB) != 0 || ::fstat(file.number(), &status) != 0
            || status.st_nlink == 0)
            continue;
        use(readAt(file, 0, size_t(status.st_size)), status.st_mtime);
        ::unlink(path.c_str());
    }
}

} // namespace graft
