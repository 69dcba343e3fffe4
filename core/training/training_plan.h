#pragma once

#include "core/layouts/part_points.h"

#include <span>

namespace apn {

enum class Role : std::uint8_t {
    Training,
    Validation,  ///< for the curves and γ
    Calibration, ///< for τ, and for the curves and γ too where there are no validation images
    Ood,
    Test, ///< to report on, and never in a plan's `images`
};

struct PlannedImage
{
    QString path;
    std::size_t classIndex = 0; ///< for an OOD image, the number of its set
    Role role = Role::Training;
    std::vector<PartPoint> points; ///< of the plan's parts
    ImagePrint print;              ///< its content is set once it has been read
};

/// About the most images of each role that a model is scored on as it is made. Each takes memory for every
/// class, and room in the model's file.
inline constexpr std::size_t mostHeldOut = 10'000;

/// How images are kept out of a training.
struct HoldOut
{
    std::uint64_t seed = 0;
    bool ownData = false;            ///< so it has validation images of its own, or gets some
    bool setsAsideTestImages = true; ///< if the first dataset has none
    bool setsAsideValidation = true; ///< likewise, with `ownData`
    bool joinsNearCopies = true;     ///< otherwise only files with the same bytes stay together
    bool thinsHeldOut = true;        ///< to mostHeldOut
};

/// Which images a training uses, and for what.
struct TrainingPlan
{
    std::vector<std::string> attributeNames;
    std::vector<std::string> classNames;
    Matrix attributeValues; ///< attributes x classes, from 0 to 1
    std::vector<PlannedImage> images;
    std::vector<PlannedImage> testImages; ///< of the first dataset
    bool testImagesSetAside = false;      ///< it has none of its own
    std::vector<std::string> partNames;
    /// The first dataset's seen classes, in up to four groups. Each group in turn stands in for unseen
    /// classes.
    std::vector<std::vector<std::size_t>> standIns;
};

/// Joins the datasets' classes and attributes by name, and gives their images the roles of chooseRoles().
/// Throws Error if they describe different attributes, or if their part points are faulty.
TrainingPlan planTraining(std::span<const Dataset> datasets, const HoldOut& holdOut, const Job& job = {});

/// Leaves about `most` images of the role, at even steps, and takes no class below `fewest`. Training images
/// go from the largest classes, and others from each class in proportion.
void thinRole(std::vector<PlannedImage>& images, Role role, std::size_t most, std::size_t fewest);

/// The test images, if the plan set them aside itself. Throws Cancelled.
ImageSet setAsideImages(const TrainingPlan& plan, const Job& job);

/// A, from the square roots of attribute values: each class scaled to unit length, centred on the seen
/// classes, and scaled again.
Matrix classAttributeMatrix(const Matrix& attributeValues, const std::vector<bool>& seen);

} // namespace apn
