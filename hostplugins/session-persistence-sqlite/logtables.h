#pragma once

#include "damagedfile.h"
#include "host/sessionstore.h"
#include "logreader.h"

namespace graft::sqlite {

/// The sessions' tables, as docs/sessions.md describes them. Every call blocks; they mirror SessionStore's.
class LogTables
{
public:
    /// Makes the tables if the file is new, or brings them up to date. Throws if a newer Graft wrote it.
    explicit LogTables(const Path &path, Access access = Access::ReadWrite);

    /// Whether the file's damage is the cause. It may read the whole file.
    static bool isDamaged(const Path &path, const Failure &failure);
    /// Fills new tables with the sessions and events that can be read there.
    void takeFrom(const DamagedFile &damaged);

    void write(const SessionStore::Batch &batch);
    /// What `ask` gets from a LogReader of the session.
    template<class Ask>
    auto read(const std::string &id, const Ask &ask)
    {
        std::invoke_result_t<Ask, LogReader> result;
        m_database.snapshot([&] { result = ask(LogReader(m_database, keyOf(id))); });
        return result;
    }
    std::optional<api::SessionInfo> find(const std::string &id);
    std::vector<api::SessionInfo> list();
    void copy(const std::string &from, int64_t through, const api::SessionInfo &to);
    void remove(const std::vector<std::string> &ids);
    std::vector<api::SearchHit> search(const api::SearchParams &params);

    /// Changes when another connection commits.
    int64_t dataVersion();

private:
    void addEvent(int64_t session, const api::SessionEvent &event);
    void upgrade(int64_t version);
    void saveTally(int64_t session);
    void setDurability(Durability durability);
    int64_t keyOf(const std::string &id);
    int64_t saveInfo(const api::SessionInfo &info);

    Database m_database;
    std::optional<Durability> m_durability;
};

} // namespace graft::sqlite
