#pragma once

#include "tests/support/test_files.h"

#include <QProcess>

namespace apn::test {

/// Packs the content of a folder of the scratch folder, in the format that the name's ending stands for, and
/// returns the archive's path. The `options` are bsdtar's.
inline QString writeArchive(const Scratch& scratch, const QString& name, const QString& folder,
                            const QStringList& options = {})
{
    const QStringList arguments =
        QStringList{QStringLiteral("-caf"), scratch.path(name), QStringLiteral("-C"), scratch.path(folder)} +
        options + QStringList{QStringLiteral(".")};
    QProcess bsdtar;
    bsdtar.setEnvironment(QProcess::systemEnvironment() << QStringLiteral("LC_ALL=C.UTF-8"));
    bsdtar.start(QStringLiteral("bsdtar"), arguments);
    if (!bsdtar.waitForFinished() || bsdtar.exitCode() != 0) {
        throw std::runtime_error("bsdtar failed: " + bsdtar.readAllStandardError().toStdString());
    }
    return scratch.path(name);
}

} // namespace apn::test
