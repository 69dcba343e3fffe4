#include "core/model_files/model_file.h"

#include "core/files/file_io.h"
#include "core/files/mapped_file.h"
#include "core/model_files/calibration_json.h"
#include "core/model_files/hub_cache.h"
#include "core/model_files/prototype_notes.h"
#include "core/weights/safetensors.h"
#include "core/weights/weights_file.h"

#include <QDir>

#include <algorithm>
#include <cmath>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* metadataKey = "apnscope";
constexpr const char* makingAdvice =
    "Models are made by apnscope train, and from checkpoints by apnscope import.";
constexpr std::string_view backbonePrefix = "backbone.";
constexpr std::array<std::string_view, 3> framingNames{"centre", "centre_rounded_down", "whole"};

/// The matrices of a Reference, by their tensors' names.
constexpr std::array<std::pair<const char*, Matrix Reference::*>, 5> referenceTensors{
    {{"reference.neighbours", &Reference::neighbours},
     {"reference.centroids", &Reference::centroids},
     {"reference.whitening", &Reference::whitening},
     {"reference.whitened_centroids", &Reference::whitenedCentroids},
     {"reference.levels", &Reference::levels}}};

// Writing

Array toArray(const Matrix& matrix)
{
    return {.shape = {static_cast<std::int64_t>(matrix.rows), static_cast<std::int64_t>(matrix.columns)},
            .values = matrix.values};
}

Json toJson(const HubFile& file)
{
    return {{"name", file.name}, {"revision", file.revision}, {"sha256", file.sha256}, {"bytes", file.bytes}};
}

Json toJson(const Model& model, const QString& path)
{
    const Preprocessing& input = model.preprocessing;
    return {{"format_version", modelFormatVersion},
            {"name", model.name},
            {"attributes", model.attributeNames},
            {"classes", model.classes.names},
            {"seen", model.classes.seen},
            {"gamma", model.classes.gamma},
            {"pooling", nameOf(model.heads.pooling)},
            {"traits", model.classes.traits},
            {"preprocessing",
             {{"shorter_side", input.shorterSide},
              {"crop_side", input.cropSide},
              {"mean", input.mean},
              {"deviation", input.deviation},
              {"framing", framingNames.at(static_cast<std::size_t>(input.framing))},
              {"bicubic", input.bicubic}}},
            {"subject_level", model.subjectLevel ? Json(*model.subjectLevel) : Json()},
            {"muted", model.classes.muted},
            {"notes", toJson(model.notes)},
            // Models are passed around, so it does not say where its maker's home is.
            {"dataset", model.dataset.empty() ? std::string()
                                              : QFileInfo(path)
                                                    .absoluteDir()
                                                    .relativeFilePath(QString::fromStdString(model.dataset))
                                                    .toStdString()},
            {"backbone", model.hubBackbone ? toJson(*model.hubBackbone) : Json()},
            {"calibration", model.calibration ? toJson(*model.calibration) : Json()},
            {"recalibration", toJson(model.recalibration)},
            {"images", toJson(model.record)},
            {"reference", model.reference ? Json{{"spread", model.reference->spread}} : Json()}};
}

// Reading

Matrix takeMatrix(Weights& tensors, const std::string& name, std::optional<std::size_t> rows)
{
    requireSound(tensors.contains(name), "the tensor " + name + " is missing");
    Array& array = tensors.at(name);
    requireSound(array.shape.size() == 2 && !array.values.empty(), "the tensor " + name + " is not a matrix");
    requireSound(!rows || std::cmp_equal(array.shape[0], *rows),
                 "the tensor " + name + " does not have one row per attribute");
    requireSound(std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); }),
                 "the tensor " + name + " is not finite");
    return {.rows = static_cast<std::size_t>(array.shape[0]),
            .columns = static_cast<std::size_t>(array.shape[1]),
            .values = std::move(array.values)};
}

Preprocessing readPreprocessing(const Json& json)
{
    constexpr int maxSide = 2048;
    const auto* framing = std::ranges::find(framingNames, json.value("framing", "centre"));
    const Preprocessing input{.shorterSide = json.at("shorter_side"),
                              .cropSide = json.at("crop_side"),
                              .mean = json.at("mean"),
                              .deviation = json.at("deviation"),
                              .framing = static_cast<Framing>(framing - framingNames.begin()),
                              .bicubic = json.value("bicubic", false)};
    requireSound(framing != framingNames.end() && input.cropSide >= 1 &&
                     input.cropSide <= input.shorterSide && input.shorterSide <= maxSide &&
                     std::ranges::min(input.deviation) > 0,
                 "its preprocessing is out of range");
    return input;
}

