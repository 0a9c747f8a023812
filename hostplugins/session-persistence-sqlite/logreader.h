#pragma once

#include "api/log.h"
#include "api/rewind.h"
#include "host/database.h"

#include <QStringMatcher>

namespace graft::sqlite {

/// One damaged record must not keep the rest from opening, so this gives a discarded value for it.
Json parseStored(std::string_view text);

/// Reads one session's events, as its latest rewind leaves them. Make it within a transaction.
class LogReader
{
public:
    /// What was spent up to and including a seq. It is stored, so that no reader adds up a whole log.
    struct Tally
    {
        int64_t through = 0;
        api::Spending spending;
    };

    LogReader(Database &database, int64_t session);

    const api::SessionRewound &rewound() const { return m_rewound; }
    api::EventPage read(const api::EventQuery &query) const;
    api::LogSummary summary() const;
    Tally tally() const;
    std::vector<api::OutlineEntry> outline() const;
    std::vector<api::FoundEvent> find(const api::FindParams &params) const;

private:
    void findInMessages(const QStringMatcher &matcher, std::vector<api::FoundEvent> &found) const;
    void findInCalls(const api::FindParams &params, std::vector<api::FoundEvent> &found) const;
    std::optional<api::SessionEvent> latest(std::string type) const;
    std::vector<std::string> types() const;
    int64_t lastSeq() const;
    int64_t contextTokens() const;

    Database &m_database;
    int64_t m_session;
    api::SessionRewound m_rewound;
};

} // namespace graft::sqlite
