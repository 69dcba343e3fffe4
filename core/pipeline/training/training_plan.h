#pragma once

#include "core/pipeline/datasets/part_points.h"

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
    std::vector<PartPoint> points; ///< of the plan's parts
};

/// Which images a training uses, and for what. It holds no test image.
struct TrainingPlan
{
    std::vector<std::string> attributeNames;
    std::vector<std::string> classNames;
    Matrix attributeValues; ///< attributes x classes, from 0 to 1
    std::vector<PlannedImage> images;
    std::vector<std::string> partNames;
    /// The first dataset's seen classes, in up to four groups. Each group in turn stands in for unseen
    /// classes.
    std::vector<std::vector<std::size_t>> standIns;
};

/// Joins the datasets' classes and attributes by name. A fifth of each class of the first dataset is held out
/// for calibration. With `ownData`, its validation split or else a further tenth is held out for validation.
/// The others only add training images, so they may be of another kind than the model will meet. Throws Error
/// if they describe different attributes, or if their part points are faulty.
TrainingPlan planTraining(std::span<const Dataset> datasets, std::uint64_t seed, bool ownData = false);

/// A, from attribute values: each class scaled to unit length, centred on the seen classes, and scaled again.
Matrix classAttributeMatrix(const Matrix& attributeValues, const std::vector<bool>& seen);

} // namespace apn
