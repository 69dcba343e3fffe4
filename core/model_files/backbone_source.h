#pragma once

#include "core/base/error.h"
#include "core/base/job.h"
#include "core/model/model.h"
#include "core/model_files/network_config.h"

#include <QString>

namespace apn {

/// A named backbone is not in the cache and could not be downloaded. The user can bring the file to
/// adoptBackbone().
class BackboneUnavailable : public Error
{
public:
    BackboneUnavailable(HubFile file, const std::string& reason);

    const HubFile& hubFile() const { return m_hubFile; }

private:
    HubFile m_hubFile;
};

/// The file's tensors from the cache, after a download if they are absent or damaged there. The hash is
/// checked each time. Throws BackboneUnavailable, or Error if the cache cannot be written.
Weights obtainFromHub(const HubFile& file, const Job& job);

/// Copies a file that the user fetched into the cache. Throws Error if it is not the right one.
void adoptBackbone(const HubFile& file, const QString& path);

struct NamedWeights
{
    std::optional<HubFile> hubFile; ///< absent for a local file
    Weights tensors;
};

/// Takes a file that readWeights() reads or, if there is none at that path, a name on huggingface.co. Throws
/// Error.
NamedWeights obtainWeights(const QString& nameOrPath, const Job& job);

/// From the hub, or else from beside the file at `path`. Throws Error.
ConfigFiles configsOf(const QString& path, const std::optional<HubFile>& hubFile, const Job& job);

} // namespace apn
