#include "tests/app/program.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>
#include <QSignalSpy>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn::test {

QList<QJsonObject> ProgramResult::objects() const
{
    QList<QJsonObject> list;
    for (const QString& line : output.split(u'\n', Qt::SkipEmptyParts)) {
        list.append(QJsonDocument::fromJson(line.toUtf8()).object());
    }
    return list;
}

QString programPath()
{
    return QCoreApplication::applicationDirPath() + u"/../apnscope";
}

ProgramResult runProgram(const QStringList& arguments)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& variable : {u"DISPLAY"_s, u"WAYLAND_DISPLAY"_s, u"QT_QPA_PLATFORM"_s}) {
        environment.remove(variable);
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    QSignalSpy finished(&process, &QProcess::finished);
    process.start(programPath(), arguments);
    const bool ended = finished.wait(120s) && process.exitStatus() == QProcess::NormalExit;
    return {.status = ended ? process.exitCode() : -1,
            .output = QString::fromUtf8(process.readAllStandardOutput()),
            .messages = QString::fromUtf8(process.readAllStandardError())};
}

} // namespace apn::test
