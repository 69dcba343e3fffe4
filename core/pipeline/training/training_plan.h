#pragma once

#include "core/pipeline/datasets/dataset.h"

#include <span>

namespace apn {

enum class Role : std::uint8_t {
    Training,
    Validation,  ///< for the curves and γ
    Calibration, ///< for τ, and for the curves and γ too where there are no validation images
    Ood,
};

struct PlannedImage
{
    QString path;
    std::size_t classIndex = 0; ///< for an OOD image, the number of its set
    Role role = Role::Training;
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

/// Joins the datasets' classes and attributes by name. A fifth of each class of the first dataset is held out
/// for calibration. With `ownData`, its validation split or else a further tenth is held out for validation.
/// The others only add training images, so they may be of another kind than the model will meet. Throws Error
/// if they describe different attributes.
TrainingPlan planTraining(std::span<const Dataset> datasets, std::uint64_t seed, bool ownData = false);

/// A, from attribute values: each class scaled to unit length, centred on the seen classes, and scaled again.
Matrix classAttributeMatrix(const Matrix& attributeValues, const std::vector<bool>& seen);

} // namespace apn
