#pragma once

#include "core/comparing/methods.h"
#include "core/sets/label_edits.h"
#include "core/training/training_plan.h"

namespace apn {

struct MethodAnswer
{
    std::size_t predicted = 0; ///< among all of the dataset's classes
    double confidence = 0;     ///< which the ECE and the Brier score take for the chance of being right
    double score = 0;          ///< the method's, in its own units
};

/// All the methods, trained with one seed.
struct Round
{
    std::vector<bool> known;                        ///< per class: they were trained on it
    std::vector<std::vector<MethodAnswer>> answers; ///< per method, and per image of the results
    std::vector<double> seconds;                    ///< per method: what its head takes for one image
};

/// What the methods made of the images that they were not trained on.
struct MethodResults
{
    std::string dataset;
    std::vector<std::string> classes;
    /// One for each OOD folder, and then leftOutName if `withoutClasses` has rounds. No two are alike.
    std::vector<std::string> oodNames;
    std::vector<PlannedImage> images; ///< with the roles Calibration, for validation, Test and Ood
    std::vector<Round> rounds;        ///< one for each seed
    /// For each seed, a round that does not know the classes of some test images. They are the same rounds if
    /// the dataset has such classes itself.
    std::vector<Round> withoutClasses;

    std::string backbone;
    double backboneSeconds = 0; ///< for one image
    bool hasAttributes = false;
    std::size_t trainingImages = 0;
    std::size_t refusedImages = 0;       ///< unreadable, and left out; each was a notice
    std::vector<RivalSettings> settings; ///< the chosen ones, in the order of Rival
    EditCounts edits;

    static constexpr const char* leftOutName = "left_out";

    bool isLeftOutSet(std::size_t set) const { return !withoutClasses.empty() && set + 1 == oodNames.size(); }
    /// Whether it is a test image of a class that the round knows.
    static bool isInside(const PlannedImage& image, const Round& round)
    {
        return image.role == Role::Test && round.known[image.classIndex];
    }
    /// For the left-out classes, `round` is one of `withoutClasses`.
    bool isInOodSet(const PlannedImage& image, std::size_t set, const Round& round) const
    {
        return isLeftOutSet(set) ? image.role == Role::Test && !round.known[image.classIndex]
                                 : image.role == Role::Ood && image.classIndex == set;
    }
};

} // namespace apn
