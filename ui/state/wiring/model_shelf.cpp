#include "ui/state/wiring/model_shelf.h"

#include "core/base/unused_name.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_output.h"
#include "ui/state/wiring/app_state.h"
#include "ui/state/wiring/held_out_table.h"

#include <QDir>
#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace apn {

ModelShelf::ModelShelf(AppState& state, QString folder, QObject* parent)
    : QObject(parent)
    , m_state(&state)
    , m_folder(std::move(folder))
    , m_used(*state.settings, "recentModels")
{
    const ModelRunner& runner = state.runner;
    const auto remember = [this, &runner] {
        if (!isBuiltInModel(runner.modelPath())) {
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
    return QStringList{defaultModelPath(), smallModelPath()} + m_used.paths();
}

QString ModelShelf::titleOf(const QString& path)
{
    if (path == smallModelPath()) {
        return tr("Small bird model (quicker, less accurate)");
    }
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

void ModelShelf::make(const QString& title, const QString& output,
                      const std::function<ImportResult(const Device&, const Job&)>& work)
{
    const auto table = std::make_shared<QString>();
    const auto task = [=, runner = m_state->runner.options()](const Job& job) {
        // The notices are news about the dataset, and no problems.
        QStringList lines;
        Job quiet = job;
        quiet.onNotice = [&](const std::string& notice) {
            if (!notice.starts_with("Running ")) { // the status bar will say that
                lines.append(QString::fromStdString(notice));
            }
        };
        const ImportResult result = work(selectDevice(runner.device, runner.threads), quiet);
        writeModel(output, result.model);
        *table = result.heldOut.empty() ? QString() : writeHeldOut(output, result.heldOut);
        constexpr qsizetype mostNotices = 3;
        lines = lines.mid(0, mostNotices);
        std::ranges::transform(result.summary, std::back_inserter(lines), QString::fromStdString);
        return lines.join(u' ');
    };
    m_state->tasks.start(title, task, [this, output, table] {
        table->isEmpty() ? open(output) : openWithImages(output, *table);
    });
}

Edits ModelShelf::edits() const
{
    return *m_state->edits.all();
}

void ModelShelf::learn(const QString& dataset)
{
    for (const OpenSet& set : m_state->openSets.sets()) {
        m_state->openSets.pause(set.id());
    }
    const QString output = unusedPath(QString::fromStdString(setNameFor(dataset)));
    make(tr("Learning the classes"), output,
         [dataset, output, edits = edits()](const Device& device, const Job& job) {
             requireWritable(output);
             const TrainingOptions options{.datasets = {dataset},
                                           .name = QFileInfo(output).completeBaseName().toStdString(),
                                           .device = device,
                                           .edits = edits};
             // Its first notice gives the counts, which the closing message has too.
             const std::string counts = previewTraining(options, {.stop = job.stop}).text();
             Job brief = job;
             brief.onNotice = [&](const std::string& notice) {
                 notice == counts ? void() : job.onNotice(notice);
             };
             TrainingResult result = train(options, brief);
             const QString news =
                 tr("Learned %1 classes from %2 images, and saved the model as %3. The browser shows the %4 "
                    "images that were kept for testing.")
                     .arg(QString::number(result.model.classes.names.size()),
                          QString::number(result.trainingImages), output,
                          QString::number(result.heldOut.size()));
             // The rest says what the model lacks, if it lacks anything.
             std::vector<std::string> summary = result.model.calibration && result.model.recalibration
                                                    ? std::vector{news.toStdString()}
                                                    : result.summary;
             return ImportResult{.model = std::move(result.model),
                                 .summary = std::move(summary),
                                 .heldOut = std::move(result.heldOut)};
         });
}

void ModelShelf::import(const ImportOptions& options, const QString& output)
{
    m_importedDataset = options.dataset;
    make(tr("Importing"), output, [this, options, output](const Device& device, const Job& job) {
        requireModelOutput(output, options.checkpoint, u"checkpoint"_s);
        ImportOptions chosen = options;
        chosen.device = device;
        try {
            return importModel(chosen, job);
        } catch (const TrainingImagesUnknown&) {
            postTo(&m_state->tasks, [this, options, output] { emit trainingImagesAsked(options, output); });
            throw Cancelled();
        }
    });
}

QString ModelShelf::unusedPath(const QString& name) const
{
    QDir().mkpath(m_folder);
    const auto pathOf = [this](const std::string& stem) {
        return QDir(m_folder).filePath(QString::fromStdString(stem) + u".safetensors");
    };
    return pathOf(unusedName(name.toStdString(),
                             [&](const std::string& stem) { return QFileInfo::exists(pathOf(stem)); }));
}

QString ModelShelf::pathForEdited() const
{
    static const QRegularExpression ending(uR"( edited( \d+)?$)"_s);
    return unusedPath(QFileInfo(m_state->runner.modelPath()).completeBaseName().remove(ending) + u" edited");
}

QStringList ModelShelf::openDatasets() const
{
    QStringList datasets;
    for (const OpenSet& set : m_state->openSets.sets()) {
        if (!set.source.dataset.isEmpty()) {
            datasets.append(set.source.dataset);
        }
    }
    return datasets;
}

QStringList ModelShelf::imagesAtHand(qsizetype most) const
{
    QStringList all;
    for (const OpenSet& set : m_state->openSets.sets()) {
        const std::size_t step = (set.source.set.size() / most) + 1;
        for (std::size_t place = 0; const ScoreChunk& chunk : set.source.set.chunks) {
            for (const ScoredImage& image : *chunk) {
                if (place++ % step == 0 && image.error.empty() && !image.name.empty()) {
                    all.append(set.source.pathOf(image));
                }
            }
        }
    }
    all = all.isEmpty() ? m_state->inspector.sequence().paths : all;
    all.sort();
    all.prepend(m_state->inspector.current().path);
    all.removeAll(QString());
    all.removeDuplicates();
    return all.mid(0, most);
}

void ModelShelf::save(Model model, const QString& path, bool keepsTau)
{
    requireModelOutput(path, m_state->runner.modelPath(), u"source"_s);
    if (m_state->tasks.isRunning()) {
        throw Error({}, "another task is running", "Wait for it to finish, and save again.");
    }
    // Classes have no say in the confidence, so the user's τ holds for it too.
    if (const std::optional<double> tau = m_state->threshold.modelTau();
        keepsTau && tau && tau != model.tau()) {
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
