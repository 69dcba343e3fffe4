#include "core/diagnosis/weak_spots.h"

#include "core/diagnosis/shuffle_tails.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace apn {
namespace {

constexpr double falseAlarmRate = 0.05;
constexpr std::size_t fewestOnASide = 5;
constexpr std::size_t strengthBins = 32;
constexpr std::size_t gapSteps = 32; ///< of a chance, so that an image's gap is a small whole number
constexpr float noLevel = std::numeric_limits<float>::infinity();

/// Where one prototype's bins end, in rising order, and then `noLevel`.
using StrengthLevels = std::array<float, strengthBins>;

struct AnswerTally
{
    std::size_t count = 0;
    std::size_t wrong = 0;
    std::size_t gaps = 0; ///< each chance less its outcome, plus 1, in steps
    double chances = 0;

    static AnswerTally of(const Answer& answer)
    {
        const double chance = answer.chance > 0 ? std::min(answer.chance, 1.0F) : 0;
        const std::size_t wrong = answer.right ? 0 : 1;
        const auto steps = static_cast<std::size_t>(std::lround(chance * gapSteps));
        return {.count = 1, .wrong = wrong, .gaps = steps + (wrong * gapSteps), .chances = chance};
    }

    AnswerTally operator+(const AnswerTally& other) const
    {
        return {.count = count + other.count,
                .wrong = wrong + other.wrong,
                .gaps = gaps + other.gaps,
                .chances = chances + other.chances};
    }
};

using BinnedAnswers = std::array<AnswerTally, strengthBins>;

/// The bins narrow towards both ends, where a rare pattern lies. Each ends at the widest gap near its place,
/// so that a pattern which is either there or not is cut cleanly. The outcomes have no say in it.
StrengthLevels levelsAmong(std::span<float> strengths)
{
    std::ranges::sort(strengths);
    const std::size_t count = strengths.size();
    const double growth = std::max(1.5, std::pow(static_cast<double>(count) / (2 * fewestOnASide), 1.0 / 14));
    std::vector<std::size_t> bounds;
    for (std::size_t place = fewestOnASide; 2 * place <= count;) {
        bounds.insert(bounds.end(), {place, count + 1 - place});
        place = static_cast<std::size_t>(std::ceil(static_cast<double>(place) * growth));
    }
    std::ranges::sort(bounds);

    StrengthLevels levels;
    levels.fill(noLevel);
    std::size_t used = 0;
    for (std::size_t window = 1; window < bounds.size(); ++window) {
        float widest = 0;
        for (std::size_t place = bounds[window - 1]; place < bounds[window]; ++place) {
            const float below = strengths[place - 1];
            if (const float gap = strengths[place] - below; gap > widest) {
                widest = gap;
                levels[used] =
                    std::min(std::midpoint(below, strengths[place]), std::nextafter(strengths[place], below));
            }
        }
        used += widest > 0 ? 1 : 0;
    }
    return levels;
}

/// From all the images, or from an even sample of 64 MB.
std::vector<StrengthLevels> readLevels(std::size_t images, std::size_t prototypes, const StrengthReader& read,
                                       const Job& job)
{
    const std::size_t room = std::clamp<std::size_t>(16'000'000 / prototypes, 1'000, 100'000);
    const std::size_t stride = (images + room - 1) / room;
    const std::size_t kept = (images + stride - 1) / stride;
    std::vector<float> sample(kept * prototypes);
    std::int64_t done = 0;
    read([&](std::size_t image, std::span<const float> strengths) {
        if (done++ % 1024 == 0) {
            job.advance({.stage = "Finding weak spots",
                         .done = done / 2,
                         .total = static_cast<std::int64_t>(images)});
        }
        for (std::size_t prototype = 0; image % stride == 0 && prototype < prototypes; ++prototype) {
            const float strength = strengths[prototype];
            sample[(prototype * kept) + (image / stride)] = std::isfinite(strength) ? strength : 0;
        }
    });
    std::vector<StrengthLevels> levels(prototypes);
    for (std::size_t prototype = 0; prototype < prototypes; ++prototype) {
        job.throwIfStopped();
        levels[prototype] = levelsAmong(std::span(sample).subspan(prototype * kept, kept));
    }
    return levels;
}

std::vector<BinnedAnswers> readBins(std::span<const Answer> answers, std::span<const StrengthLevels> levels,
                                    const StrengthReader& read, const Job& job)
{
    std::vector<BinnedAnswers> bins(levels.size());
    const std::int64_t total = std::ssize(answers);
    std::int64_t done = 0;
    read([&](std::size_t image, std::span<const float> strengths) {
        if (done++ % 1024 == 0) {
            job.advance({.stage = "Finding weak spots", .done = (total + done) / 2, .total = total});
        }
        const AnswerTally tally = AnswerTally::of(answers[image]);
        for (std::size_t prototype = 0; prototype < levels.size(); ++prototype) {
            // Counting takes a few vector instructions, where a search would mispredict its branches.
            std::uint32_t bin = 0;
            for (const float level : levels[prototype]) {
                bin += strengths[prototype] > level ? 1 : 0;
            }
            bins[prototype][bin] = bins[prototype][bin] + tally;
        }
    });
    return bins;
}

/// The accuracy furthest towards 0 or 1 that Chernoff's bound allows, which holds for any count.
double accuracyLimit(double accuracy, double end, std::size_t count, std::size_t tried)
{
    const double allowed =
        std::log(2 * static_cast<double>(tried) / falseAlarmRate) / static_cast<double>(count);
    const auto part = [](double seen, double supposed) {
        return seen > 0 ? seen * std::log(seen / supposed) : 0;
    };
    double near = accuracy;
    for (int step = 0; step < 40; ++step) {
        const double middle = (near + end) / 2;
        (part(accuracy, middle) + part(1 - accuracy, 1 - middle) < allowed ? near : end) = middle;
    }
    return end;
}

WeakSpot::Side sideOfSpot(const AnswerTally& tally, std::size_t tried)
{
    const auto count = static_cast<double>(tally.count);
    const double accuracy = static_cast<double>(tally.count - tally.wrong) / count;
    return {.count = tally.count,
            .accuracy = accuracy,
            .low = accuracyLimit(accuracy, 0, tally.count, tried),
            .high = accuracyLimit(accuracy, 1, tally.count, tried),
            .meanChance = tally.chances / count};
}

struct TestedSpot
{
    WeakSpot spot;
    AnswerTally inside;
    AnswerTally outside;
    double logChance = 0; ///< before the correction
};

/// The likelier fault of the images inside.
TestedSpot testedSpot(WeakSpot spot, const AnswerTally& inside, const AnswerTally& outside,
                      std::span<const std::size_t> gapCounts)
{
    const AnswerTally all = inside + outside;
    const double ofErrors = logChanceOfErrors(all.count, all.wrong, inside.count, inside.wrong);
    // Where the classifier is merely less modest than elsewhere, it is not overconfident.
    const bool tooSure = inside.chances > static_cast<double>(inside.count - inside.wrong);
    const double ofGaps = tooSure ? logChanceOfSum(gapCounts, inside.count, inside.gaps) : 0;
    spot.fault = ofGaps < ofErrors ? WeakSpot::Fault::Overconfidence : WeakSpot::Fault::Errors;
    return {.spot = spot, .inside = inside, .outside = outside, .logChance = std::min(ofErrors, ofGaps)};
}

} // namespace

