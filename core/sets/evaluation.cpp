#include "core/sets/evaluation.h"

#include "core/base/on_threads.h"
#include "core/model/classification.h"
#include "core/sets/table_scores.h"
#include "core/stats/intervals.h"
#include "core/stats/separation.h"
#include "core/stats/smooth_ece.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

namespace apn {
namespace {

/// How often each image counts: once each in the data itself, and any number of times in a resample.
using Counts = std::vector<std::uint8_t>;

/// What a resample reads of a labelled image, in half of a RankedRow's bytes.
struct Labelled
{
    double confidence = 0;
    std::int32_t trueClass = noIndex;
    std::uint32_t place = 0; ///< in Analysis::labelled
    Correctness correctness = Correctness::Unknown;
    Correctness zeroShot = Correctness::Unknown;
};

struct LabelledGroup
{
    std::vector<Labelled> images;
    std::map<std::int32_t, std::vector<Labelled>> byPrediction;
};

using LabelledGroups = std::map<Group, LabelledGroup>;

/// Those that have images.
LabelledGroups groupsOf(const Analysis& analysis)
{
    LabelledGroups groups;
    for (std::uint32_t place = 0; const RankedRow* entry : analysis.labelled) {
        const Labelled image{.confidence = entry->unitScore,
                             .trueClass = entry->trueClass,
                             .place = place++,
                             .correctness = entry->correctness,
                             .zeroShot = entry->zeroShot};
        for (const Group group : labelGroups) {
            if (!belongsTo(*entry, group)) {
                continue;
            }
            groups[group].images.push_back(image);
            if (entry->predictedClass != noIndex) {
                groups[group].byPrediction[entry->predictedClass].push_back(image);
            }
        }
    }
    return groups;
}

/// Replaces the outcomes by those of the images, each as often as it counts.
void setOutcomes(RankedOutcomes& outcomes, std::span<const Labelled> images, const Counts& counts)
{
    // Writing the usual most, and stepping on by the true count, spares a branch that no processor foresees.
    constexpr std::size_t usualMost = 4;
    constexpr std::size_t batch = 256;
    std::array<const Labelled*, batch + std::numeric_limits<Counts::value_type>::max()> waiting{};
    outcomes.clear();
    for (auto image = images.begin(); image != images.end();) {
        std::size_t count = 0;
        for (; count < batch && image != images.end(); ++image) {
            const std::uint8_t copies = counts[image->place];
            std::fill_n(&waiting[count], usualMost, &*image);
            if (copies > usualMost) {
                std::fill_n(&waiting[count], copies, &*image);
            }
            count += copies;
        }
        for (const Labelled* copy : std::span(waiting).first(count)) {
            outcomes.append(
                {.confidence = copy->confidence, .correct = copy->correctness == Correctness::Right});
        }
    }
}

/// Accuracy per class, and its mean over the classes that have images.
class ClassTally
{
public:
    explicit ClassTally(std::size_t classCount)
        : m_classes(classCount)
    {
    }

    void add(std::int32_t index, Correctness correctness, std::uint8_t copies)
    {
        if (index != noIndex && correctness != Correctness::Unknown) {
            m_classes[index].images += copies;
            m_classes[index].right += copies * static_cast<int>(correctness == Correctness::Right);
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

std::optional<double> topLabelSce(const std::vector<Reliability>& byPrediction)
{
    double sum = 0;
    for (const Reliability& own : byPrediction) {
        sum += own.ece;
    }
    return byPrediction.empty() ? std::nullopt
                                : std::optional(sum / static_cast<double>(byPrediction.size()));
}

/// A bootstrap finds no spread in a rate that came out as 0 or 1.
void describeIfExtreme(Measurement& measurement, std::size_t count)
{
    if (measurement.value <= 0 || measurement.value >= 1) {
        measurement.interval = shareInterval(std::round(measurement.value), count);
    }
}

/// Starts the intervals of a group's measurements from their counts.
void describeGroup(const RankedOutcomes& outcomes, const std::vector<Reliability>& byPrediction, Group group,
                   std::size_t bins, Measurements& results)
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
    for (const Reliability& own : byPrediction) {
        noise[Metric::TopLabelSce].addByCount(own, 1 / static_cast<double>(byPrediction.size()));
    }
    for (const auto& [metric, ofMetric] : noise) {
        ofMetric.describe(of(metric));
    }
}

void measureGroup(const Analysis& analysis, const LabelledGroup& members, const Counts& counts, Group group,
                  std::size_t bins, bool withIntervals, Measurements& results)
{
    const std::size_t classCount = analysis.ranking->classes.size();
    ClassTally accuracy(classCount);
    ClassTally zeroShot(classCount);
    for (const Labelled& image : members.images) {
        accuracy.add(image.trueClass, image.correctness, counts[image.place]);
        zeroShot.add(image.trueClass, image.zeroShot, counts[image.place]);
    }
    RankedOutcomes outcomes;
    outcomes.reserve(counts.size());
    std::vector<Reliability> byPrediction;
    for (const auto& [predicted, images] : members.byPrediction) {
        setOutcomes(outcomes, images, counts);
        if (outcomes.size() > 0) {
            byPrediction.push_back(outcomes.reliability({.count = bins}));
        }
    }
    setOutcomes(outcomes, members.images, counts);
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
        put(Metric::TopLabelSce, topLabelSce(byPrediction));
    }
    if (withIntervals) {
        describeGroup(outcomes, byPrediction, group, bins, results);
    }
}

void measureLabelled(const Analysis& analysis, const LabelledGroups& groups, const Counts& counts,
                     std::size_t bins, bool withIntervals, Measurements& results)
{
    for (const auto& [group, members] : groups) {
        measureGroup(analysis, members, counts, group, bins, withIntervals, results);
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

/// One resample's counts, drawn apart from their use so that threads cannot change their order.
struct Draw
{
    Draw(const Analysis& analysis, std::mt19937_64& random)
        : labelled(drawCounts(analysis.labelled.size(), random))
    {
        if (analysis.pooledOod.size() > 0) {
            ofSets[&analysis.inDistribution] = drawCounts(analysis.inDistribution.size(), random);
            for (const OodDistribution& set : analysis.ood) {
                ofSets[&set.scores] = drawCounts(set.scores.size(), random);
            }
        }
    }

    Counts labelled;
    std::map<const ScoreDistribution*, Counts> ofSets;
};

ScoreDistribution resampled(const ScoreDistribution& set, const Counts& counts)
{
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

} // namespace

Measurements measure(const Analysis& analysis, std::size_t bins, Resampling resampling, const Job& job)
{
    Measurements results;
    const LabelledGroups groups = groupsOf(analysis);
    measureLabelled(analysis, groups, Counts(analysis.labelled.size(), 1), bins, resampling.count > 0,
                    results);
    measureOod(analysis, std::identity(), results);
    for (auto& [key, measurement] : results) {
        if (resampling.count > 0 && !measurement.interval) {
            describeIfExtreme(measurement, fewestImagesOf(analysis, key));
        }
    }

    std::mt19937_64 random(resampling.seed);
    std::mutex drawing;
    std::vector<Measurements> resamples(resampling.count);
    onThreads(resamples.size(), resampling.threads, [&](std::size_t index) {
        job.throwIfStopped();
        std::unique_lock lock(drawing);
        const Draw draw(analysis, random);
        lock.unlock();
        measureLabelled(analysis, groups, draw.labelled, bins, false, resamples[index]);
        measureOod(
            analysis, [&](const ScoreDistribution& set) { return resampled(set, draw.ofSets.at(&set)); },
            resamples[index]);
    });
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
