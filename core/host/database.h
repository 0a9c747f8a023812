#pragma once

#include "kernel/files.h"

#include <functional>
#include <map>
#include <sqlite3.h>
#include <variant>

namespace graft::sqlite {

using Value = std::variant<int64_t, std::string_view>;

struct Failure : Error
{
    Failure(const Path &file, std::string_view cause, int status)
        : Error("%1: %2", file, cause)
        , code(status)
    {}

    /// SQLite itself has found the file to be damaged.
    bool isCorruption() const { return code == SQLITE_CORRUPT || code == SQLITE_NOTADB; }
    /// Also where a statement does not fit the tables, which damage can cause.
    bool mayBeDamage() const { return isCorruption() || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT; }

    int code;
};

/// ReadOnly needs no free space and no right to write, and is for a moment's use.
enum class Access { ReadWrite, ReadOnly };

/// The current row of a query.
class Row
{
public:
    explicit Row(sqlite3_stmt *statement)
        : m_statement(statement)
    {}

    int64_t number(int column) const { return sqlite3_column_int64(m_statement, column); }
    std::string_view text(int column) const;

private:
    sqlite3_stmt *m_statement;
};

/// One connection, for one thread at a time. Every failure throws a Failure that names the file.
class Database
{
public:
    explicit Database(Path path, Access access = Access::ReadWrite);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    /// Runs statements that take no values.
    void script(const char *sql);
    /// Runs one statement, which is prepared once and kept. `onRow` returns whether it wants another.
    void query(std::string_view sql, std::initializer_list<Value> values = {},
               const std::function<bool(Row)> &onRow = {});
    /// The first column of the first row; 0 if there is none.
    int64_t number(std::string_view sql, std::initializer_list<Value> values = {});
    /// Commits what `body` does, or nothing if it throws.
    void transaction(const std::function<void()> &body);
    /// Runs `body` on the file as it is at one moment.
    void snapshot(const std::function<void()> &body);
    /// Whether its path now leads to another file, or to none. Closing it then touches nothing at that path.
    bool hasMoved() const;

private:
    void enclose(const char *begin, const std::function<void()> &body);
    void check(int status) const;

    Path m_path;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> m_connection{nullptr, sqlite3_close_v2};
    std::map<std::string, sqlite3_stmt *, std::less<>> m_statements;
};

} // namespace graft::sqlite
