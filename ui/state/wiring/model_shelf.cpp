#include "ui/state/wiring/model_shelf.h"

#include "core/model_files/model_file.h"
#include "core/model_files/model_output.h"
#include "core/training/checkpoint_import.h"
#include "ui/state/wiring/app_state.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace apn {

ModelShelf::ModelShelf(AppState& state, QObject* parent)
    : QObject(parent)
    , m_state(&state)
    , m_used(*state.settings, "recentModels")
{
    const ModelRunner& runner = state.runner;
    const auto remember = [this, &runner] {
        if (runner.modelPath() != defaultModelPath()) {
            m_used.add(runner.modelPath());
        }
    };
    connect(&runner, &ModelRunner::calibrationSaved, this, remember);
    connect(&runner, &ModelRunner::modelRead, this, [this, remember] {
        remember();
        if (const QString table = std::exchange(m_pendingTable, {}); !table.isEmpty()) {
            m_state->selection.clear();
            m_state->showFirstListed();
            m_state->openSets.open({.path = table, .ood = false});
        }
    });
    connect(&runner, &ModelRunner::modelRefused, this, [this](const QString& problem) {
        m_pendingTable.clear();
        m_state->tasks.tell(problem, true);
    });
}

QStringList ModelShelf::paths() const
{
    return QStringList{defaultModelPath()} + m_used.paths();
}

QString ModelShelf::titleOf(const QString& path)
{
    return path == defaultModelPath() ? tr("Built-in bird model") : QFileInfo(path).fileName();
}

bool ModelShelf::isModelOrCheckpoint(const QString& path)
{
    return path.endsWith(u".safetensors", Qt::CaseInsensitive) || isCheckpointPath(path);
}

void ModelShelf::open(const QString& path)
{
    if (QFileInfo::exists(path) && isCheckpointPath(path)) {
        emit importRequested(path);
    } else {
        m_state->runner.switchModel(QFileInfo(path).absoluteFilePath());
    }
}

void ModelShelf::openWithImages(const QString& path, const QString& table)
{
    if (!m_state->keeper.leaveNamed()) {
        return;
    }
    while (!m_state->openSets.sets().empty()) {
        m_state->openSets.close(m_state->openSets.sets().front().id());
    }
    m_pendingTable = table;
    open(path);
}

void ModelShelf::import(const ImportOptions& options, const QString& output)
{
    const auto task = [options, output, runner = m_state->runner.options()](const Job& job) {
        requireModelOutput(output, options.checkpoint, u"checkpoint"_s);
        ImportOptions chosen = options;
        chosen.device = selectDevice(runner.device, runner.threads);
        // An import's notices are news about the dataset, and no problems.
        QStringList lines;
        Job quiet = job;
        quiet.onNotice = [&](const std::string& notice) { lines.append(QString::fromStdString(notice)); };
        const ImportResult result = importCheckpoint(chosen, quiet);
        writeModel(output, result.model);
        constexpr qsizetype mostNotices = 3;
        lines = lines.mid(0, mostNotices);
        std::ranges::transform(result.summary, std::back_inserter(lines), QString::fromStdString);
        return lines.join(u' ');
    };
    m_state->tasks.start(tr("Importing the checkpoint"), task, [this, output] { open(output); });
}

void ModelShelf::save(Model model, const QString& path)
{
    requireModelOutput(path, m_state->runner.modelPath(), u"source"_s);
    // Classes have no say in the confidence, so the user's τ holds for it too.
    if (const std::optional<double> tau = m_state->threshold.modelTau(); tau && tau != model.tau()) {
        ThresholdData calibration = model.calibration.value_or(ThresholdData());
        calibration.tau = *tau;
        calibration.origin = "chosen for the model that this one was made from";
        model.calibration = calibration;
        recordCalibration(model, m_state->threshold.modelTauImages());
    }
    const auto task = [kept = std::make_shared<const Model>(std::move(model)), path](const Job&) {
        writeModel(path, *kept);
        return tr("The new model is saved as %1, and is now in use.").arg(path);
    };
    m_state->tasks.start(tr("Saving the model"), task, [this, path] { open(path); });
}

} // namespace apn
