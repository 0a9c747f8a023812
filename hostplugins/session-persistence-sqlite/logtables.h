#pragma once

#include "host/database.h"
#include "host/sessionstore.h"

namespace graft::sqlite {

/// The sessions' tables, as docs/sessions.md describes them. Every call blocks; they mirror SessionStore's.
class LogTables
{
public:
    /// Makes the tables if the file is new. Throws if a newer Graft wrote it.
    explicit LogTables(const Path &path);

    void write(const SessionStore::Batch &batch);
    api::EventPage read(const std::string &id, int64_t after, size_t maxBytes);
    std::optional<api::SessionInfo> find(const std::string &id);
    std::vector<api::SessionInfo> list();
    void copy(const std::string &from, int64_t through, const api::SessionInfo &to);
    void remove(const std::string &id);
    std::vector<api::SearchHit> search(const api::SearchParams &params);

    /// Changes when another connection commits.
    int64_t dataVersion();

private:
    void setDurability(Durability durability);
    int64_t keyOf(const std::string &id);
    int64_t saveInfo(const api::SessionInfo &info);

    Database m_database;
    std::optional<Durability> m_durability;
};

} // namespace graft::sqlite
