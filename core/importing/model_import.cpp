#include "core/importing/model_import.h"

#include "core/base/error.h"
#include "core/importing/checkpoint_import.h"
#include "core/importing/classifier_import.h"
#include "core/importing/published_weights.h"

namespace apn {

ImportResult importModel(const ImportOptions& options, const Job& job)
{
    const std::string file = options.checkpoint.toStdString();
    try {
        ClassifierSource source = readClassifierSource(options.checkpoint, job);
        if (hasPublishedNames(source.weights)) {
            if (options.classifier != ClassifierOptions()) {
                throw Error(file,
                            "this is a checkpoint of the published code, whose classes and input are fixed",
                            "Leave out the options that describe an ordinary classifier.");
            }
            return importCheckpoint(fromPublishedNames(std::move(source.weights)), options, job);
        }
        if (!options.attributeTable.isEmpty() || !options.preset.empty() || options.pooling ||
            options.gamma) {
            throw Error(file,
                        "this is not a checkpoint of the published code, so it takes no attributes, preset, "
                        "pooling or γ",
                        "Leave those options out.");
        }
        return importClassifier(std::move(source), options, job);
    } catch (const Error& error) {
        if (error.file().empty()) {
            throw error.inFile(file);
        }
        throw;
    }
}

} // namespace apn