WeakSpots findWeakSpots(std::span<const Answer> answers, std::size_t prototypes, const StrengthReader& read,
                        const Job& job)
{
    if (prototypes == 0 || answers.size() < 2 * fewestOnASide) {
        return {};
    }
    const std::vector levels = readLevels(answers.size(), prototypes, read, job);
    const std::vector bins = readBins(answers, levels, read, job);
    std::array<std::size_t, (2 * gapSteps) + 1> gapCounts{};
    for (const Answer& answer : answers) {
        ++gapCounts[AnswerTally::of(answer).gaps];
    }

    WeakSpots spots;
    std::vector<TestedSpot> clearest(prototypes);
    for (std::size_t prototype = 0; prototype < prototypes; ++prototype) {
        job.throwIfStopped();
        const std::span<const AnswerTally> tallies = bins[prototype];
        for (std::size_t bin = 0; levels[prototype][bin] != noLevel; ++bin) {
            const auto end = tallies.begin() + static_cast<std::ptrdiff_t>(bin + 1);
            const AnswerTally below = std::accumulate(tallies.begin(), end, AnswerTally{});
            const AnswerTally above = std::accumulate(end, tallies.end(), AnswerTally{});
            const float level = levels[prototype][bin];
            clearest[prototype] =
                std::ranges::min({clearest[prototype],
                                  testedSpot({.prototype = prototype, .strong = true, .level = level}, above,
                                             below, gapCounts),
                                  testedSpot({.prototype = prototype, .strong = false, .level = level}, below,
                                             above, gapCounts)},
                                 {}, &TestedSpot::logChance);
            spots.tried += 4; // two sides, with two faults each
        }
    }

    std::ranges::stable_sort(clearest, {}, &TestedSpot::logChance);
    for (auto& [spot, inside, outside, logChance] : clearest) {
        spot.pValue = std::exp(logChance) * static_cast<double>(spots.tried);
        if (spots.tried == 0 || spot.pValue > falseAlarmRate) {
            break;
        }
        spot.inside = sideOfSpot(inside, spots.tried);
        spot.outside = sideOfSpot(outside, spots.tried);
        spots.found.push_back(spot);
    }
    return spots;
}

} // namespace apn
