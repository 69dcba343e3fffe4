#pragma once

#include "core/explain/explanation.h"

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace apn {

enum class Split : std::uint8_t {
    None,       ///< the dataset has no split, or it does not list the image
    Train,      ///< may be trained on
    Validation, ///< may be trained on; its class is one that the split suggests as a stand-in for unseen ones
    Test,
};

inline bool isTrainable(Split split)
{
    return split == Split::Train || split == Split::Validation;
}

/// As in the column split.
inline const char* nameOf(Split split)
{
    return std::array{"", "train", "val", "test"}.at(static_cast<std::size_t>(split));
}

enum class Correctness : std::uint8_t { Unknown, Right, Wrong };

/// Whether a class had training images. Unknown where that is not recorded, or the model lacks the class.
enum class Familiarity : std::uint8_t { Unknown, Seen, Unseen };

/// What the user has decided about an image's label.
enum class Edit : std::uint8_t { None, Accepted, Relabelled, Excluded };

/// In place of the index of a class or an attribute.
inline constexpr std::int32_t noIndex = -1;

/// One image's row in a run or in a table of predictions. Indices point into its set's Vocabulary.
struct ScoredImage
{
    std::uint32_t id = 0; ///< unique in its set, and the same each time the set is read
    std::string name;     ///< its path from the set's image folder; empty if there is none
    std::string error;    ///< why it has no scores; empty if it has
    double confidence = 0;
    ScoreValues scores;
    std::int32_t trueClass = noIndex;
    std::int32_t predictedClass = noIndex;
    std::int32_t zeroShotClass = noIndex; ///< the best of the unseen classes
    std::array<std::int32_t, topAttributeCount> topAttributes{noIndex, noIndex, noIndex};
    std::array<float, topAttributeCount> topConfidences{};
    Split split = Split::None;
    Correctness correctness = Correctness::Unknown;
    Exposure exposure = Exposure::None;
    bool copyOfTraining = false; ///< a test image with the bytes of one in its dataset's training split
    bool likeNoClass = false;
    Edit edit = Edit::None;

    std::optional<double> score(Score which) const { return scoreOf(confidence, scores, which); }
    bool operator==(const ScoredImage&) const = default;
};

struct Vocabulary
{
    std::vector<std::string> classes;
    std::vector<Familiarity> familiarity; ///< per class
    std::vector<std::string> attributes;
    Traits traits;

    bool operator==(const Vocabulary&) const = default;
};

using ScoreChunk = std::shared_ptr<const std::vector<ScoredImage>>;

/// What a set's confidences are.
enum class ConfidenceKind : std::uint8_t {
    Probability,
    Unstated,     ///< a table's column that lies between 0 and 1, and is taken for a probability
    FromOneClass, ///< made from the probability of one of two classes
    RawScore,     ///< a score of any range, after rawScoreOnUnitScale()
    Absent,       ///< the table has only other scores, the first of which stands in
};

/// What a table with a column for each class adds.
struct ClassColumns
{
    Matrix
        probabilities; ///< a row for each image's id, and a column for each of the vocabulary's first classes
    std::optional<double> temperature; ///< of all the labelled rows. Each of those has another of its own
};

/// The scores of one dataset. It grows by whole chunks that never change, so a copy is cheap and safe to hand
/// to another thread.
struct ScoreSet
{
    std::uint32_t id = 0; ///< tells it from the other sets that it is used with
    std::string name;
    bool ood = false;
    bool stored = false;        ///< the model's own scores, which have no images behind them
    bool knowsTraining = false; ///< each image that trained the classifier is marked so
    Vocabulary vocabulary;
    std::vector<ScoreChunk> chunks;
    ScoreChunk standIns; ///< of stored held-out scores: see ThresholdData::standIns. It may be null
    ConfidenceKind confidenceKind = ConfidenceKind::Probability;
    std::shared_ptr<const ClassColumns> classColumns; ///< it may be null

    void append(std::vector<ScoredImage> images);
    std::size_t size() const;
};

/// Identifies an image among several sets.
using ImageKey = std::uint64_t;

inline ImageKey keyOf(const ScoreSet& set, const ScoredImage& image)
{
    return (ImageKey{set.id} << 32U) | image.id;
}

/// Fills in the row's scores. Its true class must be set already.
void recordScores(ScoredImage& image, const Explanation& explanation, const ClassTable& classes);

/// Its part of that: the classes that follow from a ranking of the candidates, and whether they are right.
void recordClass(ScoredImage& image, std::span<const std::size_t> ranking, const std::vector<bool>& seen);

/// Right or wrong, unless the row lacks a class or the classifier does not have the true one among its first
/// `knownClasses`.
Correctness judge(const ScoredImage& image, std::size_t knownClasses);

/// The calibration's held-out set, then its OOD sets, with ids from `firstId`.
std::vector<ScoreSet> storedSets(const ThresholdData& calibration, std::uint32_t firstId);

} // namespace apn
