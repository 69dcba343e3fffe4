#include "core/sets/scores.h"

#include <algorithm>
#include <utility>

namespace apn {
namespace {

std::vector<ScoredImage> rowsOf(std::span<const CalibrationScores> stored, bool labelled)
{
    std::vector<ScoredImage> images;
    images.reserve(stored.size());
    for (const CalibrationScores& image : stored) {
        const Correctness correctness = image.correct ? Correctness::Right : Correctness::Wrong;
        images.push_back({.confidence = image.confidence,
                          .scores = image.scores,
                          .correctness = labelled ? correctness : Correctness::Unknown});
    }
    return images;
}

} // namespace

void ScoreSet::append(std::vector<ScoredImage> images)
{
    chunks.push_back(std::make_shared<const std::vector<ScoredImage>>(std::move(images)));
}

std::size_t ScoreSet::size() const
{
    std::size_t count = 0;
    for (const ScoreChunk& chunk : chunks) {
        count += chunk->size();
    }
    return count;
}

void recordScores(ScoredImage& image, const Explanation& explanation, const ClassTable& classes)
{
    image.confidence = explanation.confidence();
    image.scores = explanation.scores;
    image.likeNoClass = explanation.likeNoClass;
    recordClass(image, explanation.classRanking, classes.seen);
    std::size_t rank = 0;
    for (const std::size_t attribute : explanation.topAttributes()) {
        image.topAttributes.at(rank) = static_cast<std::int32_t>(attribute);
        image.topConfidences.at(rank++) = static_cast<float>(explanation.attributes[attribute].confidence);
    }
}

void recordClass(ScoredImage& image, std::span<const std::size_t> ranking, const std::vector<bool>& seen)
{
    image.predictedClass = static_cast<std::int32_t>(ranking.front());
    const auto unseen = std::ranges::find_if(ranking, [&](std::size_t index) { return !seen[index]; });
    image.zeroShotClass = unseen == ranking.end() ? noIndex : static_cast<std::int32_t>(*unseen);
    image.correctness = judge(image, seen.size());
}

Correctness judge(const ScoredImage& image, std::size_t knownClasses)
{
    if (image.trueClass == noIndex || image.predictedClass == noIndex ||
        std::cmp_greater_equal(image.trueClass, knownClasses)) {
        return Correctness::Unknown;
    }
    return image.trueClass == image.predictedClass ? Correctness::Right : Correctness::Wrong;
}

std::vector<ScoreSet> storedSets(const ThresholdData& calibration, std::uint32_t firstId)
{
    // Only our own training is known to have held them out. An imported model may have been trained on them.
    std::vector<ScoreSet> sets{
        {.id = firstId, .name = calibration.origin.empty() ? "held-out" : "calibration", .stored = true}};
    sets.back().append(rowsOf(calibration.heldOut, true));
    sets.back().standIns =
        std::make_shared<const std::vector<ScoredImage>>(rowsOf(calibration.standIns, true));
    for (const OodScores& scores : calibration.ood) {
        sets.push_back({.id = ++firstId, .name = scores.name, .ood = true, .stored = true});
        sets.back().append(rowsOf(scores.images, false));
    }
    return sets;
}

} // namespace apn