/// An absent tensor gives an empty matrix.
Matrix takeShaped(Weights& tensors, const std::string& name, std::size_t rows, std::size_t columns)
{
    if (!tensors.contains(name)) {
        return {};
    }
    Matrix matrix = takeMatrix(tensors, name, std::nullopt);
    requireSound(matrix.rows == rows && matrix.columns == columns,
                 "the tensor " + name + " has the wrong shape");
    return matrix;
}

Heads readHeads(const Json& json, Weights& tensors, std::size_t attributeCount)
{
    const auto* pooling = std::ranges::find(poolingNames, json.at("pooling").get<std::string>());
    requireSound(pooling != poolingNames.end(), "its pooling is not average, max, attention or peak");
    Heads heads{.prototypes = takeMatrix(tensors, "prototypes", attributeCount),
                .pooling = static_cast<Pooling>(pooling - poolingNames.begin())};
    const std::size_t width = heads.prototypes.columns;
    if (heads.pooling != Pooling::Peak) {
        heads.classWeights = takeMatrix(tensors, "class_weights", attributeCount);
        requireSound(heads.classWeights.columns == width, "its two heads differ in width");
        return heads;
    }
    const std::size_t classCount = json.at("classes").size();
    heads.own = {.ofCells = takeShaped(tensors, "head.of_cells", classCount, width),
                 .ofClassToken = takeShaped(tensors, "head.of_class_token", classCount, width),
                 .bias = takeShaped(tensors, "head.bias", 1, classCount).values};
    requireSound(heads.own.bias.empty() == (heads.own.ofCells.rows + heads.own.ofClassToken.rows == 0),
                 "its classifier's head is not whole");
    return heads;
}

ClassTable readClasses(const Json& json, Weights& tensors, std::size_t attributeCount, bool imported)
{
    ClassTable classes{.names = json.at("classes"),
                       .attributes =
                           imported ? Matrix() : takeMatrix(tensors, "class_attributes", attributeCount),
                       .seen = json.at("seen"),
                       .gamma = json.at("gamma"),
                       .muted = json.value("muted", std::vector<bool>())};
    requireSound(classes.muted.empty() || classes.muted.size() == attributeCount,
                 "its list of muted prototypes has the wrong length");
    requireSound((imported ? !classes.names.empty() : classes.names.size() == classes.attributes.columns) &&
                     classes.names.size() == classes.seen.size(),
                 "its lists of classes differ in length");
    requireSound(isFraction(classes.gamma), "its gamma is not between 0 and 1");
    classes.traits = storedTraits(json, attributeCount, classes.names.size());
    return classes;
}

Reference readReference(const Json& json, Weights& tensors, const Matrix& prototypes)
{
    Reference reference{.spread = json.at("spread")};
    for (const auto& [name, member] : referenceTensors) {
        const bool levels = member == &Reference::levels;
        const Matrix& matrix =
            reference.*member =
                takeMatrix(tensors, name, levels ? std::optional(prototypes.rows) : std::nullopt);
        requireSound(matrix.columns == (levels ? std::size_t{AttributeLevelCount} : prototypes.columns),
                     std::string("the tensor ") + name + " has the wrong width");
    }
    requireSound(reference.whitening.rows == prototypes.columns && reference.spread > 0,
                 "its summary of the training images is malformed");
    return reference;
}

HubFile readHubFile(const Json& json)
{
    HubFile file{.name = json.at("name"),
                 .revision = json.at("revision"),
                 .sha256 = json.at("sha256"),
                 .bytes = json.at("bytes")};
    requireSound(isWellFormed(file), "its backbone's name, revision, hash or size is malformed");
    return file;
}

