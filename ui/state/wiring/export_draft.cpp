#include "ui/state/wiring/export_draft.h"

#include "core/base/error.h"
#include "ui/exporting/export_file.h"
#include "ui/exporting/export_options.h"

using namespace std::chrono_literals;

namespace apn {

ExportDraft::ExportDraft(ExportSpec spec, std::shared_ptr<ExportSources> sources, QObject* parent)
    : QObject(parent)
    , m_spec(std::move(spec))
    , m_sources(std::move(sources))
{
    m_redraw.setSingleShot(true);
    m_redraw.setInterval(60ms); // so that typing is not held up by drawing
    connect(&m_redraw, &QTimer::timeout, this, &ExportDraft::draw);
    connect(&m_gathering, &LatestTask::progressed, this, [this](const Progress& progress) {
        emit progressed(tr("%1: %2 of %3…")
                            .arg(QString::fromStdString(progress.stage))
                            .arg(progress.done)
                            .arg(progress.total));
    });
    const auto fail = [this](const QString& problem) {
        m_content.reset();
        m_problem = problem;
        emit changed();
    };
    connect(&m_gathering, &LatestTask::failed, this, fail);
    connect(&m_gathering, &LatestTask::stopped, this,
            [fail] { fail(tr("Another model is now in use. Export this again.")); });
    connect(&m_arranging, &LatestTask::failed, this, [this](const QString& problem) {
        m_problem = problem;
        emit changed();
    });
    gather();
}

void ExportDraft::setOption(const QString& name, const QStringList& values)
{
    ExportSpec spec = m_spec;
    try {
        const ExportOption& option = exportOption(name);
        option.reset(spec);
        for (const QString& value : values) {
            option.set(spec, value);
        }
        m_badValues.remove(name);
        if (!haveSameContent(std::exchange(m_spec, spec), spec)) {
            gather();
        } else if (m_content && !m_gathering.isBusy()) {
            m_redraw.start();
        }
    } catch (const Error& error) {
        m_badValues.insert(name, QString::fromUtf8(error.what()));
    }
    emit changed();
}

ExportContent ExportDraft::currentContent() const
{
    if (m_gathering.isBusy() || !m_content) {
        throw Error({}, "the preview is not ready", "Try again once it is.");
    }
    ExportContent content = *m_content;
    layOutPlot(m_spec, content);
    return content;
}

void ExportDraft::gather()
{
    m_redraw.stop();
    m_arranging.cancel();
    m_gathering.start([this, spec = m_spec](const Job& job) {
        return [this, content = std::make_shared<const ExportContent>(gatherContent(spec, *m_sources, job))] {
            m_content = content;
            // So that the command says what the preview does.
            if (m_spec.tauFit && !content->inputs.empty()) {
                m_spec.tauFittedOn = static_cast<int>(content->inputs.front().tauFittedOn);
            }
            m_problem.clear();
            draw();
        };
    });
}

void ExportDraft::draw()
{
    try {
        if (m_content && !isTable(m_spec.kind)) {
            ExportContent content = *m_content;
            layOutPlot(m_spec, content);
            m_arranging.start([this, spec = m_spec, content](const Job&) {
                return [this, drawing = drawExport(spec, content)] {
                    m_drawing = drawing;
                    m_problem.clear();
                    emit changed();
                };
            });
        }
    } catch (const Error& error) {
        m_problem = QString::fromUtf8(error.what());
    }
    emit changed();
}

} // namespace apn
