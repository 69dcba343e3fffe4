#pragma once

#include "core/base/job.h"
#include "ui/state/common/worker.h"

namespace apn {

/// Runs one long task at a time, such as a download or an export, and keeps what the user should be told.
class TaskRunner : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;
    ~TaskRunner() override;
    Q_DISABLE_COPY_MOVE(TaskRunner)

    /// `task` runs in the background and returns its closing message; `onSuccess` then runs on this thread.
    /// It is refused, with a message, while another task runs.
    void start(const QString& title, const std::function<QString(const Job&)>& task,
               const std::function<void()>& onSuccess = {});
    void cancel();

    bool isRunning() const { return m_running; }
    const Progress& progress() const { return m_progress; }

    /// The last task's outcome, or any other news, as plain text. Empty if there is none.
    const QString& message() const { return m_message; }
    bool isProblem() const { return m_isProblem; }
    void tell(const QString& message, bool isProblem = false);

signals:
    void changed();

private:
    bool m_running = false;
    Progress m_progress;
    QString m_message;
    bool m_isProblem = false;
    std::stop_source m_stop;
    Worker m_worker;
};

} // namespace apn
