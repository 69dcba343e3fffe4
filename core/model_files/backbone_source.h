#pragma once

#include "core/base/error.h"
#include "core/base/job.h"
#include "core/model/model.h"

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

/// The backbone's weights from the cache, after a download if they are absent or damaged there. The hash is
/// checked each time. Throws BackboneUnavailable, or Error if the cache cannot be written.
Weights obtainBackbone(const HubFile& file, const Job& job);

/// Copies a file that the user fetched into the cache. Throws Error if it is not the right one.
void adoptBackbone(const HubFile& file, const QString& path);

/// A backbone to train on.
struct BackboneChoice
{
    std::optional<HubFile> hubFile; ///< absent for a local file
    Weights weights;
};

/// Takes a file that readWeights() reads or, if there is none at that path, a name on huggingface.co. Throws
/// Error.
BackboneChoice chooseBackbone(const QString& nameOrPath, const Job& job);

} // namespace apn
