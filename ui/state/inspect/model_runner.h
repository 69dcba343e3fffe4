#pragma once

#include "core/base/job.h"
#include "core/explain/subject.h"
#include "core/model_files/classifiers.h"
#include "core/reporting/set_assembly.h"
#include "core/runs/class_options.h"
#include "core/runs/run_exposure.h"
#include "core/scoring/scoring_pace.h"
#include "ui/drawing/photo.h"
#include "ui/state/common/worker.h"

namespace apn {

struct RunnerOptions
{
    QString modelPath;
    std::string device = "auto";
    int threads = 0;
    NetworkPrecision precision = NetworkPrecision::Auto; ///< at the start
    decltype(&openClassifier) open = openClassifier;
};

/// Loads the model and runs its network, on the one thread that owns it. Call it from the GUI thread, where
/// its signals and callbacks arrive too.
class ModelRunner : public QObject
{
    Q_OBJECT

public:
    enum class Status : std::uint8_t { Loading, Ready, NeedsBackbone, Failed };

    explicit ModelRunner(RunnerOptions options, QObject* parent = nullptr);
    ~ModelRunner() override;
    Q_DISABLE_COPY_MOVE(ModelRunner)

    /// Loads the model, or tries again. `backboneFile` is a copy of its backbone that the user has found.
    void load(const QString& backboneFile = {});
    /// Uses another model from now on, if its file can be read.
    void switchModel(const QString& path);
    /// Gives up a download, which leaves the status NeedsBackbone.
    void cancelDownload();

    const RunnerOptions& options() const { return m_options; }
    Status status() const { return m_status; }
    /// Why the status is NeedsBackbone or Failed.
    const QString& problem() const { return m_problem; }
    /// Null until the model's file is read, which is before its backbone is.
    const std::shared_ptr<const Model>& model() const { return m_model; }
    const std::string& modelHash() const { return m_modelHash; }
    const QString& modelPath() const { return m_modelPath; }
    ModelAtHand atHand() const { return {.model = m_model.get(), .hash = m_modelHash, .chosen = true}; }
    /// The readable name of one of the model's attributes.
    QString attributeName(std::size_t attribute) const;
    /// It has none until it is Ready.
    Capabilities capabilities() const { return m_status == Status::Ready ? m_capabilities : Capabilities(); }
    /// Such as "ResNet-50 on CPU, 2 threads", once it is Ready.
    const QString& description() const { return m_description; }

    /// The user's γ and candidates, until the model is another.
    const ClassOptions& classOptions() const { return m_classOptions; }
    const ClassChoice& classChoice() const { return m_classChoice; }
    /// Needs a model. Throws Error if it lacks one of the classes.
    void setClassOptions(const ClassOptions& options);

    /// Of the datasets that are scored from now on.
    NetworkPrecision precision() const { return m_precision; }
    /// Loads the network again.
    void setFast(bool fast);

    /// Needs the status Ready. Calls one of the two callbacks, unless `stop` is triggered first.
    void explain(const Photo& photo, const CropWish& crop, const std::stop_token& stop,
                 const std::function<void(Explanation)>& onResult,
                 const std::function<void(const QString&)>& onFailure);

    /// Needs the status Ready. What it gives is for a background thread: it waits its turn, which is after
    /// any image that the user is waiting for, and runs the network. It throws Error, or Cancelled once the
    /// model is another.
    BatchRunner batchRunner();

    /// For batchRunner(), once it is Ready.
    ScoringPace pace() const { return m_pace; }

    /// Writes the model to a file with this calibration, which `fitted` set, and makes that file its own. It
    /// does not replace its
    /// own file if that has changed since it was read. Calls back with the problem, or with an empty text.
    void saveModel(const QString& path, const ThresholdData& calibration, const RunImages& fitted,
                   const std::function<void(const QString&)>& onDone);

signals:
    /// Just before model() becomes another.
    void modelChanging();
    void modelRead();
    /// The model that was to be switched to cannot be read, and the present one stays.
    void modelRefused(const QString& problem);
    void calibrationSaved();
    void classOptionsChanged();
    void precisionChanged();
    void statusChanged();
    void downloading(qint64 receivedBytes, qint64 totalBytes);

private:
    void loadOnWorker(const QString& path, const QString& backboneFile, NetworkPrecision precision,
                      const Job& job);
    void adopt(const QString& path, const std::shared_ptr<const Model>& model, const std::string& hash);
    void postStatus(Status status, const QString& text);

    const RunnerOptions m_options;
    NetworkPrecision m_precision;
    Status m_status = Status::Loading;
    QString m_problem;
    QString m_description;
    ScoringPace m_pace;
    Capabilities m_capabilities;
    std::shared_ptr<const Model> m_model;
    std::string m_modelHash;
    QString m_modelPath;
    ClassOptions m_classOptions;
    ClassChoice m_classChoice;
    std::stop_source m_loading;
    int m_generation = 0; ///< counts the switches, so that nothing of one model is taken for the next one's

    // Touched only on the worker.
    std::shared_ptr<const Model> m_workerModel;
    int m_workerGeneration = 0;
    std::string m_fileVersion; ///< of the model's file, when it was last read or written
    std::unique_ptr<Classifier> m_classifier;

    Worker m_worker; // last, so that its tasks end before the members that they use
};

} // namespace apn
