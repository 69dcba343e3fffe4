#include "ui/state/inspect/model_runner.h"

#include "core/base/names.h"
#include "core/files/file_io.h"
#include "core/images/overlay.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"

#include <QFileInfo>

#include <future>

namespace apn {

ModelRunner::ModelRunner(RunnerOptions options, QObject* parent)
    : QObject(parent)
    , m_options(std::move(options))
    , m_precision(m_options.precision)
    , m_modelPath(m_options.modelPath)
{
}

ModelRunner::~ModelRunner()
{
    m_loading.request_stop();
}

void ModelRunner::load(const QString& backboneFile)
{
    m_status = Status::Loading;
    m_problem.clear();
    emit statusChanged();

    m_loading = {};
    const Job job{.stop = m_loading.get_token(), .onProgress = [this](const Progress& progress) {
                      postTo(this, [this, progress] { emit downloading(progress.done, progress.total); });
                  }};
    m_worker.run([this, path = m_modelPath, backboneFile, precision = m_precision, job] {
        loadOnWorker(path, backboneFile, precision, job);
    });
}

void ModelRunner::setFast(bool fast)
{
    if (fast == (m_precision == NetworkPrecision::Fast)) {
        return;
    }
    const NetworkPrecision exact =
        m_options.precision == NetworkPrecision::Fast ? NetworkPrecision::Auto : m_options.precision;
    m_precision = fast ? NetworkPrecision::Fast : exact;
    emit precisionChanged();
    cancelDownload();
    load();
}

void ModelRunner::switchModel(const QString& path)
{
    cancelDownload(); // it would hold up the worker
    m_worker.run([this, path] {
        try {
            const std::string version = versionOf(path);
            const auto model = std::make_shared<const Model>(readModel(path));
            m_fileVersion = version;
            postTo(this, [this, path, model, hash = apn::modelHash(*model)] { adopt(path, model, hash); });
        } catch (const std::exception& error) {
            postTo(this, [this, problem = QString::fromUtf8(error.what())] { emit modelRefused(problem); });
        }
    });
}

void ModelRunner::adopt(const QString& path, const std::shared_ptr<const Model>& model,
                        const std::string& hash)
{
    cancelDownload();
    ++m_generation;
    m_status = Status::Loading;
    emit modelChanging();
    m_model = model;
    m_modelHash = hash;
    m_modelPath = path;
    m_classOptions = {};
    m_classChoice = {};
    m_worker.run([this, model, generation = m_generation] {
        m_classifier.reset();
        m_workerModel = model;

        m_workerGeneration = generation;
    });
    emit modelRead();
    load();
}

void ModelRunner::cancelDownload()
{
    m_loading.request_stop();
}

void ModelRunner::loadOnWorker(const QString& path, const QString& backboneFile, NetworkPrecision precision,
                               const Job& job)
{
    try {
        if (!m_workerModel) {
            m_fileVersion = versionOf(path);
            m_workerModel = std::make_shared<const Model>(readModel(path));

            postTo(this, [this, model = m_workerModel, hash = apn::modelHash(*m_workerModel)] {
                m_model = model;
                m_modelHash = hash;
                emit modelRead();
            });
        }
        const Device device = selectDevice(m_options.device, m_options.threads, precision);
        if (const std::optional<HubFile>& hubFile = m_workerModel->hubBackbone;
            hubFile && !backboneFile.isEmpty()) {
            try {
                adoptBackbone(*hubFile, backboneFile);
            } catch (const Error& error) {
                postStatus(Status::NeedsBackbone, QString::fromUtf8(error.what()));
                return;
            }
        }
        m_classifier = m_options.open(m_workerModel, device, job);
        // The first colour makes OpenCV probe the processor, which would hold the window's thread for 30 ms.
        colourAt(ColourMap::Viridis, 0);
        postTo(this, [this, pace = ScoringPace::interruptible(device),
                      capabilities = m_classifier->capabilities()] {
            m_pace = pace;
            m_capabilities = capabilities;
        });
        postStatus(Status::Ready, tr("%1 on %2")
                                      .arg(QString::fromStdString(m_classifier->architecture()),
                                           QString::fromStdString(describe(device))));
    } catch (const BackboneUnavailable& error) {
        postStatus(Status::NeedsBackbone, QString::fromUtf8(error.what()));
    } catch (const Cancelled&) {
        const BackboneUnavailable error(m_workerModel->hubBackbone.value_or(HubFile()), "you cancelled it");
        postStatus(Status::NeedsBackbone, QString::fromUtf8(error.what()));
    } catch (const std::exception& error) {
        postStatus(Status::Failed, QString::fromUtf8(error.what()));
    }
}

QString ModelRunner::attributeName(std::size_t attribute) const
{
    return QString::fromStdString(readableAttribute(m_model->attributeNames[attribute]));
}

BatchRunner ModelRunner::batchRunner()
{
    // A caller has one batch in the queue at a time, so a request from the user never waits for more than
    // that.
    return [this, generation = m_generation](std::span<const RgbImage> crops, Detail detail) {
        const auto task = std::make_shared<std::packaged_task<std::vector<ClassifierOutput>()>>(
            [this, crops, detail, generation] {
                if (generation != m_workerGeneration) {
                    throw Cancelled();
                }
                return m_classifier->run(crops, detail);
            });
        std::future<std::vector<ClassifierOutput>> outputs = task->get_future();
        m_worker.run([task] { (*task)(); });
        return outputs.get();
    };
}

void ModelRunner::saveModel(const QString& path, const ThresholdData& calibration, const RunImages& fitted,
                            const std::function<void(const QString&)>& onDone)
{
    m_worker.run([=, this, current = m_model, own = m_modelPath] {
        try {
            if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(own) &&
                versionOf(path) != m_fileVersion) {
                throw fileError(path,
                                tr("the file has changed since it was opened, and saving τ would undo that"),
                                tr("Save it under another name, or open the model again."));
            }
            auto model = std::make_shared<Model>(*current);
            model->calibration = calibration;
            recordCalibration(*model, fitted);
            writeModel(path, *model);
            m_fileVersion = versionOf(path);
            postTo(this, [=, this] {
                if (m_model == current) {
                    m_model = model;
                    m_modelPath = path;
                    emit calibrationSaved();
                }
                onDone({});
            });
        } catch (const std::exception& error) {
            postTo(this, [onDone, problem = QString::fromUtf8(error.what())] { onDone(problem); });
        }
    });
}

