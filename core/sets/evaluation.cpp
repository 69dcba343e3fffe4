#include "core/sets/evaluation.h"

#include "core/model/classification.h"
#include "core/sets/table_scores.h"
#include "core/stats/intervals.h"
#include "core/stats/separation.h"
#include "core/stats/smooth_ece.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace apn {
namespace {

/// How often each image counts: once each in the data itself, and any number of times in a resample.
using Counts = std::vector<std::uint8_t>;

constexpr std::array labelGroups{Group::All, Group::Seen, Group::Unseen};

bool belongsTo(const RankedRow& entry, Group group)
{
    return group == Group::All ||
           entry.familiarity == (group == Group::Seen ? Familiarity::Seen : Familiarity::Unseen);
}

/// Accuracy per class, and its mean over the classes that have images.
class ClassTally
{
public:
    explicit ClassTally(std::size_t classCount)
        : m_classes(classCount)
    {
    }

    void add(std::int32_t index, Correctness correctness)
    {
        if (index != noIndex && correctness != Correctness::Unknown) {
            ++m_classes[index].images;
            m_classes[index].right += correctness == Correctness::Right ? 1 : 0;
        }
    }

    std::optional<double> mean() const
    {
        double sum = 0;
        double present = 0;
        for (const auto& [images, right] : m_classes) {
            sum += images > 0 ? right / images : 0;
            present += images > 0 ? 1 : 0;
        }
        return present > 0 ? std::optional(sum / present) : std::nullopt;
    }

private:
    struct Tally
    {
        double images = 0;
        double right = 0;
    };
    std::vector<Tally> m_classes;
};

std::optional<double> topLabelSce(const std::vector<RankedOutcomes>& byPrediction, std::size_t bins)
{
    double sum = 0;
    double predicted = 0;
    for (const RankedOutcomes& outcomes : byPrediction) {
        sum += outcomes.reliability({.count = bins}).ece;
        predicted += outcomes.size() > 0 ? 1 : 0;
    }
    return predicted > 0 ? std::optional(sum / predicted) : std::nullopt;
}

/// A bootstrap finds no spread in a rate that came out as 0 or 1.
void describeIfExtreme(Measurement& measurement, std::size_t count)
{
    if (measurement.value <= 0 || measurement.value >= 1) {
        measurement.interval = shareInterval(std::round(measurement.value), count);
    }
}

/// Starts the intervals of a group's measurements from their counts.
void describeGroup(const RankedOutcomes& outcomes, const std::vector<RankedOutcomes>& byPrediction,
                   Group group, std::size_t bins, Measurements& results)
{
    const auto of = [&](Metric metric) -> Measurement& {
        return results.at({.group = group, .metric = metric});
    };
    for (auto& [key, measurement] : results) {
        if (key.group == group) {
            describeIfExtreme(measurement, outcomes.size());
        }
    }
    const Reliability reliability = outcomes.reliability({.count = bins});
    of(Metric::Accuracy).interval = shareInterval(reliability.accuracy, reliability.count);
    if (!results.contains({.group = group, .metric = Metric::Ece})) {
        return;
    }
    of(Metric::Mce).interval = largestGapInterval(reliability);
    of(Metric::Mce).bias = 0;

    std::map<Metric, GapNoise> noise;
    noise[Metric::Ece].addByCount(reliability);
    noise[Metric::Ace].addEvenly(outcomes.reliability({.count = bins, .equalCount = true}));
    // A Gaussian averages as much noise away as a bin of 3.5 times its width, and the width is the value.
    const double smoothBins = std::ceil(1 / (3.5 * std::max(of(Metric::SmoothEce).value, 1e-3)));
    noise[Metric::SmoothEce].addByCount(
        outcomes.reliability({.count = static_cast<std::size_t>(smoothBins)}));
    const auto predicted =
        std::ranges::count_if(byPrediction, [](const RankedOutcomes& own) { return own.size() > 0; });
    for (const RankedOutcomes& own : byPrediction) {
        if (own.size() > 0) {
            noise[Metric::TopLabelSce].addByCount(own.reliability({.count = bins}),
                                                  1 / static_cast<double>(predicted));
        }
    }
    for (const auto& [metric, ofMetric] : noise) {
        ofMetric.describe(of(metric));
    }
}

void measureGroup(const Analysis& analysis, const Counts& counts, Group group, std::size_t bins,
                  bool withIntervals, Measurements& results)
{
    const std::size_t classCount = analysis.ranking->classes.size();
    RankedOutcomes outcomes;
    std::vector<RankedOutcomes> byPrediction(classCount);
    ClassTally accuracy(classCount);
    ClassTally zeroShot(classCount);
    for (std::size_t index = 0; index < counts.size(); ++index) {
        const RankedRow& entry = *analysis.labelled[index];
        const Outcome outcome{.confidence = entry.unitScore,
                              .correct = entry.correctness == Correctness::Right};
        for (int copies = belongsTo(entry, group) ? counts[index] : 0; copies > 0; --copies) {
            outcomes.append(outcome);
            accuracy.add(entry.trueClass, entry.correctness);
            zeroShot.add(entry.trueClass, entry.zeroShot);
            if (entry.predictedClass != noIndex) {
                byPrediction[entry.predictedClass].append(outcome);
            }
        }
    }
    if (outcomes.size() == 0) {
        return;
    }
    const auto put = [&](Metric metric, std::optional<double> value) {
        if (value) {
            results[{.group = group, .metric = metric}].value = *value;
        }
    };
    const Reliability reliability = outcomes.reliability({.count = bins});
    put(Metric::Accuracy, reliability.accuracy);
    put(Metric::ClassAccuracy, accuracy.mean());
    put(Metric::ZeroShotAccuracy, group == Group::Unseen ? zeroShot.mean() : std::nullopt);
    put(Metric::ErrorAuroc, outcomes.errorAuroc());
    put(Metric::Aurc, outcomes.aurc());
    if (!analysis.ranking->isScaled(analysis.ranking->score)) {
        put(Metric::Ece, reliability.ece);
        put(Metric::SmoothEce, smoothEce(outcomes));
        put(Metric::Mce, reliability.mce);
        put(Metric::Ace, outcomes.reliability({.count = bins, .equalCount = true}).meanGap);
        put(Metric::TopLabelSce, topLabelSce(byPrediction, bins));
    }
    if (withIntervals) {
        describeGroup(outcomes, byPrediction, group, bins, results);
    }
}

void measureLabelled(const Analysis& analysis, const Counts& counts, std::size_t bins, bool withIntervals,
                     Measurements& results)
{
    for (const Group group : labelGroups) {
        measureGroup(analysis, counts, group, bins, withIntervals, results);
    }
    const auto seen = results.find({.group = Group::Seen, .metric = Metric::ClassAccuracy});
    const auto unseen = results.find({.group = Group::Unseen, .metric = Metric::ClassAccuracy});
    if (seen != results.end() && unseen != results.end()) {
        results[{.metric = Metric::HarmonicMean}].value =
            ZeroShotAccuracy{.seen = seen->second.value, .unseen = unseen->second.value}.harmonicMean();
    }
}

/// `draw` gives a set itself, or a resample of it.
void measureOod(const Analysis& analysis, const auto& draw, Measurements& results)
{
    if (analysis.inDistribution.size() == 0 || analysis.pooledOod.size() == 0) {
        return;
    }
    const ScoreDistribution& inside = draw(analysis.inDistribution);
    for (std::size_t set = 0; set < analysis.ood.size(); ++set) {
        if (analysis.ood[set].scores.size() == 0) {
            continue;
        }
        const Separation values = separation(inside, draw(analysis.ood[set].scores));
        for (const auto& [metric, value] :
             {std::pair{Metric::Auroc, values.auroc},
              {Metric::AveragePrecision, values.averagePrecision},
              {Metric::AveragePrecisionOodPositive, values.averagePrecisionOodPositive},
              {Metric::FprAt95, values.fprAt95},
              {Metric::FprAt95OodPositive, values.fprAt95OodPositive}}) {
            results[{.group = Group::Ood, .oodSet = set, .metric = metric}].value = value;
        }
    }
}

/// The size of the smaller of the two groups that a metric sets against each other, or else of its one.
std::size_t fewestImagesOf(const Analysis& analysis, const MetricKey& key)
{
    if (key.metric == Metric::HarmonicMean) {
        return std::min(analysis.seen.size(), analysis.unseen.size());
    }
    const std::size_t inside = analysis.inDistribution.size();
    return key.group == Group::Ood ? std::min(inside, analysis.ood[key.oodSet].scores.size()) : inside;
}

ScoreDistribution resampled(const ScoreDistribution& set, std::mt19937_64& random)
{
    const Counts counts = drawCounts(set.size(), random);
    std::vector<double> confidences;
    confidences.reserve(set.size());
    for (std::size_t index = 0; index < counts.size(); ++index) {
        confidences.insert(confidences.end(), counts[index], set.ascending()[index]);
    }
    return ScoreDistribution(std::move(confidences));
}

/// `rejectedIn` gives the number of a set's images that are below τ, in the set itself or in a resample.
Measurements ratesOf(const Analysis& analysis, const auto& rejectedIn)
{
    Measurements results;
    const std::size_t inRejected = rejectedIn(analysis.inDistribution);
    VerdictCounts counts{.inAccepted = analysis.inDistribution.size() - inRejected, .inRejected = inRejected};
    const bool hasInside = analysis.inDistribution.size() > 0;
    if (hasInside) {
        results[{.metric = Metric::FalseRejection}].value = counts.falseRejection();
    }
    for (std::size_t set = 0; set < analysis.ood.size(); ++set) {
        const ScoreDistribution& scores = analysis.ood[set].scores;
        if (scores.size() == 0) {
            continue;
        }
        counts.oodRejected = rejectedIn(scores);
        counts.oodAccepted = scores.size() - counts.oodRejected;
        const auto put = [&](Metric metric, double value) {
            results[{.group = Group::Ood, .oodSet = set, .metric = metric}].value = value;
        };
        put(Metric::FalseAcceptance, counts.falseAcceptance());
        if (hasInside) {
            put(Metric::DetectionAccuracy, counts.accuracy());
            put(Metric::BalancedDetectionAccuracy, counts.balancedAccuracy());
        }
    }
    return results;
}

/// One class's probability for an image, and whether the image is of that class.
struct ClassOutcome
{
    float probability = 0;
    std::uint32_t image = 0;
    bool isOfClass = false;
};

/// A radix sort, since there is one for each class. Floats without a sign are in the order of their bits.
void sortByProbability(std::vector<ClassOutcome>& outcomes)
{
    constexpr unsigned digitBits = 11;
    std::vector<ClassOutcome> sorted(outcomes.size());
    for (unsigned shift = 0; shift < 32; shift += digitBits) {
        const auto digitOf = [shift](const ClassOutcome& item) {
            return (std::bit_cast<std::uint32_t>(item.probability) >> shift) % (1U << digitBits);
        };
        std::array<std::uint32_t, 1U << digitBits> places{};
        for (const ClassOutcome& item : outcomes) {
            ++places[digitOf(item)];
        }
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const ClassOutcome& item : outcomes) {
            sorted[places[digitOf(item)]++] = item;
        }
        outcomes.swap(sorted);
    }
}

