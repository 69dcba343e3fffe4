#include "ui/state/training_session.h"

#include "core/domain/unused_name.h"
#include "core/pipeline/files/csv.h"
#include "core/pipeline/models/model_file.h"
#include "core/pipeline/models/model_output.h"

#include <QDir>
#include <QFile>

namespace apn {
namespace {

TrainingOptions forOutput(TrainingOptions options, const QString& output)
{
    options.name = QFileInfo(output).completeBaseName().toStdString();
    options.statePath = output.isEmpty() ? QString() : trainingStatePath(output);
    return options;
}

/// Returns its path. It replaces no file that has other content.
QString writeHeldOut(const QString& model, const std::vector<HeldOutImage>& images)
{
    const QDir folder = QFileInfo(model).absoluteDir();
    std::string text = "path,label\n";
    for (const HeldOutImage& image : images) {
        text += csvCell(folder.relativeFilePath(QFileInfo(image.path).absoluteFilePath()).toStdString()) +
                ',' + csvCell(image.className) + '\n';
    }
    const auto pathOf = [&](const std::string& name) {
        return folder.filePath(QString::fromStdString(name + ".csv"));
    };
    const QString path = pathOf(unusedName(
        QFileInfo(model).completeBaseName().toStdString() + "-held-out", [&](const std::string& name) {
            QFile file(pathOf(name));
            return file.exists() &&
                   !(file.open(QIODevice::ReadOnly) && file.read(std::ssize(text) + 1).toStdString() == text);
        }));
    writeFile(path, text);
    return path;
}

} // namespace

TrainingSession::TrainingSession(EngineOptions engine, QObject* parent)
    : QObject(parent)
    , m_engine(std::move(engine))
{
}

TrainingSession::~TrainingSession()
{
    m_stop.request_stop();
}

void TrainingSession::run(Status status, const std::function<std::function<void()>(const Job&)>& work)
{
    m_stop.request_stop();
    m_stop = {};
    m_status = status;
    m_messages.clear();
    m_progress = {};
    emit changed();
    const auto post = [this, turn = ++m_turn](const std::function<void()>& change) {
        postTo(this, [this, turn, change] {
            if (turn == m_turn) {
                change();
                emit changed();
            }
        });
    };
    const Job job{
        .stop = m_stop.get_token(),
        .onProgress = [this,
                       post](const Progress& progress) { post([this, progress] { setProgress(progress); }); },
        .onNotice =
            [this, post](const std::string& notice) {
                post([this, notice] { m_messages.append(QString::fromStdString(notice)); });
            }};
    m_worker.run([this, work, job, post] {
        try {
            job.throwIfStopped();
            post(work(job));
        } catch (const Cancelled&) {
            post([this] { m_status = Status::Stopped; });
        } catch (const std::exception& error) {
            post([this, problem = QString::fromUtf8(error.what())] {
                m_status = Status::Failed;
                m_messages = {problem};
            });
        }
    });
}

void TrainingSession::check(const TrainingOptions& options, const QString& output)
{
    run(Status::Checking, [this, output, chosen = forOutput(options, output)](const Job& job) {
        if (!output.isEmpty()) {
            requireModelOutput(output, chosen.backbone, QStringLiteral("backbone file"));
        }
        return [this, preview = previewTraining(chosen, job)] {
            m_preview = preview;
            m_status = Status::Checked;
        };
    });
}

void TrainingSession::start(const TrainingOptions& options, const QString& output)
{
    m_points.clear();
    run(Status::Training, [this, output, given = forOutput(options, output)](const Job& job) {
        TrainingOptions chosen = given;
        chosen.device = selectDevice(m_engine.device, m_engine.threads);
        chosen.onCurvePoint = [this, &job](const CurvePoint& point) {
            postTo(this, job.stop, [this, point] {
                m_points.push_back(point);
                emit pointAdded();
            });
        };
        const TrainingResult result = train(chosen, job);
        writeModel(output, result.model);
        discardTrainingState(chosen.statePath);
        return [this, summary = result.summary, table = writeHeldOut(output, result.heldOut)] {
            m_heldOutTable = table;
            std::ranges::transform(summary, std::back_inserter(m_messages), QString::fromStdString);
            m_status = Status::Done;
        };
    });
}

void TrainingSession::cancel()
{
    if (m_status == Status::Training) {
        m_stop.request_stop();
        m_status = Status::Stopping;
        emit changed();
    }
}

void TrainingSession::setProgress(const Progress& progress)
{
    if (std::exchange(m_progress, progress).stage != progress.stage) {
        m_doneAtStart = progress.done;
        m_stageTime.start();
    }
}

std::optional<double> TrainingSession::secondsLeft() const
{
    const auto done = static_cast<double>(m_progress.done - m_doneAtStart);
    if (done <= 0 || m_progress.total == 0) {
        return std::nullopt;
    }
    return static_cast<double>(m_stageTime.elapsed()) / 1000 *
           static_cast<double>(m_progress.total - m_progress.done) / done;
}

} // namespace apn
