#pragma once

#include "core/base/error.h"
#include "core/base/job.h"
#include "core/model/model.h"
#include "core/network/graph/device.h"
#include "core/training/training.h"

#include <QString>

namespace apn {

/// Which images of a dataset trained a classifier.
enum class TrainedOn : std::uint8_t {
    TrainingSplit, ///< so the dataset must have one
    All,
    None,
};

/// The dataset has no training split, and the user has not said which images trained the classifier.
class TrainingImagesUnknown : public Error
{
public:
    using Error::Error;
};

/// What a user says of their classifier. Each part outweighs its config, and what neither gives is assumed.
struct ClassifierOptions
{
    QString classes; ///< a file with the names of its outputs
    std::optional<int> size;
    std::optional<int> resize; ///< of the shorter side
    std::optional<std::array<float, 3>> mean;
    std::optional<std::array<float, 3>> deviation;
    std::optional<bool> bicubic;
    bool squash = false; ///< it takes the whole photograph, resized to a square
    TrainedOn trainedOn = TrainedOn::TrainingSplit;

    bool operator==(const ClassifierOptions&) const = default;
};

struct ImportOptions
{
    QString checkpoint; ///< as readClassifierSource() takes it
    QString dataset; ///< labelled images. For a checkpoint of the published code, as readDescribedDataset()
                     ///< takes it

    // For a checkpoint of the published code.
    QString attributeTable; ///< for class folders; empty to look for it in the folder
    std::string preset;     ///< empty for the one with the checkpoint's attribute count, if there is one
    std::optional<Pooling> pooling; ///< in place of the preset's
    std::optional<double> gamma;    ///< the same

    ClassifierOptions classifier; ///< for any other

    bool calibrate = true;
    double falseRejection = 0.05;
    std::string name;
    Device device;
};

struct ImportResult
{
    Model model;                       ///< with its network inside
    std::vector<std::string> summary;  ///< lines for the user, with what limits the model
    std::size_t refusedImages = 0;     ///< unreadable, and left out; each was a notice
    std::vector<HeldOutImage> heldOut; ///< for a user's classifier, the images that had no say in the model
};

/// Turns a checkpoint of the published code, or an ordinary classifier, into a model. Throws Error or
/// Cancelled.
ImportResult importModel(const ImportOptions& options, const Job& job);

} // namespace apn
