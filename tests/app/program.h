#pragma once

#include <QJsonObject>
#include <QStringList>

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

/// Runs the built apnscope with no display. This thread's events go on meanwhile.
ProgramResult runProgram(const QStringList& arguments);

} // namespace apn::test