void ModelRunner::postStatus(Status status, const QString& text)
{
    postTo(this, [this, status, text, generation = m_workerGeneration] {
        if (generation != m_generation) {
            return;
        }
        m_status = status;
        (status == Status::Ready ? m_description : m_problem) = text;
        emit statusChanged();
    });
}

void ModelRunner::setClassOptions(const ClassOptions& options)
{
    if (options != m_classOptions) {
        m_classChoice = resolveChoice(options, m_model->classes.names, m_model->classes.seen);
        m_classOptions = options;
        emit classOptionsChanged();
    }
}

void ModelRunner::explain(const Photo& photo, const CropWish& crop, const std::stop_token& stop,
                          const std::function<void(Explanation)>& onResult,
                          const std::function<void(const QString&)>& onFailure)
{
    m_worker.run([=, this] {
        if (stop.stop_requested()) {
            return;
        }
        try {
            postTo(this, stop,
                   [onResult, explanation = explainPhoto(photo.pixels(), m_classifier->model(),
                                                         m_classifier->runner(), crop)] {
                       onResult(explanation);
                   });
        } catch (const std::exception& error) {
            postTo(this, stop, [onFailure, cause = QString::fromUtf8(error.what())] { onFailure(cause); });
        }
    });
}

} // namespace apn