std::vector<ClassOutcome> ascendingColumn(const ClassProbabilities& probabilities, std::size_t column)
{
    std::vector<ClassOutcome> outcomes(probabilities.values.rows);
    for (std::uint32_t image = 0; image < probabilities.values.rows; ++image) {
        outcomes[image] = {.probability = std::abs(probabilities.values.at(image, column)),
                           .image = image,
                           .isOfClass = std::cmp_equal(probabilities.trueColumns[image], column)};
    }
    sortByProbability(outcomes);
    return outcomes;
}

/// For each group that has images, whether each labelled image is in it.
using GroupMembers = std::map<Group, std::vector<bool>>;

GroupMembers membersOfGroups(const Analysis& analysis)
{
    GroupMembers members;
    for (const Group group : labelGroups) {
        if (analysis.outcomesOf(group).size() > 0) {
            std::ranges::transform(analysis.labelled, std::back_inserter(members[group]),
                                   [group](const RankedRow* entry) { return belongsTo(*entry, group); });
        }
    }
    return members;
}

/// Adds one class's share to the softmax's metrics, and to their `noise` unless that is null.
void addClass(const std::vector<ClassOutcome>& column, const GroupMembers& members, const Counts& counts,
              std::size_t bins, double weight, Measurements& results,
              std::map<MetricKey, GapNoise>* noise = nullptr)
{
    thread_local RankedOutcomes outcomes; // its memory serves hundreds of thousands of passes
    for (const auto& [group, isMember] : members) {
        outcomes.clear();
        for (const ClassOutcome& item : column) {
            for (int copies = isMember[item.image] ? counts[item.image] : 0; copies > 0; --copies) {
                outcomes.append({.confidence = item.probability, .correct = item.isOfClass});
            }
        }
        if (outcomes.size() == 0) {
            continue;
        }
        const MetricKey sce{.group = group, .metric = Metric::Sce};
        const MetricKey ace{.group = group, .metric = Metric::ClassWiseAce};
        const Reliability byWidth = outcomes.reliability({.count = bins});
        const Reliability byCount = outcomes.reliability({.count = bins, .equalCount = true});
        results[sce].value += weight * byWidth.ece;
        results[ace].value += weight * byCount.meanGap;
        if (noise != nullptr) {
            (*noise)[sce].addByCount(byWidth, weight);
            (*noise)[ace].addEvenly(byCount, weight);
        }
    }
}

} // namespace

