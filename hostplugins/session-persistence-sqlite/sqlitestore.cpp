#include "kernel/plugin.h"
#include "kernel/unwritable.h"
#include "loader/problems.h"
#include "logtables.h"
#include "repair.h"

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

using sqlite::Access;
using sqlite::LogTables;
using ByteLock = struct flock;

// Each session's lock is one byte of one file, at a place that its id gives. Byte 0 guards opening the file.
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
    SqliteStore(Context ctx, Path folder)
        : m_ctx(std::move(ctx))
        , m_folder(std::move(folder))
        , m_file(m_folder / "sessions.db")
    {
        m_thread.setMaxThreadCount(1);
        m_ctx.on<CollectProblems>([this](std::vector<std::string> *problems) {
            if (!m_repairNews.empty())
                problems->push_back(m_repairNews);
        });
    }

    Task<> open() { m_version = co_await version(); }

    Task<> close()
    {
        return offThread([this] { m_tables.reset(); }, &m_thread);
    }

    Task<> write(std::shared_ptr<const Batch> batch) override
    {
        return use(Access::ReadWrite, [batch](LogTables &tables) { tables.write(*batch); });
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
        return use(Access::ReadOnly, [id](LogTables &tables) { return tables.find(id); });
    }

    Task<std::vector<api::SessionInfo>> list() override
    {
        return use(Access::ReadOnly, [](LogTables &tables) { return tables.list(); });
    }

    Task<> copy(std::string from, int64_t through, api::SessionInfo to) override
    {
        return use(Access::ReadWrite, [=](LogTables &tables) { tables.copy(from, through, to); });
    }

    Task<> remove(std::vector<std::string> ids) override
    {
        return use(Access::ReadWrite, [ids](LogTables &tables) { tables.remove(ids); });
    }

    Task<std::vector<api::SearchHit>> search(api::SearchParams params) override
    {
        return use(Access::ReadOnly, [params](LogTables &tables) { return tables.search(params); });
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
        const Descriptor locks(::open((m_folder / "locks").c_str(), O_RDONLY | O_CLOEXEC));
        return ::fcntl(locks.number(), F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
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
            const Version now = co_await version();
            if (std::exchange(m_version, now) != now)
                co_return;
        }
    }

private:
    /// How often the file has been opened, and its data version.
    using Version = std::pair<int, int64_t>;

    template<class Job>
    Task<std::invoke_result_t<Job, LogTables &>> use(Access access, Job job)
    {
        using Result = std::invoke_result_t<Job, LogTables &>;
        return offThread(
            [=, this] {
                if constexpr (std::is_void_v<Result>) {
                    withTables(access, job);
                } else {
                    Result result;
                    withTables(access, [&](LogTables &tables) { result = job(tables); });
                    return result;
                }
            },
            &m_thread);
    }

    void withTables(Access access, const std::function<void(LogTables &)> &job)
    {
        try {
            withSoundTables(job);
        } catch (const Error &) {
            if (m_tables || access == Access::ReadWrite)
                throw;
            // A full or read-only disk still gives what it holds. If not, the first cause is the one to tell.
            try {
                LogTables tables(m_file, Access::ReadOnly);
                return job(tables);
            } catch (const sqlite::Failure &) { // NOLINT(bugprone-empty-catch)
            }
            throw;
        }
    }

    void withSoundTables(const std::function<void(LogTables &)> &job)
    {
        try {
            if (!m_tables)
                openTables(false);
            return job(*m_tables);
        } catch (const sqlite::Failure &failure) {
            if (!LogTables::isDamaged(m_file, failure))
                throw;
        }
        m_tables.reset();
        openTables(true);
        job(*m_tables);
    }

    void openTables(bool isDamaged)
    {
        ::mkdir(m_folder.c_str(), 0700);
        const Descriptor locks = openLocks();
        ByteLock opening = byteLock(0);
        ::fcntl(locks.number(), F_OFD_SETLKW, &opening);
        if (isDamaged || sqlite::wouldLoseCommits(m_file))
            announceRepair(sqlite::repair(m_file));
        m_tables.emplace(m_file);
        ++m_openings;
    }

    void announceRepair(const Path &kept)
    {
        const std::string news = fill(
            Tr::tr("The file of sessions was damaged. Graft has recovered what it could read, so check your "
                   "sessions for gaps. The damaged file is kept as %1; delete it once you do not need it."),
            kept);
        logWarning(news);
        post([this, ctx = m_ctx, news] {
            if (ctx.isLive()) {
                m_repairNews = news;
                ctx.emit<LoaderChange>();
            }
        });
    }

    Task<Version> version()
    {
        return use(Access::ReadOnly,
                   [this](LogTables &tables) { return Version(m_openings, tables.dataVersion()); });
    }

    template<class Ask>
    Task<std::invoke_result_t<Ask, sqlite::LogReader>> ask(const std::string &id, Ask question)
    {
        return use(Access::ReadOnly, [=](LogTables &tables) { return tables.read(id, question); });
    }

    Descriptor openLocks() const
    {
        Descriptor locks(::open((m_folder / "locks").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
        if (!locks)
            throw unwritable(m_folder);
        return locks;
    }

    Context m_ctx;
    Path m_folder;
    Path m_file;
    Version m_version;
    std::string m_repairNews;
    /// These two are the thread's. There are no tables while the file cannot be opened for writing.
    std::optional<LogTables> m_tables;
    int m_openings = 0;
    QThreadPool m_thread;
};

Task<> apply(Context ctx, Launch &launch)
{
    auto &store = ctx.make<SqliteStore>(ctx, launch.home / "sessions");
    ctx.defer("database", [&store] { return store.close(); });
    co_await store.open();
    ctx.provide<SessionStore>(store);
}

GRAFT_PLUGIN("session-persistence-sqlite", apply)

} // namespace
} // namespace graft
