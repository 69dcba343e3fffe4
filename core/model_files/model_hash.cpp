#include "core/model_files/model_hash.h"

#include "core/model_files/calibration_json.h"

#include <QCryptographicHash>

#include <format>
#include <functional>

namespace apn {
namespace {

class Hash
{
public:
    void addText(const std::string& text)
    {
        m_hash.addData(std::format("{}:", text.size()));
        m_hash.addData(text);
    }
    void addValues(std::span<const float> values)
    {
        addText(std::to_string(values.size()));
        m_hash.addData(std::as_bytes(values));
    }
    std::string hex() const { return m_hash.result().toHex().toStdString(); }

private:
    QCryptographicHash m_hash{QCryptographicHash::Sha256};
};

void addNetwork(Hash& hash, const Model& model)
{
    hash.addText(model.hubBackbone ? model.hubBackbone->sha256 : std::string());
    for (const auto& [name, array] : model.embeddedBackbone) {
        if (!model.hubBackbone) { // a model in training has both
            hash.addText(name);
            hash.addValues(array.values);
        }
    }
    if (model.isImported()) {
        const LinearHead& head = model.heads.own;
        hash.addText(
            std::format("{} {}", static_cast<int>(model.preprocessing.framing), model.preprocessing.bicubic));
        hash.addText(model.onnx);
        hash.addValues(head.ofCells.values);
        hash.addValues(head.ofClassToken.values);
        hash.addValues(head.bias);
    }
}

} // namespace

std::string networkHash(const Model& model)
{
    Hash hash;
    const Preprocessing& input = model.preprocessing;
    hash.addText(std::format("{} {}", input.shorterSide, input.cropSide));
    hash.addValues(input.mean);
    hash.addValues(input.deviation);
    addNetwork(hash, model);
    return hash.hex();
}

std::string modelHash(const Model& model)
{
    Hash hash;
    const auto addText = std::bind_front(&Hash::addText, &hash);
    const auto addValues = std::bind_front(&Hash::addValues, &hash);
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
    addNetwork(hash, model);
    for (std::size_t index = 0; index < model.attributeNames.size(); ++index) {
        if (model.classes.isMuted(index)) {
            addText(std::format("muted {}", index));
        }
    }
    if (model.recalibration) {
        addText(toJson(model.recalibration).dump());
    }
    if (const std::optional<Reference>& reference = model.reference) {
        for (const Matrix* matrix : {&reference->neighbours, &reference->centroids, &reference->whitening}) {
            addValues(matrix->values);
        }
    }
    return hash.hex();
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
