#pragma once

#include "core/predictions/prediction_table.h"
#include "core/sets/evaluation.h"
#include "tests/support/test_files.h"

#include <QTest>

#include <cmath>
#include <numeric>
#include <random>

namespace apn::test {

/// A made-up classifier's outputs. Its labels are drawn from its softmax at a `temperature`, which is thus
/// the one that calibrates it.
struct Outputs
{
    explicit Outputs(int images = 60, int classes = 12, double temperature = 1.5, unsigned seed = 1)
    {
        std::mt19937 random(seed);
        for (int image = 0; image < images; ++image) {
            std::vector<double>& row = logits.emplace_back(classes);
            std::ranges::generate(row, [&] { return std::normal_distribution(0.0, 4.0)(random); });
            const std::vector<double> chances = softmax(row, temperature);
            labels.push_back(std::discrete_distribution(chances.begin(), chances.end())(random));
            const std::vector<double>& own = probabilities.emplace_back(softmax(row, 1));
            predictions.push_back(static_cast<int>(std::ranges::max_element(own) - own.begin()));
        }
    }

    static std::vector<double> softmax(std::vector<double> row, double temperature)
    {
        std::ranges::transform(row, row.begin(), [&](double logit) { return std::exp(logit / temperature); });
        const double sum = std::reduce(row.begin(), row.end());
        std::ranges::transform(row, row.begin(), [&](double value) { return value / sum; });
        return row;
    }

    /// Each row of the set has this classifier's outcome and confidence.
    void verifyReadAs(const ScoreSet& set, double tolerance = 1e-9) const
    {
        QCOMPARE(set.size(), labels.size());
        for (const ScoredImage& row : *set.chunks.front()) {
            QCOMPARE(row.correctness,
                     labels[row.id] == predictions[row.id] ? Correctness::Right : Correctness::Wrong);
            VERIFY_CLOSE(row.confidence, probabilities[row.id][predictions[row.id]], tolerance);
        }
    }

    std::vector<std::vector<double>> logits;
    std::vector<std::vector<double>> probabilities;
    std::vector<int> labels;
    std::vector<int> predictions;
};

inline QString exactly(double value)
{
    return QString::number(value, 'g', 17);
}

inline Predictions readText(const QString& text, const ColumnMapping& mapping = {})
{
    const Scratch scratch;
    return readPredictionTable(scratch.write(QStringLiteral("table.csv"), text.toUtf8()), mapping);
}

/// Why it is refused, or why its labels cannot be compared. Empty if neither.
inline QString faultOf(const std::function<Predictions()>& read)
{
    return errorOf([&] {
        if (const std::optional<Error> fault = read().labelFault) {
            throw Error(*fault);
        }
    });
}

/// The first is in distribution, and the others are OOD sets.
inline Analysis analysisOf(std::vector<ScoreSet> sets, Score score = Score::Confidence)
{
    for (std::uint32_t id = 0; ScoreSet& set : sets) {
        set.ood = id > 0;
        set.id = id++;
    }
    return analyse(std::make_shared<const RankedImages>(rankImages(std::move(sets), score)));
}

} // namespace apn::test
