#include "store.h"

#include "host/paths.h"
#include "survey.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <fcntl.h>

namespace graft::checkpoints {
namespace {

constexpr Milliseconds lockInterval(10);
constexpr int poolThreads = 8;
constexpr int64_t emptyLedgerBytes = 64 << 10;

// Byte 0 stands for the ledger, and each other one for the record with that id.
Descriptor lockByte(Path ledger, int64_t offset)
{
    const Path path = ledger.replace_extension(".lock");
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    const struct flock range{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    if (file && ::fcntl(file.number(), F_OFD_SETLK, &range) == 0)
        return file;
    if (errno != EAGAIN)
        throw systemError(fill(Tr::tr("cannot lock %1"), path));
    return Descriptor();
}

struct LedgerFile
{
    Path path;
    int64_t bytes = 0;
    int64_t usedAt = 0;
};

std::vector<LedgerFile> leastUsedFirst(const Path &folder)
{
    std::vector<LedgerFile> files;
    for (const Path &path : entriesIn(folder)) {
        if (const auto status = path.extension() == ".db" ? statusOf(path) : std::nullopt)
            files.push_back({path, status->st_size, status->st_mtim.tv_sec * 1000});
    }
    std::ranges::sort(files, {}, &LedgerFile::usedAt);
    return files;
}

} // namespace

Descriptor Store::Hold::lockRecord(int64_t id) const
{
    return lockByte(shelf->file, id);
}

Store::Store(Path folder, Config config)
    : m_folder(std::move(folder))
    , m_config(std::move(config))
{
    m_pool.setMaxThreadCount(poolThreads);
}

Path Store::fileOf(const Path &workspace) const
{
    const QByteArray hash =
        QCryptographicHash::hash(QByteArray(workspace.c_str()), QCryptographicHash::Blake2b_160);
    return m_folder / (hash.toHex().toStdString() + ".db");
}

bool Store::has(const Path &workspace) const
{
    return statusOf(fileOf(workspace)).has_value();
}

Task<Store::Hold> Store::holdFile(Path file, Stop stop)
{
    const Turnstile::Pass pass = co_await m_turnstile.enter(file, stop);
    ::mkdir(m_folder.c_str(), 0700);
    while (true) {
        if (Descriptor lock = lockByte(file, 0))
            co_return {&m_shelves.try_emplace(file, file).first->second, &m_pool, pass, std::move(lock)};
        co_await sleep(lockInterval, stop);
    }
}

Task<> Store::trim(Path workspace)
{
    const int64_t since = QDateTime::currentMSecsSinceEpoch() - int64_t(m_config.keepDays) * 24 * 3600 * 1000;
    std::vector<LedgerFile> others;
    int64_t excess = -mebibytes(m_config.maxTotalMiB);
    {
        const Hold own = co_await hold(workspace, {});
        co_await own.run([&](Ledger &ledger) {
            ledger.trim(since, mebibytes(std::min(m_config.maxWorkspaceMiB, m_config.maxTotalMiB)));
            excess += ledger.bytes();
            others = leastUsedFirst(m_folder);
            dropDamagedLedgers(m_folder, since);
        });
    }
    std::erase_if(others, [own = fileOf(workspace)](const LedgerFile &file) { return file.path == own; });
    for (const LedgerFile &other : others)
        excess += other.bytes;
    for (const LedgerFile &other : others) {
        if (other.bytes <= emptyLedgerBytes || (excess <= 0 && other.usedAt >= since))
            continue;
        const Hold held = co_await holdFile(other.path, {});
        co_await held.run([&](Ledger &ledger) {
            const std::vector<Record> open = ledger.openRecords();
            if (!std::ranges::all_of(open, std::bind_front(&Hold::isAbandoned, &held)))
                return;
            for (Record record : open) {
                record.gap = Gap::Interrupted;
                ledger.close(record);
            }
            ledger.shelve(since, other.bytes - std::max<int64_t>(excess, 0));
            excess -= other.bytes - ledger.bytes();
        });
    }
}

Task<> Store::close()
{
    if (!m_shelves.empty())
        co_await offThread([this] { m_shelves.clear(); }, &m_pool);
}

void closeAbandoned(const Store::Hold &hold, Ledger &ledger, const Coverage &coverage, const Stop &stop)
{
    for (Record &record : ledger.openRecords()) {
        if (!hold.isAbandoned(record))
            continue;
        if (record.watchedSince)
            Survey(ledger, coverage).lookAtWorkspace(stop);
        record.gap = Gap::Interrupted;
        ledger.close(record);
    }
}

} // namespace graft::checkpoints
