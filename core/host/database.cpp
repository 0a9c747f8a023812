#include "host/database.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <QUrl>

namespace graft::sqlite {

std::string_view Row::text(int column) const
{
    const auto *bytes = static_cast<const char *>(sqlite3_column_blob(m_statement, column));
    return {bytes, size_t(sqlite3_column_bytes(m_statement, column))};
}

Database::Database(Path path, Access access)
    : m_path(std::move(path))
{
    sqlite3 *connection = nullptr;
    std::string name = m_path;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    if (access == Access::ReadOnly) {
        // With no write-ahead log to read, the file is whole by itself and needs no index beside it.
        const bool isWhole = QFileInfo(qs(name + "-wal")).size() == 0;
        name = QUrl::fromLocalFile(qs(name)).toEncoded().toStdString() + (isWhole ? "?immutable=1" : "");
        flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
    }
    const int status = sqlite3_open_v2(name.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(connection);
    check(status);
    sqlite3_busy_timeout(connection, 15'000);
}

Database::~Database()
{
    for (const auto &[sql, statement] : m_statements)
        sqlite3_finalize(statement);
}

void Database::script(const char *sql)
{
    check(sqlite3_exec(m_connection.get(), sql, nullptr, nullptr, nullptr));
}

void Database::query(std::string_view sql, std::initializer_list<Value> values,
                     const std::function<bool(Row)> &onRow)
{
    const auto known = m_statements.find(sql);
    sqlite3_stmt *statement = known == m_statements.end() ? nullptr : known->second;
    if (!statement) {
        check(sqlite3_prepare_v3(m_connection.get(), sql.data(), int(sql.size()), SQLITE_PREPARE_PERSISTENT,
                                 &statement, nullptr));
        m_statements.emplace(sql, statement);
    }
    const auto reset = qScopeGuard([&] { sqlite3_reset(statement); });
    int place = 0;
    for (const Value &value : values) {
        if (const auto *text = std::get_if<std::string_view>(&value))
            check(sqlite3_bind_text64(statement, ++place, text->empty() ? "" : text->data(), text->size(),
                                      SQLITE_STATIC, SQLITE_UTF8));
        else
            check(sqlite3_bind_int64(statement, ++place, std::get<int64_t>(value)));
    }
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (onRow && !onRow(Row(statement)))
            return;
    }
    check(status);
}

int64_t Database::number(std::string_view sql, std::initializer_list<Value> values)
{
    int64_t result = 0;
    query(sql, values, [&](Row row) {
        result = row.number(0);
        return false;
    });
    return result;
}

void Database::transaction(const std::function<void()> &body)
{
    enclose("BEGIN IMMEDIATE", body);
}

void Database::snapshot(const std::function<void()> &body)
{
    enclose("BEGIN", body);
}

bool Database::hasMoved() const
{
    int moved = 0;
    sqlite3_file_control(m_connection.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void Database::enclose(const char *begin, const std::function<void()> &body)
{
    query(begin);
    auto rollBack =
        qScopeGuard([this] { sqlite3_exec(m_connection.get(), "ROLLBACK", nullptr, nullptr, nullptr); });
    body();
    query("COMMIT");
    rollBack.dismiss();
}

void Database::check(int status) const
{
    if (status == SQLITE_OK || status == SQLITE_DONE)
        return;
    const Failure failure(m_path, sqlite3_errmsg(m_connection.get()), status);
    // Closing would otherwise write into the damaged file, and delete its write-ahead log.
    if (failure.isCorruption())
        sqlite3_db_config(m_connection.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    throw Failure(failure);
}

} // namespace graft::sqlite
