#include "core/importing/classifier_source.h"

#include "core/files/file_io.h"
#include "core/files/mapped_file.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/hub_cache.h"
#include "core/model_files/hub_client.h"
#include "core/network/onnx/onnx_file.h"
#include "core/weights/safetensors.h"
#include "core/weights/weights_file.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QByteArray configAt(const QString& path)
{
    return QFileInfo(path).isFile() ? readFile(path, mostConfigBytes) : QByteArray();
}

QByteArray configOnHub(const HubFile& file, const QString& name, const Job& job)
{
    // Both outcomes are kept, so that a second import needs no network.
    const QString cached = snapshotPath(file, name);
    const QString absent = absenceMark(file, name);
    if (QFileInfo::exists(cached) || QFileInfo::exists(absent)) {
        return configAt(cached);
    }
    const QByteArray bytes = downloadConfig(file, name, job);
    const QString& kept = bytes.isEmpty() ? absent : cached;
    if (QDir().mkpath(QFileInfo(kept).path()) && QFileInfo(QFileInfo(kept).path()).isWritable()) {
        writeFile(kept, bytes);
    }
    return bytes;
}

} // namespace

ClassifierSource readClassifierSource(const QString& source, const Job& job)
{
    const QString path = QFileInfo(source).isDir() ? weightsFileIn(source) : source;
    if (path.isEmpty()) {
        throw fileError(source, u"the folder has no model.safetensors, pytorch_model.bin or model.onnx"_s,
                        u"Name the file of the weights."_s);
    }
    const QDir folder = QFileInfo(path).absoluteDir();
    ClassifierSource result;
    std::optional<HubFile> hubFile;
    if (hasOnnxSuffix(path)) {
        result.onnx = selfContainedOnnx(MappedFile(path, maxWeightsBytes).bytes(), folder.filesystemPath());
    } else {
        BackboneChoice choice = chooseBackbone(path, job);
        result.weights = std::move(choice.weights);
        hubFile = choice.hubFile;
    }
    const auto config = [&](const QString& name) {
        return hubFile ? configOnHub(*hubFile, name, job) : configAt(folder.filePath(name));
    };
    result.config = config(u"config.json"_s);
    // timm keeps all in the one file.
    result.preprocessor =
        result.config.contains("\"pretrained_cfg\"") ? QByteArray() : config(u"preprocessor_config.json"_s);
    return result;
}

} // namespace apn
