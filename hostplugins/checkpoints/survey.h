#pragma once

#include "coverage.h"
#include "ledger.h"

#include <unordered_set>

namespace graft::checkpoints {

/// The record on whose behalf files are looked at, and when its calls ran.
struct Suspect
{
    struct Span
    {
        Moment start = 0;
        Moment end = INT64_MAX;
    };

    int64_t record = 0;
    std::vector<Span> calls;
};

/// One look at files. It brings the ledger up to date, and credits what differs to each open record that
/// watches the workspace; so a record misses nothing, whichever session or process looked last.
class Survey
{
public:
    Survey(Ledger &ledger, const Coverage &coverage, Suspect suspect = {});

    /// False if there are too many files, in which case only the known ones are looked at. Throws Cancelled.
    bool lookAtWorkspace(const Stop &stop);
    /// What that look passed over.
    std::set<std::string> takeIgnored() { return std::move(m_ignored); }

    /// These take paths that may be ignored or outside the workspace, and belong in a transaction.
    /// Nothing if the path cannot be looked at.
    std::optional<State> lookAtPath(const std::string &path);
    /// What differs is known to be the suspect's work.
    void claim(const std::string &path);

private:
    Known capture(const std::string &path, const FileStatus &status, const Known &old, int64_t maxBytes);
    Known captureNamed(const std::string &path, const FileStatus &status, const Known &old);
    bool hasComeIntoView(const std::string &path, const FileStatus &status, const Known &old);
    void creditWatchers(const FoundFile &file, const Known &old, const State &now);
    bool isFromCall(const FileStatus &status) const;

    Ledger &m_ledger;
    const Coverage &m_coverage;
    Suspect m_suspect;
    std::vector<Record> m_open;
    std::vector<int64_t> m_watchers;
    std::set<std::string> m_ignored;
    Moment m_watchedSince = 0;
    Moment m_startedAt = fileClock();
    /// As they were before this look.
    std::optional<std::unordered_set<int64_t>> m_knownInodes;
};

/// The path, after those of its folders that do not exist yet.
std::vector<std::string> withMissingFolders(const Coverage &coverage, const std::string &path);

} // namespace graft::checkpoints
