#include "tests/support/program.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>
#include <QSignalSpy>

#include <algorithm>
#include <csignal>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>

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

ProgramResult runProgram(const QStringList& arguments, const Hardship& hardship)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& variable : {u"DISPLAY"_s, u"WAYLAND_DISPLAY"_s, u"QT_QPA_PLATFORM"_s}) {
        environment.remove(variable);
    }
    for (const QString& setting : hardship.environment) {
        environment.insert(setting.section(u'=', 0, 0), setting.section(u'=', 1));
    }
    QProcess process;
    process.setChildProcessModifier([&hardship] {
        if (hardship.fileBytes) {
            // OpenMP starts by making a file of this size in /dev/shm. A lower limit would strike there, and
            // leave an empty file that crashes a later process with the same id.
            constexpr qint64 least = 1024;
            const auto bytes = static_cast<rlim_t>(std::max(*hardship.fileBytes, least));
            const rlimit files{.rlim_cur = bytes, .rlim_max = bytes};
            const rlimit cores{};
            setrlimit(RLIMIT_FSIZE, &files);
            setrlimit(RLIMIT_CORE, &cores);
            static_cast<void>(std::signal(SIGXFSZ, hardship.killedThere ? SIG_DFL : SIG_IGN));
        }
        if (hardship.obeysPermissions) {
            prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
            prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
        }
    });
    process.setProcessEnvironment(environment);
    QSignalSpy finished(&process, &QProcess::finished);
    process.start(programPath(), arguments);
    const bool ended = finished.wait(120s) && process.exitStatus() == QProcess::NormalExit;
    return {.status = ended ? process.exitCode() : -1,
            .output = QString::fromUtf8(process.readAllStandardOutput()),
            .messages = QString::fromUtf8(process.readAllStandardError())};
}

} // namespace apn::test
