#include "core/comparing/method_standings.h"

#include "core/base/on_threads.h"
#include "core/comparing/method_rankings.h"
#include "core/stats/bootstrap.h"

#include <numeric>
#include <ranges>

namespace apn {
namespace {

/// Per column. It is absent where the images cannot give it.
using Figures = std::vector<std::optional<double>>;

bool isLowerBetter(std::size_t column)
{
    return column < FirstOodColumn ? column != AccuracyColumn && column != ErrorAurocColumn
                                   : (column - FirstOodColumn) % 2 == 1;
}

Figures figuresOf(const MethodRanking& ranked)
{
    Figures figures(FirstOodColumn);
    if (ranked.byScore.size() > 0) {
        const Reliability reliability = ranked.byConfidence.reliability();
        figures = {reliability.accuracy, reliability.ece, ranked.byConfidence.brier(),
                   ranked.byScore.errorAuroc(), ranked.byScore.aurc()};
    }
    for (const auto& [inside, outside] : ranked.ood) {
        if (inside.size() > 0 && outside.size() > 0) {
            const Separation values = separation(inside, outside);
            figures.insert(figures.end(), {values.auroc, values.fprAt95});
        } else {
            figures.resize(figures.size() + 2);
        }
    }
    return figures;
}

Standing standingIn(std::span<const Figures> seeds, std::size_t column)
{
    std::vector<double> values;
    for (const Figures& figures : seeds) {
        if (const std::optional<double>& value = figures[column]) {
            values.push_back(*value);
        }
    }
    if (values.empty()) {
        return {};
    }
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    const double squares =
        std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                              [mean](double value) { return (value - mean) * (value - mean); });
    return {.mean = mean,
            .deviation = count > 1 ? std::optional(std::sqrt(squares / (count - 1))) : std::nullopt};
}

/// `rankers` is per method and per seed. Empty counts take each image once.
Standings standingsOn(const std::vector<std::vector<MethodRanker>>& rankers,
                      std::span<const std::uint8_t> images, std::span<const std::uint8_t> seeds)
{
    Standings standings;
    for (const std::vector<MethodRanker>& ofMethod : rankers) {
        std::vector<Figures> figures;
        for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
            if (seeds[seed] > 0) {
                figures.insert(figures.end(), seeds[seed], figuresOf(ofMethod[seed].ranking(images)));
            }
        }
        std::vector<Standing>& row = standings.emplace_back();
        while (row.size() < figures.front().size()) {
            row.push_back(standingIn(figures, row.size()));
        }
    }
    return standings;
}

/// The test images are drawn among themselves, and so are those of each OOD folder.
std::vector<std::uint8_t> drawImages(const MethodResults& results, std::mt19937_64& random)
{
    std::vector<std::vector<std::size_t>> groups(results.oodNames.size() + 1);
    for (std::size_t index = 0; const PlannedImage& image : results.images) {
        if (image.role != Role::Calibration) {
            groups[image.role == Role::Ood ? image.classIndex + 1 : 0].push_back(index);
        }
        ++index;
    }
    std::vector<std::uint8_t> counts(results.images.size());
    for (const std::vector<std::size_t>& group : groups) {
        for (std::size_t place = 0; const std::uint8_t count : drawCounts(group.size(), random)) {
            counts[group[place++]] = count;
        }
    }
    return counts;
}

void markWinner(Standings& standings, std::span<const Standings> resamples, std::size_t column)
{
    // At 1% and two-sided. A bootstrap at 5% would name a winner that is ahead by four images and behind by
    // none, which the exact sign test does not.
    constexpr double mostDoubt = 0.005;
    constexpr double rounding = 1e-12;
    const auto lead = [column](const Standings& all, std::size_t first, std::size_t second) {
        const std::optional<double>& own = all[first][column].mean;
        const std::optional<double>& other = all[second][column].mean;
        return own && other ? (*own - *other) * (isLowerBetter(column) ? -1 : 1) : 0;
    };
    const auto methods = std::views::iota(std::size_t{0}, standings.size());
    const std::size_t best = std::ranges::max(
        methods, [&](std::size_t first, std::size_t second) { return lead(standings, first, second) < 0; });
    std::vector<std::size_t> winners;
    for (const std::size_t other : methods) {
        const auto isAhead = [&](const Standings& resample) {
            return lead(resample, best, other) > rounding;
        };
        const auto isLevel = [&](const Standings& resample) {
            return std::abs(lead(resample, best, other)) <= rounding;
        };
        if (comparedMethods()[other].rival == comparedMethods()[best].rival &&
            std::ranges::all_of(resamples, isLevel)) {
            winners.push_back(other);
        } else if (static_cast<double>(std::ranges::count_if(resamples, std::not_fn(isAhead))) >
                   mostDoubt * static_cast<double>(resamples.size())) {
            return;
        }
    }
    for (const std::size_t winner : winners) {
        standings[winner][column].wins = true;
    }
}

} // namespace

Standings standingsOf(const MethodResults& results, std::size_t threads, const Job& job)
{
    constexpr std::size_t resampleCount = 1000;
    const std::size_t seeds = results.rounds.size();
    std::vector<std::vector<MethodRanker>> rankers(comparedMethods().size());
    for (std::size_t index = 0; index < rankers.size() * seeds; ++index) {
        rankers[index / seeds].emplace_back(results, index / seeds, index % seeds);
    }
    job.advance({.stage = "Testing the differences"});
    std::vector<Standings> resamples(resampleCount);
    onThreads(resamples.size(), threads, [&](std::size_t index) {
        job.throwIfStopped();
        std::mt19937_64 random(index);
        const std::vector<std::uint8_t> images = drawImages(results, random);
        resamples[index] = standingsOn(rankers, images, drawCounts(seeds, random));
    });
    Standings standings = standingsOn(rankers, {}, std::vector<std::uint8_t>(seeds, 1));
    for (std::size_t column = 0; column < standings.front().size(); ++column) {
        markWinner(standings, resamples, column);
    }
    return standings;
}

} // namespace apn