/// The description is read first, so that a large file of another kind is refused quickly.
Model toModel(QByteArrayView bytes, const QString& path)
{
    const std::map<std::string, std::string> metadata = safetensorsMetadata(bytes);
    if (!metadata.contains(metadataKey)) {
        throw Error({}, "this safetensors file is not an APN Scope model", makingAdvice);
    }
    const Json json = parseJson(metadata.at(metadataKey), maxHeaderMembers);
    if (const int version = json.at("format_version"); version > modelFormatVersion) {
        throw Error({},
                    "the model has format version " + std::to_string(version) +
                        ", which is newer than this program",
                    "Update APN Scope.");
    }
    Model model{.name = json.at("name"),
                .attributeNames = json.at("attributes"),
                .preprocessing = readPreprocessing(json.at("preprocessing"))};
    auto [tensors, unused, files] = parseSafetensors(bytes);
    model.onnx = std::move(files["onnx"]);
    model.heads = readHeads(json, tensors, model.attributeNames.size());
    model.classes = readClasses(json, tensors, model.attributeNames.size(), model.isImported());
    // From version 4.
    model.subjectLevel = storedFraction(json, "subject_level");
    model.notes = storedNotes(json.value("notes", Json::array()), files["patches"], model);
    if (const std::string dataset = json.value("dataset", ""); !dataset.empty()) {
        model.dataset =
            QDir::cleanPath(QFileInfo(path).absoluteDir().filePath(QString::fromStdString(dataset)))
                .toStdString();
    }
    if (!json.at("calibration").is_null()) {
        model.calibration = storedCalibration(json.at("calibration"));
    }
    // Version 1 has neither of these.
    model.recalibration = storedRecalibration(json.value("recalibration", Json()));
    if (const Json reference = json.value("reference", Json()); !reference.is_null()) {
        model.reference = readReference(reference, tensors, model.heads.prototypes);
    }
    if (json.contains("images")) { // from version 3
        model.record = storedRecord(json.at("images"));
    }
    if (!json.at("backbone").is_null()) {
        model.hubBackbone = readHubFile(json.at("backbone"));
    }
    for (auto& [name, array] : tensors) {
        if (name.starts_with(backbonePrefix)) {
            model.embeddedBackbone.emplace(name.substr(backbonePrefix.size()), std::move(array));
        }
    }
    requireSound(std::ranges::count(std::array{model.hubBackbone.has_value(), !model.embeddedBackbone.empty(),
                                               !model.onnx.empty()},
                                    true) == 1,
                 "it must have exactly one backbone");
    requireSound(model.onnx.empty() || !model.hasAttributes(),
                 "it has both an ONNX network and a class head");
    return model;
}

} // namespace

QString defaultModelPath()
{
    return u":/models/cub-birds-2.safetensors"_s;
}

QString smallModelPath()
{
    return u":/models/cub-birds.safetensors"_s;
}

bool isBuiltInModel(const QString& path)
{
    return path == defaultModelPath() || path == smallModelPath();
}

bool isCheckpointPath(const QString& path)
{
    if (QFileInfo(path).isDir()) {
        return QFileInfo::exists(path + u"/config.json") && !weightsFileIn(path).isEmpty();
    }
    if (!(hasWeightsSuffix(path) || hasOnnxSuffix(path)) || !QFileInfo(path).isFile()) {
        return false;
    }
    try {
        const MappedFile file(path, maxWeightsBytes);
        if (looksLikeSafetensors(file.bytes())) {
            return !safetensorsMetadata(file.bytes()).contains(metadataKey);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): whoever goes on to read it reports the fault
    }
    return !path.endsWith(u".safetensors", Qt::CaseInsensitive);
}

Model readModel(const QString& path)
{
    try {
        const MappedFile file(path, maxWeightsBytes);
        if (isCheckpointPath(path) && !path.endsWith(u".safetensors", Qt::CaseInsensitive)) {
            throw Error({}, "this is not an APN Scope model", makingAdvice);
        }
        return toModel(file.bytes(), path);
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    } catch (const Json::exception& error) {
        throw Error(path.toStdString(),
                    std::string("the model's description is malformed (") + error.what() + ")");
    }
}

void writeModel(const QString& path, const Model& model)
{
    Safetensors content{.metadata = {{metadataKey, toJson(model, path).dump()}},
                        .files = {{"onnx", model.onnx}, {"patches", joinedPatches(model.notes)}}};
    std::erase_if(content.files, [](const auto& file) { return file.second.empty(); });
    const Heads& heads = model.heads;
    for (const auto& [name, matrix] : std::initializer_list<std::pair<const char*, Matrix>>{
             {"prototypes", heads.prototypes},
             {"class_weights", heads.classWeights},
             {"class_attributes", model.classes.attributes},
             {"head.of_cells", heads.own.ofCells},
             {"head.of_class_token", heads.own.ofClassToken},
             {"head.bias", {.rows = 1, .columns = heads.own.bias.size(), .values = heads.own.bias}}}) {
        if (!matrix.values.empty()) {
            content.tensors.emplace(name, toArray(matrix));
        }
    }
    if (const std::optional<Reference>& reference = model.reference) {
        for (const auto& [name, member] : referenceTensors) {
            content.tensors.emplace(name, toArray(*reference.*member));
        }
    }
    for (const auto& [name, array] : model.embeddedBackbone) {
        content.tensors.emplace(std::string(backbonePrefix) + name, array);
    }
    const QByteArray bytes = serializeSafetensors(content);
    if (bytes.size() > maxWeightsBytes) {
        throw Error(path.toStdString(),
                    "the model is not saved, since it would be larger than the limit of 2 GiB");
    }
    try {
        parseJson(safetensorsMetadata(bytes).at(metadataKey), maxHeaderMembers);
    } catch (const Error& error) {
        throw Error(path.toStdString(),
                    "the model is not saved, since it could not be opened again (" + error.cause() + ")",
                    "Make it with fewer held-out or OOD images.");
    }
    writeFile(path, bytes);
}

} // namespace apn
