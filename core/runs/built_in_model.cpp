#include "core/runs/built_in_model.h"

#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/runs/run_file.h"
#include "core/runs/score_source.h"

namespace apn {
namespace {

const std::string& smallModelHash()
{
    static const std::string hash = modelHash(readModel(smallModelPath()));
    return hash;
}

} // namespace

QString builtInModelFor(const QStringList& paths)
{
    const auto run = std::ranges::find_if(paths, isRunPath);
    try {
        const std::string hash = run == paths.end() ? std::string() : readRunInfo(*run).modelHash;
        if (!hash.empty() && hash == smallModelHash()) {
            return smallModelPath();
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): whoever goes on to read the run reports it
    }
    return defaultModelPath();
}

} // namespace apn
