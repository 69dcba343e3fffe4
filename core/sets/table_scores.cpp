#include "core/sets/table_scores.h"

#include "core/base/error.h"
#include "core/model/recalibration.h"
#include "core/stats/radix_sort.h"
#include "core/stats/temperature.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace apn {
namespace {

bool hasColumn(const Matrix& probabilities, std::int32_t index)
{
    return index != noIndex && std::cmp_less(index, probabilities.columns);
}

/// No temperature changes a probability of 0, so such a row says nothing about it.
bool tellsTemperature(const ScoredImage& row, const Matrix& probabilities)
{
    return row.correctness != Correctness::Unknown && row.split != Split::Train &&
           row.exposure != Exposure::Trained && !row.copyOfTraining &&
           hasColumn(probabilities, row.trueClass) && probabilities.at(row.id, row.trueClass) > 0;
}

SoftmaxCase caseOf(const ScoredImage& row, const Matrix& probabilities)
{
    SoftmaxCase one{.trueClass = static_cast<std::size_t>(row.trueClass)};
    one.logs.reserve(probabilities.columns);
    for (const float probability : probabilities.row(row.id)) {
        one.logs.push_back(std::log(probability));
    }
    return one;
}

void changeRows(ScoreSet& set, const auto& change)
{
    for (const ScoreChunk& chunk : std::exchange(set.chunks, {})) {
        std::vector<ScoredImage> rows = *chunk;
        std::ranges::for_each(rows, change);
        set.append(std::move(rows));
    }
}

void scaleAsRaw(ScoreSet& set, const std::string& rawSet)
{
    if (set.confidenceKind == ConfidenceKind::Unstated) {
        changeRows(set, [](ScoredImage& row) { row.confidence = rawScoreOnUnitScale(row.confidence); });
        set.confidenceKind = ConfidenceKind::RawScore;
    } else if (set.confidenceKind != ConfidenceKind::RawScore &&
               set.confidenceKind != ConfidenceKind::Absent) {
        throw Error(
            {}, rawSet + " has raw scores and " + set.name + " has probabilities, so they cannot be compared",
            "Give the same score for both. --map and --values say how a table is read.");
    }
}

} // namespace

double rawScoreOnUnitScale(double score)
{
    // The inverse sine grows as a logarithm, so that scores in the millions keep their digits.
    return 0.5 + (std::atan(std::asinh(score) / 2) / std::numbers::pi);
}

double rawScoreFrom(double unitScore)
{
    return std::sinh(2 * std::tan((unitScore - 0.5) * std::numbers::pi));
}

void setChanceAt(double temperature, ScoredImage& row, const Matrix& probabilities)
{
    if (row.error.empty()) {
        const double chance = hasColumn(probabilities, row.predictedClass)
                                  ? softmaxAt(temperature, probabilities.row(row.id), row.predictedClass)
                                  : 0;
        row.scores.set(Score::Temperature, chance);
        row.scores.set(Score::Chance, chance);
    }
}

std::optional<double> crossFitTemperature(std::vector<ScoredImage>& rows, const Matrix& probabilities)
{
    // Folds go by confidence, so that the order of the rows makes no difference.
    std::vector<std::pair<double, ScoredImage*>> usable;
    std::size_t errors = 0;
    for (ScoredImage& row : rows) {
        if (tellsTemperature(row, probabilities)) {
            usable.emplace_back(row.confidence, &row);
            errors += row.correctness == Correctness::Wrong ? 1 : 0;
        }
    }
    if (usable.size() < fewestTrials || errors < fewestErrors) {
        return std::nullopt;
    }
    radixSort(usable, [](const auto& item) { return item.first; });

    // One number needs no more than a sample of a large table.
    constexpr std::size_t enoughValues = 2'000'000;
    const std::size_t step = 1 + (usable.size() * probabilities.columns / enoughValues);
    std::vector<SoftmaxCase> cases;
    std::vector<std::size_t> foldOfCase;
    for (std::size_t place = 0; place < usable.size(); ++place) {
        if (place / crossFitFolds % step == 0) {
            cases.push_back(caseOf(*usable[place].second, probabilities));
            foldOfCase.push_back(place % crossFitFolds);
        }
    }
    std::array<double, crossFitFolds + 1> temperatures{}; // the last leaves no fold out
    for (std::size_t fold = 0; fold < temperatures.size(); ++fold) {
        std::vector<const SoftmaxCase*> others;
        for (std::size_t index = 0; index < cases.size(); ++index) {
            if (foldOfCase[index] != fold) {
                others.push_back(&cases[index]);
            }
        }
        temperatures.at(fold) = fitTemperature(others);
    }
    std::vector<std::uint8_t> foldOfRow(rows.size(), crossFitFolds);
    for (std::size_t place = 0; place < usable.size(); ++place) {
        foldOfRow[usable[place].second - rows.data()] = place % crossFitFolds;
    }
    for (std::size_t index = 0; index < rows.size(); ++index) {
        setChanceAt(temperatures.at(foldOfRow[index]), rows[index], probabilities);
    }
    return temperatures.back();
}

void readAlike(std::vector<ScoreSet>& sets)
{
    const auto raw = std::ranges::find(sets, ConfidenceKind::RawScore, &ScoreSet::confidenceKind);
    const bool ofOneClass =
        std::ranges::count(sets, ConfidenceKind::FromOneClass, &ScoreSet::confidenceKind) > 0;
    const auto fitted = std::ranges::find_if(sets, [](const ScoreSet& set) {
        return !set.ood && set.classColumns && set.classColumns->temperature;
    });
    for (ScoreSet& set : sets) {
        if (raw != sets.end()) {
            scaleAsRaw(set, raw->name);
        } else if (ofOneClass && set.confidenceKind == ConfidenceKind::Unstated) {
            changeRows(
                set, [](ScoredImage& row) { row.confidence = std::max(row.confidence, 1 - row.confidence); });
        }
        if (fitted != sets.end() && set.ood && set.classColumns && set.classColumns != fitted->classColumns) {
            changeRows(set, [&](ScoredImage& row) {
                setChanceAt(fitted->classColumns->temperature.value_or(1), row,
                            set.classColumns->probabilities);
            });
        }
    }
}

} // namespace apn
