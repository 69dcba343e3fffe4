#pragma once

#include "core/base/error.h"

#include <QString>

#include <memory>
#include <span>

struct sqlite3;
struct sqlite3_stmt;

namespace apn {

/// The file is not a run, or no longer a sound one.
class DamagedRun : public Error
{
public:
    explicit DamagedRun(const QString& path, bool isRun = true)
        : Error(path.toStdString(), isRun ? "the run is damaged" : "this is not a run",
                isRun ? "Delete it, and score the images again." : "")
    {
    }
};

/// An SQLite file, for one thread at a time. Every failure is an Error that names the file. SQLite's own
/// interface is used because Qt SQL wraps each value in a QVariant, and a run of a million rows must open in
/// two seconds.
class Database
{
public:
    Database(const QString& path, bool create);

    void execute(const char* sql) const;
    /// Runs `changes`, and keeps all of them or none.
    template <typename Changes>
    void transaction(Changes changes) const
    {
        execute("BEGIN IMMEDIATE");
        try {
            changes();
            execute("COMMIT");
        } catch (...) {
            rollBack();
            throw;
        }
    }

private:
    friend class Statement;

    void check(int result) const;
    void rollBack() const;

    QString m_path;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

/// The database must outlive it. Parameters and columns are numbered from 0.
class Statement
{
public:
    Statement(const Database& database, const char* sql);

    /// Starts it anew with these parameters.
    template <typename... Values>
    Statement& with(const Values&... values)
    {
        reset();
        if constexpr (sizeof...(values) > 0) {
            int index = 0;
            (bind(index++, values), ...);
        }
        return *this;
    }
    /// Moves to the next row, or carries out a change. False when there is no row.
    bool step();

    std::int64_t integer(int column) const;
    double real(int column) const;
    /// Text or a blob, valid until the next step.
    std::string_view bytes(int column) const;

private:
    void reset();
    template <std::integral Integer>
    void bind(int index, Integer value)
    {
        bindInteger(index, static_cast<std::int64_t>(value));
    }
    void bindInteger(int index, std::int64_t value);
    void bind(int index, double value);
    void bind(int index, std::string_view text);
    void bind(int index, std::span<const std::byte> blob);

    const Database* m_database;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_handle;
};

} // namespace apn
