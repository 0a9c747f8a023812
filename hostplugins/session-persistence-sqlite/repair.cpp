#include "repair.h"

#include "damagedfile.h"
#include "logtables.h"

#include <QDateTime>
#include <QScopeGuard>
#include <fcntl.h>

namespace graft::sqlite {
namespace {

// In WAL mode a connection holds a lock on the file for as long as it is open.
bool isOpenElsewhere(const Path &file)
{
    const Descriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    struct flock holder{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return ::fcntl(descriptor.number(), F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
}

void removeCompanionsOf(const Path &file)
{
    for (const char *suffix : {"-wal", "-shm"})
        QFile::remove(qs(file.native() + suffix));
}

} // namespace

bool wouldLoseCommits(const Path &file)
{
    return !isOpenElsewhere(file) && DamagedFile(file).hasStrandedCommits();
}

Path repair(const Path &file)
{
    if (isOpenElsewhere(file))
        throw Error(Tr::tr("%1 is damaged. Quit every Graft and start one again, which then repairs it"),
                    file);
    const Path fresh = file.parent_path() / "repaired.db";
    const auto clearAway = [&] {
        removeCompanionsOf(fresh);
        QFile::remove(qs(fresh.native()));
    };
    clearAway();
    const auto tidy = qScopeGuard(clearAway);
    const Path kept = file.parent_path()
                      / fill("damaged-%1.db", QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss-zzz"));
    try {
        LogTables(fresh).takeFrom(DamagedFile(file));
        // Linked, so that a crash at any point leaves either the damaged file or the new one in place.
        create_hard_link(file, kept);
        if (const Path log = file.native() + "-wal"; exists(log))
            rename(log, Path(kept.native() + "-wal"));
        removeCompanionsOf(file);
        rename(fresh, file);
    } catch (const std::runtime_error &error) {
        throw Error(Tr::tr("%1 is damaged, and is left as it is because the repair failed: %2"), file,
                    error.what());
    }
    return kept;
}

} // namespace graft::sqlite
