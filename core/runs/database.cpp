#include "core/runs/database.h"

#include "core/files/file_io.h"

#include <QFileInfo>

#include <sqlite3.h>

using namespace Qt::StringLiterals;

namespace apn {

Database::Database(const QString& path, bool create)
    : m_path(path)
    , m_handle(nullptr, sqlite3_close_v2)
{
    constexpr int busyMilliseconds = 30'000;
    // A reader asks to write too, so that it can undo the half-written batch of a killed process. SQLite
    // settles for reading where it must. The path is absolute so that it cannot be taken for ":memory:" or a
    // URI.
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    sqlite3* handle = nullptr;
    const int result =
        sqlite3_open_v2(QFileInfo(path).absoluteFilePath().toUtf8().constData(), &handle, flags, nullptr);
    m_handle.reset(handle);
    check(result);
    sqlite3_busy_timeout(handle, busyMilliseconds);
}

void Database::execute(const char* sql) const
{
    check(sqlite3_exec(m_handle.get(), sql, nullptr, nullptr, nullptr));
}

void Database::rollBack() const
{
    // It fails only where SQLite has rolled back by itself, or will at the next opening.
    sqlite3_exec(m_handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::check(int result) const
{
    const QString said = result == SQLITE_OK ? QString() : QString::fromUtf8(sqlite3_errmsg(m_handle.get()));
    switch (result) {
    case SQLITE_OK:
        return;
    case SQLITE_NOTADB:
        throw DamagedRun(m_path, false);
    case SQLITE_CORRUPT:
        throw DamagedRun(m_path);
    case SQLITE_FULL:
    case SQLITE_IOERR:
        throw fileError(m_path, u"the run cannot be read or written (%1)"_s.arg(said),
                        u"If the disk is full, make room and score again: what was scored so far is kept."_s);
    default:
        throw fileError(m_path, u"the run cannot be used (%1)"_s.arg(said));
    }
}

Statement::Statement(const Database& database, const char* sql)
    : m_database(&database)
    , m_handle(nullptr, sqlite3_finalize)
{
    sqlite3_stmt* handle = nullptr;
    database.check(sqlite3_prepare_v2(database.m_handle.get(), sql, -1, &handle, nullptr));
    m_handle.reset(handle);
}

bool Statement::step()
{
    const int result = sqlite3_step(m_handle.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) {
        m_database->check(result);
    }
    return result == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const
{
    return sqlite3_column_int64(m_handle.get(), column);
}

double Statement::real(int column) const
{
    return sqlite3_column_double(m_handle.get(), column);
}

std::string_view Statement::bytes(int column) const
{
    const auto* data = static_cast<const char*>(sqlite3_column_blob(m_handle.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(m_handle.get(), column))};
}

void Statement::reset()
{
    sqlite3_reset(m_handle.get());
}

void Statement::bindInteger(int index, std::int64_t value)
{
    m_database->check(sqlite3_bind_int64(m_handle.get(), index + 1, value));
}

void Statement::bind(int index, double value)
{
    m_database->check(sqlite3_bind_double(m_handle.get(), index + 1, value));
}

void Statement::bind(int index, std::string_view text)
{
    m_database->check(sqlite3_bind_text64(m_handle.get(), index + 1, text.data(), text.size(),
                                          SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, std::span<const std::byte> blob)
{
    m_database->check(
        sqlite3_bind_blob64(m_handle.get(), index + 1, blob.data(), blob.size(), SQLITE_TRANSIENT));
}

} // namespace apn
