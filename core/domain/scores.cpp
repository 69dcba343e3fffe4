#include "core/domain/scores.h"

#include <algorithm>
#include <utility>

namespace apn {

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
    image.predictedClass = static_cast<std::int32_t>(explanation.predictedClass());
    image.classProbability = static_cast<float>(explanation.classProbabilities[explanation.predictedClass()]);
    const auto unseen = std::ranges::find_if(explanation.classRanking,
                                             [&](std::size_t index) { return !classes.seen[index]; });
    image.zeroShotClass =
        unseen == explanation.classRanking.end() ? noIndex : static_cast<std::int32_t>(*unseen);
    std::size_t rank = 0;
    for (const std::size_t attribute : explanation.topAttributes()) {
        image.topAttributes.at(rank) = static_cast<std::int32_t>(attribute);
        image.topConfidences.at(rank++) = static_cast<float>(explanation.attributes[attribute].confidence);
    }
    image.correctness = judge(image, classes.names.size());
}

Correctness judge(const ScoredImage& image, std::size_t knownClasses)
{
    if (image.trueClass == noIndex || image.predictedClass == noIndex ||
        std::cmp_greater_equal(image.trueClass, knownClasses)) {
        return Correctness::Unknown;
    }
    return image.trueClass == image.predictedClass ? Correctness::Right : Correctness::Wrong;
}

std::vector<ScoreSet> storedSets(const Calibration& calibration, std::uint32_t firstId)
{
    // Only our own training is known to have held them out. An imported model may have been trained on them.
    std::vector<ScoreSet> sets{
        {.id = firstId, .name = calibration.origin.empty() ? "held-out" : "calibration", .stored = true}};
    std::vector<ScoredImage> images;
    images.reserve(calibration.heldOut.size());
    for (const Outcome& outcome : calibration.heldOut) {
        images.push_back({.confidence = outcome.confidence,
                          .correctness = outcome.correct ? Correctness::Right : Correctness::Wrong});
    }
    sets.back().append(std::exchange(images, {}));
    for (const OodScores& scores : calibration.ood) {
        for (const double confidence : scores.confidences) {
            images.push_back({.confidence = confidence});
        }
        sets.push_back({.id = ++firstId, .name = scores.name, .ood = true, .stored = true});
        sets.back().append(std::exchange(images, {}));
    }
    return sets;
}

} // namespace apn