Measurements measure(const Analysis& analysis, std::size_t bins, Resampling resampling, const Job& job)
{
    Measurements results;
    measureLabelled(analysis, Counts(analysis.labelled.size(), 1), bins, resampling.count > 0, results);
    measureOod(analysis, std::identity(), results);
    for (auto& [key, measurement] : results) {
        if (resampling.count > 0 && !measurement.interval) {
            describeIfExtreme(measurement, fewestImagesOf(analysis, key));
        }
    }

    std::mt19937_64 random(resampling.seed);
    std::vector<Measurements> resamples(resampling.count);
    for (Measurements& resample : resamples) {
        job.throwIfStopped();
        measureLabelled(analysis, drawCounts(analysis.labelled.size(), random), bins, false, resample);
        measureOod(analysis, [&](const ScoreDistribution& set) { return resampled(set, random); }, resample);
    }
    addIntervals(results, resamples);
    return results;
}

Measurements measureAtTau(const Analysis& analysis, double tau, Resampling resampling)
{
    Measurements results =
        ratesOf(analysis, [tau](const ScoreDistribution& set) { return set.rejectedCount(tau); });
    for (auto& [key, measurement] : results) {
        if (resampling.count == 0) {
            break;
        }
        if (key.metric == Metric::FalseRejection || key.metric == Metric::FalseAcceptance) {
            const ScoreDistribution& set =
                key.group == Group::Ood ? analysis.ood[key.oodSet].scores : analysis.inDistribution;
            measurement.interval = shareInterval(measurement.value, set.size());
        } else {
            describeIfExtreme(measurement, fewestImagesOf(analysis, key));
        }
    }
    // In a resample, the number below τ is binomial, so the images themselves need not be drawn.
    std::mt19937_64 random(resampling.seed);
    std::vector<Measurements> resamples(resampling.count);
    for (Measurements& resample : resamples) {
        resample = ratesOf(analysis, [&](const ScoreDistribution& set) {
            return std::binomial_distribution<std::size_t>(set.size(), set.rejectedShare(tau))(random);
        });
    }
    addIntervals(results, resamples);
    return results;
}

