#include "shelf.h"

#include "host/paths.h"

#include <QDateTime>
#include <QFileInfo>

namespace graft::checkpoints {
namespace {

constexpr char keptExtension[] = ".damaged";

// Zero if it is not there.
int64_t setAsideAt(const Path &kept)
{
    const QFileInfo info(qs(kept.native()));
    return info.exists() ? info.lastModified().toMSecsSinceEpoch() : 0;
}

std::string lossSentence(const Path &kept)
{
    return fill(Tr::tr("The record of this folder's changes was damaged and has been begun again, so earlier "
                       "changes cannot be restored. The damaged file is kept as %1 until it expires."),
                kept);
}

} // namespace

void Shelf::use(const std::function<void(Ledger &)> &job, OnDamage onDamage)
{
    try {
        return job(ledger());
    } catch (const sqlite::Failure &failure) {
        if (!failure.isCorruption() && (!failure.mayBeDamage() || Ledger::isSound(file)))
            throw;
        setAside();
        if (onDamage == OnDamage::Fail)
            throw;
    }
    job(ledger());
}

Ledger &Shelf::ledger()
{
    // Another process may have set it aside.
    return m_ledger && !m_ledger->hasMoved() ? *m_ledger : m_ledger.emplace(file);
}

Path Shelf::keptFile() const
{
    return Path(file).replace_extension(keptExtension);
}

// The companions go first, so that a crash never leaves them to a new file.
void Shelf::setAside()
{
    m_ledger.reset();
    const Path kept = keptFile();
    std::error_code error;
    for (const char *suffix : {"-journal", "-shm", "-wal", ""}) {
        const Path target = kept.native() + suffix;
        remove(target, error);
        rename(Path(file.native() + suffix), target, error);
    }
    if (error)
        throw Error(Tr::tr("%1 is damaged, and cannot be set aside: %2"), file, error.message());
    last_write_time(kept, std::filesystem::file_time_type::clock::now(), error);
    logWarning(lossSentence(kept));
    ledger();
}

std::optional<std::string> Shelf::lossOf(const api::SessionInfo &session, int64_t firstSeq)
{
    const int64_t lostAt = setAsideAt(keptFile());
    const auto isLater = [&](const Record &record) { return record.checkpoint.time > lostAt; };
    if (!lostAt || session.createdAt > lostAt
        || std::ranges::any_of(ledger().recordsOf(session.id, {0, firstSeq}), isLater))
        return std::nullopt;
    return lossSentence(keptFile());
}

void dropDamagedLedgers(const Path &folder, int64_t since)
{
    for (const Path &path : entriesIn(folder)) {
        if (std::error_code ignored;
            path.extension().native().starts_with(keptExtension) && setAsideAt(path) < since)
            remove(path, ignored);
    }
}

} // namespace graft::checkpoints
