#pragma once

#include "kernel/files.h"

#include <QFile>
#include <functional>
#include <map>
#include <variant>

namespace graft::sqlite {

/// Reads a database and its write-ahead log page by page, as https://sqlite.org/fileformat.html lays them
/// out. SQLite stops at the first fault, and its recovery interface is not in the shared library. This
/// trusts no byte and changes none. No connection of this process may have the file open.
class DamagedFile
{
public:
    using Field = std::variant<std::monostate, int64_t, std::string>;
    using Record = std::vector<Field>;

    explicit DamagedFile(const Path &path);

    /// Whether SQLite would silently discard commits in the log.
    bool hasStrandedCommits() const { return m_strandedCommits > 1; }
    /// Each row that can be decoded, of whatever table, with its rowid.
    void forEachRow(const std::function<void(int64_t, const Record &)> &take) const;

private:
    void readLog(std::string_view log);
    std::string_view page(uint64_t number) const;
    std::string payload(std::string_view cell, uint64_t size) const;

    QFile m_file;
    QFile m_log;
    std::string_view m_pages;
    /// The log's latest version of each page.
    std::map<uint64_t, std::string_view> m_logged;
    /// Those after the first bad checksum. A crash in mid-write can leave one.
    int m_strandedCommits = 0;
};

} // namespace graft::sqlite
