#include "kernel/plugin.h"
#include "loader/launch.h"
#include "logtables.h"

#include <QCryptographicHash>
#include <QFileSystemWatcher>
#include <QThreadPool>
#include <QtEndian>
#include <fcntl.h>
#include <sys/stat.h>

// The session store: SQLite on a thread of its own, shared by every Graft process of the home.
namespace graft {
namespace {

constexpr Milliseconds changeInterval(200);

using ByteLock = struct flock;

// Each session's lock is one byte of one file, at a place that its id gives. Byte 0 guards making the tables.
ByteLock byteLock(off_t place)
{
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
}

ByteLock sessionLock(const std::string &id)
{
    const QByteArray digest =
        QCryptographicHash::hash(QByteArray::fromStdString(id), QCryptographicHash::Sha256);
    return byteLock(1 + off_t(qFromLittleEndian<quint64>(digest.constData()) >> 2));
}

class SqliteStore final : public SessionStore
{
public:
    explicit SqliteStore(Path folder)
        : m_folder(std::move(folder))
    {
        m_thread.setMaxThreadCount(1);
    }

    Task<> open()
    {
        return offThread(
            [this] {
                ::mkdir(m_folder.c_str(), 0700);
                const Descriptor locks = openLocks();
                ByteLock setUp = byteLock(0);
                ::fcntl(locks.number(), F_OFD_SETLKW, &setUp);
                m_version = m_tables.emplace(m_folder / "sessions.db").dataVersion();
            },
            &m_thread);
    }

    Task<> close()
    {
        return offThread([this] { m_tables.reset(); }, &m_thread);
    }

    Task<> write(std::shared_ptr<const Batch> batch) override
    {
        return offThread([this, batch] { m_tables->write(*batch); }, &m_thread);
    }

    Task<api::EventPage> read(api::EventQuery query) override
    {
        return ask(query.sessionId, [query](const sqlite::LogReader &log) { return log.read(query); });
    }

    Task<api::LogSummary> summarize(std::string id) override
    {
        return ask(id, std::mem_fn(&sqlite::LogReader::summary));
    }

    Task<std::vector<api::OutlineEntry>> outline(std::string id) override
    {
        return ask(id, std::mem_fn(&sqlite::LogReader::outline));
    }

    Task<std::vector<api::FoundEvent>> findText(api::FindParams params) override
    {
        return ask(params.sessionId, [params](const sqlite::LogReader &log) { return log.find(params); });
    }

    Task<std::optional<api::SessionInfo>> find(std::string id) override
    {
        return offThread([this, id] { return m_tables->find(id); }, &m_thread);
    }

    Task<std::vector<api::SessionInfo>> list() override
    {
        return offThread([this] { return m_tables->list(); }, &m_thread);
    }

    Task<> copy(std::string from, int64_t through, api::SessionInfo to) override
    {
        return offThread([=, this] { m_tables->copy(from, through, to); }, &m_thread);
    }

    Task<> remove(std::vector<std::string> ids) override
    {
        return offThread([this, ids] { m_tables->remove(ids); }, &m_thread);
    }

    Task<std::vector<api::SearchHit>> search(api::SearchParams params) override
    {
        return offThread([this, params] { return m_tables->search(params); }, &m_thread);
    }

    Descriptor lock(const std::string &id) override
    {
        Descriptor locks = openLocks();
        if (ByteLock wanted = sessionLock(id); ::fcntl(locks.number(), F_OFD_SETLK, &wanted) == 0)
            return locks;
        if (errno != EAGAIN && errno != EACCES)
            throw systemError(fill(Tr::tr("cannot lock %1"), m_folder));
        return Descriptor();
    }

    bool isLocked(const std::string &id) override
    {
        ByteLock holder = sessionLock(id);
        return ::fcntl(openLocks().number(), F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    }

    Task<> changedElsewhere(Stop stop) override
    {
        const Condition written;
        bool isDirty = true;
        QFileSystemWatcher watcher({qs((m_folder / "sessions.db-wal").native())});
        QObject::connect(&watcher, &QFileSystemWatcher::fileChanged, [&] {
            isDirty = true;
            written.notifyAll();
        });
        while (true) {
            while (!isDirty)
                co_await written.wait(stop);
            isDirty = false;
            // A commit shows a moment after its bytes are written.
            co_await sleep(changeInterval, stop);
            const int64_t version = co_await offThread([this] { return m_tables->dataVersion(); }, &m_thread);
            if (std::exchange(m_version, version) != version)
                co_return;
        }
    }

private:
    template<class Ask>
    Task<std::invoke_result_t<Ask, sqlite::LogReader>> ask(const std::string &id, Ask question)
    {
        return offThread([=, this] { return m_tables->read(id, question); }, &m_thread);
    }

    Descriptor openLocks() const
    {
        Descriptor locks(::open((m_folder / "locks").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
        if (!locks)
            throw systemError(fill(Tr::tr("cannot write in %1"), m_folder));
        return locks;
    }

    Path m_folder;
    std::optional<sqlite::LogTables> m_tables;
    int64_t m_version = 0;
    QThreadPool m_thread;
};

Task<> apply(Context ctx, Launch &launch)
{
    auto &store = ctx.make<SqliteStore>(launch.home / "sessions");
    ctx.defer("database", [&store] { return store.close(); });
    co_await store.open();
    ctx.provide<SessionStore>(store);
}

GRAFT_PLUGIN("session-persistence-sqlite", apply)

} // namespace
} // namespace graft