Measurements measureSoftmax(const Analysis& analysis, const ClassProbabilities& probabilities,
                            std::size_t bins, Resampling resampling, const Job& job)
{
    constexpr std::size_t mostResamples = 200;
    const Matrix& values = probabilities.values;
    std::mt19937_64 random(resampling.seed);
    std::vector<Counts> draws(
        values.values.size() > maxClassProbabilities ? 0 : std::min(resampling.count, mostResamples));
    std::ranges::generate(draws, [&] { return drawCounts(values.rows, random); });

    const Counts once(values.rows, 1);
    const GroupMembers members = membersOfGroups(analysis);
    const double weight = 1 / static_cast<double>(values.columns);
    Measurements results;
    std::map<MetricKey, GapNoise> noise;
    std::vector<Measurements> resamples(draws.size());
    for (std::size_t index = 0; index < values.columns; ++index) {
        const std::vector<ClassOutcome> column = ascendingColumn(probabilities, index);
        job.throwIfStopped();
        addClass(column, members, once, bins, weight, results, draws.empty() ? nullptr : &noise);
        for (std::size_t draw = 0; draw < draws.size(); ++draw) {
            job.throwIfStopped();
            addClass(column, members, draws[draw], bins, weight, resamples[draw]);
        }
    }
    for (const auto& [key, ofMetric] : noise) {
        ofMetric.describe(results.at(key));
    }
    addIntervals(results, resamples);
    return results;
}

ClassSetQuality measureClassSets(const ClassProbabilities& probabilities, std::span<const ClassSetCuts> cuts,
                                 const std::vector<bool>& seen)
{
    const Matrix& values = probabilities.values;
    double covered = 0;
    double admitted = 0;
    for (std::size_t image = 0; image < values.rows; ++image) {
        const ClassSetCuts own = cuts[image % cuts.size()];
        for (std::size_t index = 0; index < values.columns; ++index) {
            if (own.admits(values.at(image, index), seen[index])) {
                ++admitted;
                covered += std::cmp_equal(probabilities.trueColumns[image], index) ? 1 : 0;
            }
        }
    }
    const auto images = static_cast<double>(values.rows);
    return {.coverage = covered / images, .meanSize = admitted / images};
}

std::vector<ClassSetCuts> crossFittedCuts(const ClassProbabilities& probabilities, double coverage)
{
    const Matrix& values = probabilities.values;
    std::vector<ClassSetCuts> cuts;
    for (std::size_t fold = 0; fold < crossFitFolds; ++fold) {
        ClassSetRule rule;
        for (std::size_t image = 0; image < values.rows; ++image) {
            if (const auto column = static_cast<std::size_t>(probabilities.trueColumns[image]);
                image % crossFitFolds != fold) {
                rule.seen.push_back(column < values.columns ? values.at(image, column) : 0);
            }
        }
        const double cut = cutsFor(rule, coverage).seen;
        cuts.push_back({.seen = cut, .unseen = cut});
    }
    return cuts;
}

} // namespace apn
