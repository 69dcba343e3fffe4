#include "core/domain/explanation.h"

#include "core/domain/classification.h"
#include "core/domain/error.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

AttributeMatch matchOf(const HeadOutput& output, std::size_t attribute)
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

bool allFinite(std::span<const float> values)
{
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

void addClassScores(Explanation& explanation, double maxLogit)
{
    const std::vector<double>& probabilities = explanation.classProbabilities;
    const double largest = std::ranges::max(probabilities);
    double entropy = 0;
    for (const double probability : probabilities) {
        entropy -= probability > 0 ? probability * std::log(probability) : 0;
    }
    ScoreValues& scores = explanation.scores;
    scores.set(Score::ClassProbability, probabilities[explanation.predictedClass()]);
    scores.set(Score::MaxSoftmax, largest);
    scores.set(Score::MaxLogit, maxLogit);
    scores.set(Score::Entropy, entropy);
    scores.set(Score::Energy, std::log(largest) - maxLogit);
}

} // namespace

std::span<const std::size_t> Explanation::topAttributes(std::size_t count) const
{
    return std::span(attributeRanking).first(std::min(count, attributeRanking.size()));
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

Explanation explain(HeadOutput output, const ClassTable& classes, const CropGeometry& crop)
{
    if (!allFinite(output.similarities.values) || !allFinite(output.attributeScores)) {
        throw Error({}, "the network's output is not finite", "The model's weights are probably damaged.");
    }
    Explanation explanation;
    explanation.crop = crop;
    for (std::size_t attribute = 0; attribute < output.similarities.rows; ++attribute) {
        explanation.attributes.push_back(matchOf(output, attribute));
        explanation.attributeRanking.push_back(attribute);
    }
    std::ranges::stable_sort(explanation.attributeRanking, std::greater(), [&](std::size_t attribute) {
        return explanation.attributes[attribute].confidence;
    });
    const std::vector<double> logits = classLogits(output.attributeScores, classes);
    explanation.classProbabilities = softmax(logits);
    explanation.classRanking = rankClasses(explanation.classProbabilities, classes);
    addClassScores(explanation, std::ranges::max(logits));
    explanation.output = std::move(output);
    return explanation;
}

Explanation explain(HeadOutput output, const Model& model, const CropGeometry& crop)
{
    Explanation explanation = explain(std::move(output), model.classes, crop);
    if (model.reference) {
        addDistances(explanation.scores, *model.reference, explanation.output.feature);
    }
    if (model.recalibration) {
        addChances(explanation.scores, *model.recalibration, trialOf(explanation, model.classes),
                   model.classes.gamma);
    }
    return explanation;
}

Trial trialOf(const Explanation& explanation, const ClassTable& classes, std::size_t trueClass)
{
    return {.trueClass = trueClass,
            .probabilities = explanation.classProbabilities,
            .seen = classes.seen,
            .confidence = explanation.confidence()};
}

} // namespace apn
