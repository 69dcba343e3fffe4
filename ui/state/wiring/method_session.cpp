#include "ui/state/wiring/method_session.h"

#include "core/base/error.h"

namespace apn {

MethodSession::MethodSession(RunnerOptions runner, QObject* parent)
    : QObject(parent)
    , m_runner(std::move(runner))
{
    connect(&m_task, &LatestTask::progressed, this, [this](const Progress& progress) {
        m_progress = progress;
        emit changed();
    });
    connect(&m_task, &LatestTask::noticed, this, [this](const QString& notice) {
        m_notices.append(notice);
        emit changed();
    });
    connect(&m_task, &LatestTask::failed, this, [this](const QString& problem) {
        m_problem = problem;
        emit changed();
    });
}

void MethodSession::start(const MethodOptions& options, const QString& folder)
{
    m_progress = {};
    m_notices.clear();
    m_problem.clear();
    m_report.reset();
    m_figures.clear();
    m_task.start([this, options, folder](const Job& job) {
        MethodOptions chosen = options;
        chosen.training.device = selectDevice(m_runner.device, m_runner.threads);
        return [this, folder,
                report = std::make_shared<const MethodReport>(reportOnMethods(chosen, folder, job))] {
            m_report = report;
            addFigures(folder);
            emit reportChanged();
            emit changed();
        };
    });
    emit reportChanged();
    emit changed();
}

void MethodSession::addFigures(const QString& folder)
{
    try {
        m_figures = drawMethodFigures(m_report->results, {});
    } catch (const Error& error) {
        m_problem = QString::fromUtf8(error.what());
        return;
    }
    m_task.start([this, folder, report = m_report, figures = m_figures](const Job&) {
        writeMethodFigures(folder, *report, figures);
        return [this] { emit changed(); };
    });
}

void MethodSession::cancel()
{
    m_task.cancel();
    emit changed();
}

} // namespace apn
