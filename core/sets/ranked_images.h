#pragma once

#include "core/sets/scores.h"

#include <algorithm>

namespace apn {

/// Whether an image can be reported on, or else why not.
enum class Use : std::uint8_t { Reporting, Trained, Calibrated, CopyOfTraining, TrainingSplit };

/// What filters, sorts and metrics read of an image, packed so that a pass over a million takes milliseconds.
/// Indices point into the ranking's lists.
struct RankedRow
{
    double unitScore = 0; ///< the ranking's score, from 0 to 1
    const ScoredImage* image = nullptr;
    std::int32_t trueClass = noIndex;
    std::int32_t predictedClass = noIndex;
    std::int32_t topAttribute = noIndex;
    std::uint32_t nameRank = 0; ///< its place when sorted by set and then by name
    std::uint32_t id = 0;       ///< the image's
    std::uint16_t set = 0;
    Split split = Split::None;
    Correctness correctness = Correctness::Unknown;
    Familiarity familiarity = Familiarity::Unknown; ///< of its true class
    Correctness zeroShot = Correctness::Unknown; ///< among the unseen classes alone, if its true class is one
    bool readable = true;
    Use use = Use::Reporting;
    Edit edit = Edit::None;
};

/// The images of several sets in one list, with classes and attributes joined by name.
struct RankedImages
{
    std::vector<ScoreSet> sets;          ///< they keep the rows' images alive
    std::vector<std::string> classes;    ///< in the order of their readable names
    std::vector<std::string> attributes; ///< likewise
    std::vector<RankedRow> rows;         ///< by ascending score, and then the unreadable ones
    Score score = Score::Confidence;     ///< what the rows' unit scores are
    std::vector<Score> scores;           ///< those that every readable image has, stored OOD ones aside
    std::vector<bool> hasSeenImages;     ///< per set: some of its images trained or calibrated the model

    /// Empty for noIndex.
    std::string className(std::int32_t index) const
    {
        return index == noIndex ? std::string() : classes[index];
    }
    bool has(Score wanted) const { return std::ranges::count(scores, wanted) > 0; }
    /// Whether it was put between 0 and 1 only to be ranked. Such a score has no calibration.
    bool isScaled(Score which) const;
    ImageKey keyOf(const RankedRow& entry) const { return (ImageKey{sets[entry.set].id} << 32U) | entry.id; }
};

/// Finds rows by their images' ids. The ranking must outlive it.
class RowFinder
{
public:
    explicit RowFinder(const RankedImages& ranking);

    /// Null if there is none. `set` is its place in the ranking.
    const RankedRow* find(std::size_t set, std::uint32_t id) const
    {
        return set < m_rows.size() && id < m_rows[set].size() ? m_rows[set][id] : nullptr;
    }
    const RankedRow* find(ImageKey key) const;

private:
    const RankedImages* m_ranking;
    std::vector<std::vector<const RankedRow*>> m_rows;
};

/// By `score`, or if an image lacks that by the first that all have. Stored OOD images that lack it are left
/// out. Throws Error if the sets have no score that can be compared.
RankedImages rankImages(std::vector<ScoreSet> sets, Score score = Score::Confidence);

} // namespace apn
