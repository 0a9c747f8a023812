#include "survey.h"

#include "host/fs.h"
#include "host/paths.h"

namespace graft::checkpoints {
namespace {

constexpr int64_t bytesPerTransaction = mebibytes(16);
constexpr int64_t bytesPerRow = 1024;
constexpr int64_t unseenContent = -1;

// A second change within one tick of the file system's clock would leave the same signature.
bool isFresh(const FileStatus &status, Moment now)
{
    constexpr Moment second = 1'000'000'000;
    return status.changedAt >= now - (status.changedAt % second == 0 ? 2 * second : second / 100);
}

// The smallest files come first, for as long as they fit in half of the workspace's room.
int64_t largestToCopy(const std::vector<FoundFile> &files, const Config &config)
{
    std::vector<int64_t> sizes;
    for (const FoundFile &file : files) {
        if (S_ISREG(file.status.mode) && file.status.size <= mebibytes(config.maxFileMiB))
            sizes.push_back(file.status.size);
    }
    std::ranges::sort(sizes);
    int64_t room = mebibytes(config.maxWorkspaceMiB) / 2;
    for (const int64_t size : sizes) {
        room -= size;
        if (room < 0)
            return size - 1;
    }
    return mebibytes(config.maxFileMiB);
}

std::unordered_set<int64_t> inodesOf(const std::unordered_map<std::string, Known> &files)
{
    std::unordered_set<int64_t> inodes;
    for (const auto &[path, known] : files)
        inodes.insert(known.inode);
    return inodes;
}

} // namespace

Survey::Survey(Ledger &ledger, const Coverage &coverage, Suspect suspect)
    : m_ledger(ledger)
    , m_coverage(coverage)
    , m_suspect(std::move(suspect))
    , m_open(ledger.openRecords())
{
    for (const Record &record : m_open) {
        if (record.watchedSince)
            m_watchers.push_back(record.id);
        m_watchedSince = std::max(m_watchedSince, record.watchedSince);
    }
}

bool Survey::lookAtWorkspace(const Stop &stop)
{
    auto unseen = m_ledger.allKnown();
    m_knownInodes = inodesOf(unseen);
    auto walked = m_coverage.walk(m_ignored, stop);
    const bool isWhole = walked.has_value();
    std::vector<FoundFile> found = std::move(walked).value_or(std::vector<FoundFile>());
    const int64_t maxBytes = largestToCopy(found, m_coverage.config());

    std::vector<std::pair<FoundFile, Known>> differing;
    for (FoundFile &file : found) {
        const auto entry = unseen.extract(file.path);
        if (const Known old = entry ? entry.mapped() : Known(); old.signature != file.status.signature)
            differing.emplace_back(std::move(file), old);
    }
    std::ranges::sort(differing, {}, [](const auto &one) -> const std::string & { return one.first.path; });
    for (auto next = differing.begin(); next != differing.end();) {
        throwIfStopped(stop);
        m_ledger.transaction([&] {
            for (int64_t bytes = 0; next != differing.end() && bytes < bytesPerTransaction; ++next) {
                const auto &[file, old] = *next;
                const State now = capture(file.path, file.status, old, maxBytes).state;
                if (!hasComeIntoView(file.path, file.status, old))
                    creditWatchers(file, old, now);
                else if (now.isFile() && file.status.changedAt >= m_watchedSince)
                    creditWatchers(file, {{now.mode, unseenContent}}, now);
                bytes += bytesPerRow + std::min(file.status.size, maxBytes);
            }
        });
    }

    // A file that has come to be ignored is followed for as long as a turn may have to answer for it.
    Changes touched;
    for (const Record &record : m_open)
        touched.merge(m_ledger.changesOf(record.sessionId, {record.seq, record.checkpoint.seq}));
    m_ledger.transaction([&] {
        for (const auto &[path, known] : unseen) {
            if (m_watchers.empty() && !touched.contains(path))
                m_ledger.remember(path, {});
            else
                lookAtPath(path);
        }
    });
    return isWhole;
}

std::optional<State> Survey::lookAtPath(const std::string &path)
{
    const auto status = lookAt(m_coverage.absolute(path));
    if (!status)
        return std::nullopt;
    const Known old = m_ledger.known(path);
    const bool isFirstSight = hasComeIntoView(path, *status, old);
    const State now = captureNamed(path, *status, old).state;
    if (!isFirstSight)
        creditWatchers({path, *status}, old, now);
    return now;
}

void Survey::claim(const std::string &path)
{
    if (const auto status = lookAt(m_coverage.absolute(path))) {
        const Known old = m_ledger.known(path);
        if (const State now = captureNamed(path, *status, old).state; now != old.state && m_suspect.record)
            m_ledger.credit(m_suspect.record, path, {old.state, now});
    }
}

Known Survey::captureNamed(const std::string &path, const FileStatus &status, const Known &old)
{
    if (status.mode && old.signature == status.signature && old.state.isCovered())
        return old;
    const int64_t maxBytes = std::max<int64_t>(maxEditableBytes, mebibytes(m_coverage.config().maxFileMiB));
    return capture(path, status, old, status.mode && m_coverage.isOffLimits(path) ? -1 : maxBytes);
}

Known Survey::capture(const std::string &path, const FileStatus &status, const Known &old, int64_t maxBytes)
{
    Known now{{status.mode}, status.signature, status.inode};
    if (status.mode && !S_ISDIR(status.mode)) {
        const auto content =
            maxBytes < 0 ? std::nullopt : contentOf(m_coverage.absolute(path), status.mode, size_t(maxBytes));
        now.state.content = content ? m_ledger.keep(*content) : -status.signature;
        if (content && isFresh(status, m_startedAt))
            now.signature = 0;
    }
    if (now.state != old.state || now.signature != old.signature)
        m_ledger.remember(path, now);
    return now;
}

// It is neither new nor moved from a known place, so deleting it would undo nothing.
bool Survey::hasComeIntoView(const std::string &path, const FileStatus &status, const Known &old)
{
    if (old.state.mode || !status.mode)
        return false;
    // Saving by renaming, as `sed -i` does, makes an old file look new.
    if (m_coverage.wasIgnored(path))
        return true;
    if (status.bornAt >= m_watchedSince)
        return false;
    if (!m_knownInodes)
        m_knownInodes = inodesOf(m_ledger.allKnown());
    return !m_knownInodes->contains(status.inode);
}

void Survey::creditWatchers(const FoundFile &file, const Known &old, const State &now)
{
    if (old.state == now || (!old.state.isCovered() && old.signature == file.status.signature))
        return;
    for (const int64_t watcher : m_watchers) {
        const bool isDoubtful =
            m_watchers.size() > 1 || watcher != m_suspect.record || !isFromCall(file.status);
        m_ledger.credit(watcher, file.path, {old.state, now, isDoubtful});
    }
}

// A file that is gone has no time, and one whose folder was moved has an old one.
bool Survey::isFromCall(const FileStatus &status) const
{
    return status.changedAt < m_watchedSince || S_ISDIR(status.mode)
           || std::ranges::any_of(
               m_suspect.calls,
               [&](const Suspect::Span &call) {
                   return call.start <= status.changedAt && status.changedAt <= call.end;
               });
}

std::vector<std::string> withMissingFolders(const Coverage &coverage, const std::string &path)
{
    std::vector<std::string> paths{path};
    for (Path folder = Path(path).parent_path();
         folder.has_relative_path() && !statusOf(coverage.absolute(folder)); folder = folder.parent_path())
        paths.insert(paths.begin(), folder);
    return paths;
}

} // namespace graft::checkpoints
