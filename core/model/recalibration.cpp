#include "core/model/recalibration.h"

#include "core/stats/regression.h"
#include "core/stats/temperature.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace apn {
namespace {

double logOf(double probability)
{
    return std::log(std::max(probability, std::numeric_limits<double>::min()));
}

/// The log of a class's softmax at a temperature.
double logSoftmax(std::span<const double> probabilities, std::size_t index, double temperature)
{
    const double largest = logOf(std::ranges::max(probabilities));
    double sum = 0;
    for (const double probability : probabilities) {
        sum += std::exp((logOf(probability) - largest) / temperature);
    }
    return ((logOf(probabilities[index]) - largest) / temperature) - std::log(sum);
}

/// A class is right if its group, seen or unseen, is right and it is the right one within that group. γ
/// treats the groups differently, so each has coefficients of its own.
std::vector<double> combinedInputs(const Trial& trial, std::size_t predicted)
{
    const bool seen = trial.seen[predicted];
    double restOfGroup = 0;
    double nextInGroup = 0;
    double otherGroup = 0;
    for (std::size_t index = 0; index < trial.seen.size(); ++index) {
        const double probability = trial.probabilities[index];
        if (trial.seen[index] != seen) {
            otherGroup += probability;
        } else if (index != predicted) {
            restOfGroup += probability;
            nextInGroup = std::max(nextInGroup, probability);
        }
    }
    const auto logOdds = [](double first, double second) {
        return std::clamp(logOf(first) - logOf(second), -10.0, 10.0);
    };
    const double own = trial.probabilities[predicted];
    const std::array odds{logOdds(own, restOfGroup), logOdds(own, nextInGroup),
                          logOdds(own + restOfGroup, otherGroup)};
    std::vector<double> inputs{trial.confidence, seen ? 1.0 : 0.0};
    inputs.resize(combinedCoefficients - 1);
    std::ranges::copy(odds, inputs.begin() + (seen ? 2 : 5));
    return inputs;
}

struct WeightedTrial
{
    const Trial* trial = nullptr;
    double weight = 1;
    bool correct = false;
    std::size_t fold = 0;
};

double temperatureOf(std::span<const WeightedTrial> trials)
{
    std::vector<SoftmaxCase> cases;
    std::vector<const SoftmaxCase*> all;
    cases.reserve(trials.size());
    for (const WeightedTrial& one : trials) {
        all.push_back(
            &cases.emplace_back(SoftmaxCase{.trueClass = one.trial->trueClass, .weight = one.weight}));
        for (const double probability : one.trial->probabilities) {
            cases.back().logs.push_back(static_cast<float>(logOf(probability)));
        }
    }
    return fitTemperature(all);
}

Recalibration fitAll(std::span<const WeightedTrial> trials, double gamma)
{
    std::vector<Observation> ofConfidence;
    std::vector<Observation> ofAll;
    for (const auto& [trial, weight, correct, fold] : trials) {
        ofConfidence.push_back({.inputs = {trial->confidence}, .outcome = correct, .weight = weight});
        ofAll.push_back({.inputs = combinedInputs(*trial, trial->predictedClass(gamma)),
                         .outcome = correct,
                         .weight = weight});
    }
    return {.isotonic = fitIsotonic(ofConfidence),
            .logistic = fitLogistic(ofConfidence),
            .temperature = temperatureOf(trials),
            .combined = fitLogistic(ofAll)};
}

constexpr std::size_t folds = 5;

/// Folds are of whole classes where there are enough, because the chances must hold for other classes.
std::vector<WeightedTrial> weighted(std::span<const Trial> trials, double gamma)
{
    std::map<std::size_t, std::size_t> classes;
    for (const Trial& trial : trials) {
        classes.emplace(trial.trueClass, classes.size());
    }
    const auto total = static_cast<double>(trials.size());
    const auto seen = static_cast<double>(std::ranges::count_if(trials, &Trial::isOfSeenClass));
    const double groups = seen > 0 && seen < total ? 2 : 1;
    std::vector<WeightedTrial> result;
    for (const Trial& trial : trials) {
        result.push_back(
            {.trial = &trial,
             .weight = total / (groups * (trial.isOfSeenClass() ? seen : total - seen)),
             .correct = trial.predictedClass(gamma) == trial.trueClass,
             .fold = (classes.size() >= 2 * folds ? classes.at(trial.trueClass) : result.size()) % folds});
    }
    return result;
}

Score bestWay(const std::vector<WeightedTrial>& trials, double gamma)
{
    std::map<Score, double> errors;
    for (std::size_t fold = 0; fold < folds; ++fold) {
        std::vector<WeightedTrial> inFold;
        std::vector<WeightedTrial> others;
        std::ranges::partition_copy(trials, std::back_inserter(inFold), std::back_inserter(others),
                                    [fold](const WeightedTrial& one) { return one.fold == fold; });
        const Recalibration fitted = fitAll(others, gamma);
        for (const WeightedTrial& one : inFold) {
            ScoreValues chances;
            addChances(chances, fitted, *one.trial, gamma);
            for (const Score way : recalibrations()) {
                errors[way] += one.weight * std::pow(chances[way].value_or(0) - (one.correct ? 1 : 0), 2);
            }
        }
    }
    constexpr std::array cautious{Score::Logistic, Score::Combined};
    const bool hasErrors =
        std::cmp_greater_equal(std::ranges::count(trials, false, &WeightedTrial::correct), fewestErrors);
    return std::ranges::min(hasErrors ? recalibrations() : cautious, {},
                            [&](Score way) { return errors.at(way); });
}

std::optional<double> leastFitOf(std::vector<WeightedTrial> trials)
{
    std::ranges::sort(trials, {}, [](const WeightedTrial& one) { return one.trial->classFit; });
    double below = 0;
    for (const WeightedTrial& one : trials) {
        below += one.weight;
        if (below >= falseNoClass * static_cast<double>(trials.size())) {
            return one.trial->classFit;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Recalibration> fitRecalibration(std::span<const Trial> trials, double gamma, std::size_t fewest)
{
    if (trials.size() < fewest) {
        return std::nullopt;
    }
    const std::vector<WeightedTrial> all = weighted(trials, gamma);
    Recalibration recalibration = fitAll(all, gamma);
    recalibration.best = bestWay(all, gamma);
    recalibration.leastFit = leastFitOf(all);
    auto& [seen, unseen] = recalibration.classSets;
    for (const Trial& trial : trials) {
        // As a run stores it, so that a set is the same from a run as from the image.
        (trial.isOfSeenClass() ? seen : unseen)
            .push_back(static_cast<float>(trial.probabilities[trial.trueClass]));
    }
    std::ranges::sort(seen);
    std::ranges::sort(unseen);
    recalibration.origin = std::to_string(seen.size()) + " images of seen classes and " +
                           std::to_string(unseen.size()) + " of unseen ones or their stand-ins";
    return recalibration;
}

void addChances(ScoreValues& scores, const Recalibration& recalibration, const Trial& trial, double gamma)
{
    const std::size_t predicted = trial.predictedClass(gamma);
    scores.set(Score::Isotonic, isotonicAt(recalibration.isotonic, trial.confidence));
    scores.set(Score::Logistic, logisticAt(recalibration.logistic, {&trial.confidence, 1}));
    scores.set(Score::Temperature,
               std::exp(logSoftmax(trial.probabilities, predicted, recalibration.temperature)));
    scores.set(Score::Combined, logisticAt(recalibration.combined, combinedInputs(trial, predicted)));
    scores.set(Score::Chance, scores[recalibration.best]);
}

} // namespace apn
