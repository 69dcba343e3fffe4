#include "ui/state/common/task_runner.h"

#include <QElapsedTimer>

namespace apn {

TaskRunner::~TaskRunner()
{
    m_stop.request_stop();
}

void TaskRunner::start(const QString& title, const std::function<QString(const Job&)>& task,
                       const std::function<void()>& onSuccess)
{
    if (m_running) {
        tell(tr("Wait for this to finish, or cancel it, and then try again."), true);
        return;
    }
    m_running = true;
    m_progress = {.stage = title.toStdString()};
    m_stop = {};
    tell({});
    m_worker.run([this, task, onSuccess, stop = m_stop.get_token()] {
        constexpr int millisecondsBetweenReports = 100;
        QElapsedTimer sinceReport;
        QString firstNotice;
        int notices = 0;
        Job job{.stop = stop};
        job.onProgress = [&](const Progress& progress) {
            if (!sinceReport.isValid() || progress.total == 0 ||
                sinceReport.hasExpired(millisecondsBetweenReports)) {
                sinceReport.start();
                postTo(this, [this, progress] {
                    m_progress = progress;
                    emit changed();
                });
            }
        };
        job.onNotice = [&](const std::string& notice) {
            if (notices++ == 0) {
                firstNotice = QString::fromStdString(notice);
            }
        };

        QString message;
        bool succeeded = false;
        try {
            message = task(job);
            succeeded = true;
        } catch (const Cancelled&) {
            message.clear();
        } catch (const std::exception& error) {
            message = QString::fromUtf8(error.what());
        }
        if (notices > 0) {
            message += u' ' + tr("Problems: %1. The first: %2").arg(QString::number(notices), firstNotice);
        }
        postTo(this, [=, this] {
            m_running = false;
            tell(message, !succeeded || notices > 0);
            if (succeeded && onSuccess) {
                onSuccess();
            }
        });
    });
}

void TaskRunner::cancel()
{
    m_stop.request_stop();
}

void TaskRunner::tell(const QString& message, bool isProblem)
{
    m_message = message;
    m_isProblem = isProblem;
    emit changed();
}

} // namespace apn
