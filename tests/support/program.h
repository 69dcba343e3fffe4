#pragma once

#include <QJsonObject>
#include <QStringList>

#include <optional>

namespace apn::test {

struct ProgramResult
{
    int status = -1; ///< -1 if it crashed or hung
    QString output;
    QString messages;

    /// The output, read as one JSON object a line.
    QList<QJsonObject> objects() const;
};

QString programPath();

/// What a run of the program must cope with.
struct Hardship
{
    /// No file can grow past this, or past 1 KiB if that is more. Without `killedThere` the write fails, as
    /// on a full disk.
    std::optional<qint64> fileBytes;
    bool killedThere = false;      ///< in the middle of that write
    bool obeysPermissions = false; ///< even if the tests run as root
    QStringList environment;       ///< each as NAME=value
};

/// Runs the built apnscope with no display. This thread's events go on meanwhile.
ProgramResult runProgram(const QStringList& arguments, const Hardship& hardship = {});

} // namespace apn::test
