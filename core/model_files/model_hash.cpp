#include "core/model_files/model_hash.h"

#include "core/model_files/calibration_json.h"

#include <QCryptographicHash>

#include <format>

namespace apn {

std::string modelHash(const Model& model)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const auto addText = [&](const std::string& text) {
        hash.addData(std::format("{}:{}", text.size(), text));
    };
    const auto addValues = [&](std::span<const float> values) {
        addText(std::to_string(values.size()));
        hash.addData(std::as_bytes(values));
    };

    for (const std::string& name : model.attributeNames) {
        addText(name);
    }
    for (std::size_t index = 0; index < model.classes.names.size(); ++index) {
        addText((model.classes.seen[index] ? "seen " : "unseen ") + model.classes.names[index]);
    }
    const Preprocessing& input = model.preprocessing;
    addText(std::format("{} {} {} {}", input.shorterSide, input.cropSide, model.classes.gamma,
                        nameOf(model.heads.pooling)));
    addValues(input.mean);
    addValues(input.deviation);
    addValues(model.heads.prototypes.values);
    addValues(model.heads.classWeights.values);
    addValues(model.classes.attributes.values);
    addText(model.hubBackbone ? model.hubBackbone->sha256 : std::string());
    for (const auto& [name, array] : model.embeddedBackbone) {
        addText(name);
        addValues(array.values);
    }
    if (model.recalibration) {
        addText(toJson(model.recalibration).dump());
    }
    if (const std::optional<Reference>& reference = model.reference) {
        for (const Matrix* matrix : {&reference->neighbours, &reference->centroids, &reference->whitening}) {
            addValues(matrix->values);
        }
    }
    return hash.result().toHex().toStdString();
}

std::string recordHash(const ImageRecord& record)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(std::format("{} {} ", record.knowsTraining, record.trained.ascending().size()));
    hash.addData(std::as_bytes(record.trained.ascending()));
    hash.addData(std::as_bytes(record.calibrated.ascending()));
    return record == ImageRecord() ? std::string() : hash.result().first(8).toHex().toStdString();
}

} // namespace apn
