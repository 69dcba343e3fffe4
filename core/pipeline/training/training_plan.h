#pragma once

#include "core/pipeline/datasets/dataset.h"

#include <span>

namespace apn {

struct PlannedImage
{
    QString path;
    std::size_t classIndex = 0;
    bool heldOut = false; ///< never trained on; τ and γ are set on these
};

/// Which images a training uses, and for what. It holds no test image.
struct TrainingPlan
{
    std::vector<std::string> attributeNames;
    std::vector<std::string> classNames;
    Matrix attributeValues; ///< attributes x classes, from 0 to 1
    std::vector<PlannedImage> images;
    std::vector<bool> standIn; ///< per class: a seen one that plays an unseen one while γ is chosen
};

/// Joins the datasets' classes and attributes by name. A fifth of each class of the first dataset is held
/// out; the others only add training images, so they may be of another kind than the model will meet. Throws
/// Error if they describe different attributes.
TrainingPlan planTraining(std::span<const Dataset> datasets, std::uint64_t seed);

/// A, from attribute values: each class scaled to unit length, centred on the seen classes, and scaled again.
Matrix classAttributeMatrix(const Matrix& attributeValues, const std::vector<bool>& seen);

} // namespace apn
