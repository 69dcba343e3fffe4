#pragma once

#include "ui/exporting/method_report.h"
#include "ui/state/common/latest_task.h"
#include "ui/state/inspect/model_runner.h"

namespace apn {

/// Compares the methods and writes their folder, in the background. Destroying it cancels that.
class MethodSession : public QObject
{
    Q_OBJECT

public:
    /// `runner` gives the device.
    explicit MethodSession(RunnerOptions runner, QObject* parent = nullptr);

    void start(const MethodOptions& options, const QString& folder);
    void cancel();

    bool isRunning() const { return m_task.isBusy(); }
    const Progress& progress() const { return m_progress; }
    /// Both are plain text. The problem is empty unless the last start failed.
    const QStringList& notices() const { return m_notices; }
    const QString& problem() const { return m_problem; }
    /// Null until the last start has written its tables.
    const std::shared_ptr<const MethodReport>& report() const { return m_report; }
    const std::vector<MethodFigure>& figures() const { return m_figures; }

signals:
    void changed();
    /// There is another report, or none.
    void reportChanged();

private:
    void addFigures(const QString& folder);

    RunnerOptions m_runner;
    Progress m_progress;
    QStringList m_notices;
    QString m_problem;
    std::shared_ptr<const MethodReport> m_report;
    std::vector<MethodFigure> m_figures;
    LatestTask m_task{LatestTask::Running::IsCancelled};
};

} // namespace apn
