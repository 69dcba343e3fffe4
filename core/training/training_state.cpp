#include "core/training/training_state.h"

#include "core/files/file_io.h"
#include "core/files/json.h"
#include "core/files/mapped_file.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* restartAdvice = "To discard it and start again, add --restart.";

QString labelPath(const QString& folder)
{
    return folder + u"/training-state.json";
}

bool isState(const QString& folder)
{
    return !folder.isEmpty() && QFileInfo::exists(labelPath(folder));
}

/// An empty object if it cannot be read.
Json labelOf(const QString& folder)
{
    constexpr qint64 maxBytes = 1 << 20;
    try {
        const Json label = parseJson(readFile(labelPath(folder), maxBytes).toStdString());
        return label.is_object() ? label : Json::object();
    } catch (const std::exception&) {
        return Json::object();
    }
}

/// Whether it holds any work, which a training that failed at its start does not.
bool hasEntries(const QString& folder)
{
    return isState(folder) &&
           !QDir(folder).entryList({u"*.safetensors"_s}, QDir::Files, QDir::Unsorted).isEmpty();
}

Json toJson(const StateEntry& entry)
{
    Json curve = Json::array();
    for (const CurvePoint& point : entry.curve) {
        Json& row =
            curve.emplace_back(Json::array({point.stage, point.step, point.steps, point.trainingLoss}));
        if (point.validationLoss && point.validationAccuracy) {
            row.insert(row.end(), {*point.validationLoss, *point.validationAccuracy});
        }
    }
    Json sizes = Json::array();
    for (const Size& size : entry.sizes) {
        sizes.push_back({size.width, size.height});
    }
    return {{"curve", curve}, {"faults", entry.faults}, {"sizes", sizes}};
}

StateEntry toEntry(Safetensors content)
{
    const Json json = parseJson(content.metadata.at("entry"));
    StateEntry entry{.tensors = std::move(content.tensors), .faults = json.at("faults")};
    for (const Json& row : json.at("curve")) {
        CurvePoint& point = entry.curve.emplace_back(
            CurvePoint{.stage = row.at(0), .step = row.at(1), .steps = row.at(2), .trainingLoss = row.at(3)});
        if (row.size() > 4) {
            point.validationLoss = row.at(4).get<double>();
            point.validationAccuracy = row.at(5).get<double>();
        }
    }
    for (const Json& size : json.at("sizes")) {
        entry.sizes.push_back(
            {.width = std::max(1, size.at(0).get<int>()), .height = std::max(1, size.at(1).get<int>())});
    }
    return entry;
}

} // namespace

QString trainingStatePath(const QString& modelPath)
{
    return modelPath + u".training";
}

void discardTrainingState(const QString& statePath)
{
    if (!isState(statePath)) {
        return;
    }
    // The label goes last, so that a kill leaves a folder that is still known as ours.
    QDir folder(statePath);
    for (const QString& name : folder.entryList({u"*.safetensors*"_s}, QDir::Files, QDir::Unsorted)) {
        folder.remove(name);
    }
    QFile::remove(labelPath(statePath));
    QDir().rmdir(statePath);
}

SavedTraining savedTraining(const QString& statePath, const std::string& fingerprint)
{
    if (!hasEntries(statePath)) {
        return SavedTraining::None;
    }
    Json label = labelOf(statePath);
    return label["format_version"] == trainingStateVersion && label["fingerprint"] == fingerprint
               ? SavedTraining::Resumable
               : SavedTraining::Other;
}

TrainingState::TrainingState(const TrainingOptions& options, const std::string& fingerprint,
                             const std::string& backboneHash, Job job)
    : m_folder(options.statePath)
    , m_lock(options.statePath)
    , m_job(std::move(job))
    , m_saving(!m_folder.isEmpty())
{
    if (!m_saving) {
        return;
    }
    if (m_lock.acquire() == FileLock::Result::Busy) {
        throw fileError(m_folder, u"another process is training this model"_s, u"Wait for it."_s);
    }
    if (options.restart) {
        discardTrainingState(m_folder);
    }
    const Json label{{"format_version", trainingStateVersion},
                     {"fingerprint", fingerprint},
                     {"backbone_sha256", backboneHash}};
    if (hasEntries(m_folder)) {
        if (Json saved = labelOf(m_folder); saved != label) {
            throw Error(m_folder.toStdString(),
                        saved["format_version"] == trainingStateVersion
                            ? "this is the state of an unfinished training with other options, images, "
                              "attributes or backbone"
                            : "this training state is damaged, or of another format version",
                        restartAdvice);
        }
        m_job.onNotice("Resuming the training that is saved in " + m_folder.toStdString() + ".");
        return;
    }
    if (!QDir().mkpath(m_folder) || (!isState(m_folder) && !QDir(m_folder).isEmpty())) {
        throw fileError(m_folder, u"the training's state cannot be kept here"_s,
                        u"Move the file that has this name, or check that its parent folder is writable."_s);
    }
    writeFile(labelPath(m_folder), label.dump());
}

bool TrainingState::has(const std::string& name) const
{
    return !m_folder.isEmpty() && QFileInfo::exists(pathOf(name));
}

std::optional<StateEntry> TrainingState::load(const std::string& name) const
{
    if (!has(name)) {
        return std::nullopt;
    }
    try {
        return toEntry(parseSafetensors(MappedFile(pathOf(name), maxWeightsBytes).bytes()));
    } catch (const std::exception&) {
        throw damaged();
    }
}

void TrainingState::save(const std::string& name, StateEntry entry, Precision precision)
{
    if (!m_saving) {
        return;
    }
    const std::string description = toJson(entry).dump();
    try {
        writeFile(pathOf(name), serializeSafetensors({.tensors = std::move(entry.tensors),
                                                      .metadata = {{"entry", description}}},
                                                     precision));
    } catch (const Error& error) {
        m_saving = false;
        m_job.onNotice(std::string(error.what()) + " The training goes on without saving its state.");
    }
}

Error TrainingState::damaged() const
{
    return {m_folder.toStdString(), "this training state is damaged", restartAdvice};
}

QString TrainingState::pathOf(const std::string& name) const
{
    return u"%1/%2.safetensors"_s.arg(m_folder, QString::fromStdString(name));
}

} // namespace apn
