#include "ui/state/model_shelf.h"

#include "core/pipeline/checkpoints/checkpoint_import.h"
#include "core/pipeline/models/model_file.h"
#include "core/pipeline/models/model_output.h"
#include "ui/state/workspace.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace apn {

ModelShelf::ModelShelf(Workspace& workspace, QObject* parent)
    : QObject(parent)
    , m_workspace(&workspace)
    , m_used(*workspace.settings, "recentModels")
{
    const Engine& engine = workspace.engine;
    const auto remember = [this, &engine] {
        if (engine.modelPath() != defaultModelPath()) {
            m_used.add(engine.modelPath());
        }
    };
    connect(&engine, &Engine::calibrationSaved, this, remember);
    connect(&engine, &Engine::modelRead, this, [this, remember] {
        remember();
        if (const QString table = std::exchange(m_pendingTable, {}); !table.isEmpty()) {
            m_workspace->selection.clear();
            m_workspace->showFirstListed();
            m_workspace->library.open({.path = table, .ood = false});
        }
    });
    connect(&engine, &Engine::modelRefused, this, [this](const QString& problem) {
        m_pendingTable.clear();
        m_workspace->tasks.tell(problem, true);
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
        m_workspace->engine.switchModel(QFileInfo(path).absoluteFilePath());
    }
}

void ModelShelf::openWithImages(const QString& path, const QString& table)
{
    if (!m_workspace->keeper.leaveNamed()) {
        return;
    }
    while (!m_workspace->library.sets().empty()) {
        m_workspace->library.close(m_workspace->library.sets().front().id());
    }
    m_pendingTable = table;
    open(path);
}

void ModelShelf::import(const ImportOptions& options, const QString& output)
{
    const auto task = [options, output, engine = m_workspace->engine.options()](const Job& job) {
        requireModelOutput(output, options.checkpoint, u"checkpoint"_s);
        ImportOptions chosen = options;
        chosen.device = selectDevice(engine.device, engine.threads);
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
    m_workspace->tasks.start(tr("Importing the checkpoint"), task, [this, output] { open(output); });
}

void ModelShelf::save(Model model, const QString& path)
{
    requireModelOutput(path, m_workspace->engine.modelPath(), u"source"_s);
    // Classes have no say in the confidence, so the user's τ holds for it too.
    if (const std::optional<double> tau = m_workspace->threshold.modelTau(); tau && tau != model.tau()) {
        Calibration calibration = model.calibration.value_or(Calibration());
        calibration.tau = *tau;
        calibration.origin = "chosen for the model that this one was made from";
        model.calibration = calibration;
        recordCalibration(model, m_workspace->threshold.modelTauImages());
    }
    const auto task = [kept = std::make_shared<const Model>(std::move(model)), path](const Job&) {
        writeModel(path, *kept);
        return tr("The new model is saved as %1, and is now in use.").arg(path);
    };
    m_workspace->tasks.start(tr("Saving the model"), task, [this, path] { open(path); });
}

} // namespace apn
