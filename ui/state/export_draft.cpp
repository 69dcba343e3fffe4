#include "ui/state/export_draft.h"

#include "core/domain/error.h"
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
    gather();
}

ExportDraft::~ExportDraft()
{
    m_request.request_stop();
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
        } else if (m_content && !m_gathering) {
            m_redraw.start();
        }
    } catch (const Error& error) {
        m_badValues.insert(name, QString::fromUtf8(error.what()));
    }
    emit changed();
}

const ExportContent& ExportDraft::currentContent() const
{
    if (m_gathering || !m_content) {
        throw Error({}, "the preview is not ready", "Try again once it is.");
    }
    return *m_content;
}

void ExportDraft::gather()
{
    m_request.request_stop();
    m_request = {};
    m_gathering = true;
    m_redraw.stop();
    Job job{.stop = m_request.get_token()};
    job.onProgress = [this, stop = job.stop](const Progress& progress) {
        postTo(this, stop, [this, progress] {
            emit progressed(tr("%1: %2 of %3…")
                                .arg(QString::fromStdString(progress.stage))
                                .arg(progress.done)
                                .arg(progress.total));
        });
    };
    m_worker.run([this, spec = m_spec, job] {
        std::shared_ptr<const ExportContent> content;
        QString problem;
        try {
            job.throwIfStopped();
            content = std::make_shared<const ExportContent>(gatherContent(spec, *m_sources, job));
        } catch (const std::exception& error) {
            problem = QString::fromUtf8(error.what());
        }
        postTo(this, job.stop, [this, content, problem] {
            m_gathering = false;
            m_content = content;
            // So that the command says what the preview does.
            if (content && m_spec.tauFit && !content->inputs.empty()) {
                m_spec.tauFittedOn = static_cast<int>(content->inputs.front().tauFittedOn);
            }
            m_problem = problem;
            draw();
        });
    });
}

void ExportDraft::draw()
{
    try {
        if (m_content && !isTable(m_spec.kind)) {
            m_drawing = drawExport(m_spec, *m_content);
            m_problem.clear();
        }
    } catch (const Error& error) {
        m_problem = QString::fromUtf8(error.what());
    }
    emit changed();
}

} // namespace apn
