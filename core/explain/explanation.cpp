#include "core/explain/explanation.h"

#include "core/base/error.h"
#include "core/model/classification.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

AttributeMatch matchOf(const ClassifierOutput& output, std::size_t attribute)
{
    // Rounding can take a cosine a hair past 1.
    const auto confidenceOf = [](float cosine) { return std::clamp((cosine + 1) / 2, 0.0F, 1.0F); };
    if (!output.peakCells.empty()) {
        const auto cell = static_cast<std::size_t>(output.peakCells[attribute]);
        return {.confidence = confidenceOf(output.similarities.at(attribute, 0)),
                .peak = {.row = cell / output.gridColumns, .column = cell % output.gridColumns}};
    }
    Heatmap map{Matrix::zeros(output.gridRows, output.gridColumns)};
    std::ranges::transform(output.similarities.row(attribute), map.cells.values.begin(), confidenceOf);
    const Cell peak = map.peak();
    const double confidence = map.cells.at(peak.row, peak.column);
    return {.map = std::move(map), .confidence = confidence, .peak = peak};
}

bool allFinite(const auto& values)
{
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

Explanation explanationOf(ClassifierOutput output, const ClassTable& classes, const CropGeometry& crop,
                          const std::optional<Reference>& reference,
                          std::optional<Distances> distances = std::nullopt)
{
    if (!allFinite(output.similarities.values) || !allFinite(output.logits)) {
        throw Error({}, "the network's output is not finite", "The model's weights are probably damaged.");
    }
    Explanation explanation;
    explanation.crop = crop;
    for (std::size_t attribute = 0; attribute < output.similarities.rows; ++attribute) {
        explanation.attributes.push_back(matchOf(output, attribute));
        explanation.attributeRanking.push_back(attribute);
    }
    std::ranges::stable_sort(explanation.attributeRanking, std::greater(), [&](std::size_t attribute) {
        return std::pair(!classes.isMuted(attribute), explanation.attributes[attribute].confidence);
    });
    explanation.classProbabilities = softmax(output.logits);
    explanation.classRanking = rankClasses(explanation.classProbabilities, classes);
    if (reference && !distances) {
        distances = distancesFrom(*reference, output.embedding);
    }
    explanation.scores =
        computeScores({.logits = output.logits,
                       .probabilities = explanation.classProbabilities,
                       .predictedClass = explanation.predictedClass(),
                       .embedding = output.embedding,
                       .reference = reference ? &*reference : nullptr,
                       .distances = distances ? &*distances : nullptr,
                       .attributeScores = output.hasClassHead ? std::span<const float>(output.attributeScores)
                                                              : std::span<const float>()});
    explanation.output = std::move(output);
    return explanation;
}

} // namespace

std::span<const std::size_t> Explanation::topAttributes(std::size_t count) const
{
    return std::span(attributeRanking).first(std::min(count, attributeRanking.size()));
}

std::optional<std::size_t> Explanation::beatenByGamma() const
{
    const std::size_t likeliest =
        std::ranges::max(classRanking, {}, [this](std::size_t index) { return classProbabilities[index]; });
    return likeliest == predictedClass() ? std::nullopt : std::optional(likeliest);
}

std::vector<std::size_t> Explanation::runnersUp(std::size_t count) const
{
    std::vector<std::size_t> others(classRanking.begin() + 1, classRanking.end());
    std::ranges::stable_sort(others, std::greater(),
                             [this](std::size_t index) { return classProbabilities[index]; });
    others.resize(std::min(count, others.size()));
    return others;
}

Point Explanation::peakInCrop(std::size_t attribute) const
{
    return Heatmap{{.rows = output.gridRows, .columns = output.gridColumns}}.centreOf(
        attributes[attribute].peak);
}

Point Explanation::peakPoint(std::size_t attribute) const
{
    return crop.toPhoto(peakInCrop(attribute));
}

Explanation explain(ClassifierOutput output, const ClassTable& classes, const CropGeometry& crop,
                    const std::optional<Reference>& reference)
{
    if (!classes.attributes.values.empty()) {
        output.logits = classLogits(output.attributeScores, classes);
    }
    return explanationOf(std::move(output), classes, crop, reference);
}

Explanation explain(ClassifierOutput output, const Model& model, const CropGeometry& crop,
                    const ClassChoice& choice, std::optional<Distances> distances)
{
    Explanation explanation =
        explanationOf(std::move(output), model.classes, crop, model.reference, distances);
    if (model.recalibration) {
        addChances(explanation.scores, *model.recalibration, trialOf(explanation, model.classes),
                   model.classes.gamma);
    }
    Decision decision = decide({.probabilities = explanation.classProbabilities,
                                .predictedClass = explanation.predictedClass(),
                                .gamma = model.classes.gamma,
                                .recalibration = model.recalibration ? &*model.recalibration : nullptr},
                               model.classes.seen, choice, explanation.scores);
    explanation.classRanking = std::move(decision.ranking);
    explanation.classChances = std::move(decision.chances);
    explanation.likeNoClass = isLikeNoClass(explanation.scores, model.recalibration);
    return explanation;
}

Trial trialOf(const Explanation& explanation, const ClassTable& classes, std::size_t trueClass)
{
    return {.trueClass = trueClass,
            .probabilities = explanation.classProbabilities,
            .seen = classes.seen,
            .confidence = explanation.confidence(),
            .classFit = explanation.scores[Score::ClassFit]};
}

} // namespace apn
