#include "core/importing/classifier_source.h"

#include "core/files/file_io.h"
#include "core/files/mapped_file.h"
#include "core/model_files/backbone_source.h"
#include "core/network/onnx/onnx_file.h"
#include "core/weights/safetensors.h"
#include "core/weights/weights_file.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {

ClassifierSource readClassifierSource(const QString& source, const Job& job)
{
    const QString path = QFileInfo(source).isDir() ? weightsFileIn(source) : source;
    if (path.isEmpty()) {
        throw fileError(source, u"the folder has no model.safetensors, pytorch_model.bin or model.onnx"_s,
                        u"Name the file of the weights."_s);
    }
    if (hasOnnxSuffix(path)) {
        return {.onnx = selfContainedOnnx(MappedFile(path, maxWeightsBytes).bytes(),
                                          QFileInfo(path).absoluteDir().filesystemPath()),
                .configs = configsOf(path, std::nullopt, job)};
    }
    NamedWeights named = obtainWeights(path, job);
    return {.weights = std::move(named.tensors), .configs = configsOf(path, named.hubFile, job)};
}

} // namespace apn
