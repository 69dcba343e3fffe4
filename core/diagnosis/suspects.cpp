#include "core/diagnosis/suspects.h"

#include "core/diagnosis/discriminant.h"
#include "core/diagnosis/label_noise.h"
#include "core/embeddings/neighbour_graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

/// The rows' classes, numbered without gaps, and the rows that the heads learn from.
struct Roll
{
    std::vector<std::int32_t> givenLabels; ///< per class, in rising order
    std::vector<std::int32_t> classes;     ///< per row
    std::vector<std::size_t> sizes;        ///< per class
    std::vector<float> shares;             ///< per class, of the teachers
    std::vector<std::size_t> teachers;
    std::vector<std::size_t> others;

    /// Or -1, if no row has the label.
    std::int32_t classOf(std::int32_t label) const
    {
        const auto found = std::ranges::lower_bound(givenLabels, label);
        return found != givenLabels.end() && *found == label
                   ? static_cast<std::int32_t>(found - givenLabels.begin())
                   : -1;
    }
};

/// Among many rows the teachers are an even sample of each class, since more would hardly move its mean.
Roll rollOf(std::span<const std::int32_t> labels)
{
    constexpr std::size_t usualTeachers = 40'000;
    constexpr std::size_t fewestOfAClass = 10;
    Roll roll{.givenLabels = {labels.begin(), labels.end()}};
    std::ranges::sort(roll.givenLabels);
    roll.givenLabels.erase(std::ranges::unique(roll.givenLabels).begin(), roll.givenLabels.end());
    roll.sizes.resize(roll.givenLabels.size());
    roll.shares.resize(roll.givenLabels.size());
    for (const std::int32_t label : labels) {
        ++roll.sizes[static_cast<std::size_t>(roll.classes.emplace_back(roll.classOf(label)))];
    }
    std::vector<std::size_t> passed(roll.sizes.size());
    for (std::size_t row = 0; row < labels.size(); ++row) {
        const auto index = static_cast<std::size_t>(roll.classes[row]);
        const std::size_t size = roll.sizes[index];
        const std::size_t wanted = std::max(fewestOfAClass, size * usualTeachers / labels.size());
        const bool teaches = passed[index]++ * wanted % size < wanted;
        (teaches ? roll.teachers : roll.others).push_back(row);
        roll.shares[index] += teaches ? 1 : 0;
    }
    for (float& share : roll.shares) {
        share /= static_cast<float>(roll.teachers.size());
    }
    return roll;
}

/// Only the classifier's first choice counts. An opinion says more of the label than of other classes, and
/// the weight of a vote could not be learned from evidence that depends on the label.
LikelyClasses::Entry voteOf(const Opinion& opinion, std::int32_t own, const Roll& roll)
{
    const float chance = std::clamp(std::max(opinion.ofLabel, opinion.ofRival), 1e-4F, 1 - 1e-4F);
    const float odds = chance / (1 - chance) * static_cast<float>(roll.sizes.size() - 1);
    return {.index = opinion.ofLabel >= opinion.ofRival ? own : roll.classOf(opinion.rival),
            .vote = odds > 1 ? std::log(odds) : 0};
}

/// For each class. It helps where a class has several looks, whose mean is like none of them.
std::vector<float> companyAmong(std::span<const Neighbour> neighbours, const Roll& roll)
{
    std::vector<float> company(roll.sizes.size());
    float rank = 0;
    for (const Neighbour& neighbour : neighbours) {
        company[static_cast<std::size_t>(roll.classes[neighbour.row])] += 5 / (5 + rank++);
    }
    std::ranges::transform(company, roll.shares, company.begin(), [](float count, float share) {
        return count > 0 ? std::log1p(count / share) : 0;
    });
    return company;
}

LikelyClasses likelyClassesOf(std::span<const float> fits, std::span<const float> company, std::int32_t own,
                              const std::optional<Opinion>& opinion, const Roll& roll,
                              const LabelNoise& noise)
{
    const float sharpness = noise.worthOfFit();
    const LikelyClasses::Entry vote = opinion ? voteOf(*opinion, own, roll) : LikelyClasses::Entry{};
    const auto entryOf = [&](std::int32_t index) {
        const auto place = static_cast<std::size_t>(index);
        return LikelyClasses::Entry{.index = index,
                                    .share = roll.shares[place],
                                    .fit = fits[place],
                                    .company = company[place],
                                    .vote = index == vote.index ? vote.vote : 0};
    };
    LikelyClasses list{.entries = {entryOf(own)},
                       .hasVote = vote.index >= 0,
                       .classmates = roll.sizes[static_cast<std::size_t>(own)] - 1};
    const auto rivals = std::span(list.entries).subspan(1, LikelyClasses::rivals);
    const auto worth = [&](const LikelyClasses::Entry& entry) {
        return (sharpness * entry.fit) + (noise.worthOfCompany() * entry.company);
    };
    const auto standing = [&](const LikelyClasses::Entry& entry) {
        return std::tuple(entry.share > 0, entry.vote, worth(entry));
    };
    for (std::int32_t index = 0; index < std::ssize(fits); ++index) {
        if (index != own && standing(entryOf(index)) > standing(rivals.back())) {
            rivals.back() = entryOf(index);
            std::ranges::sort(rivals, std::greater(), standing);
        }
    }

    // The rest get the one fit that gives them their likelihood together, at the present sharpness.
    LikelyClasses::Entry& rest = list.entries.back();
    const float bound = worth(rivals.back());
    float likelihood = 1e-30F;
    for (std::int32_t index = 0; index < std::ssize(fits); ++index) {
        if (index != own && std::ranges::count(rivals, index, &LikelyClasses::Entry::index) == 0) {
            const LikelyClasses::Entry entry = entryOf(index);
            rest.share += entry.share;
            likelihood += entry.share * std::exp(worth(entry) - bound);
        }
    }
    rest.fit = rest.share > 0 ? (bound + std::log(likelihood / rest.share)) / sharpness : 0;
    return list;
}

Suspicion suspicionFrom(const LikelyClasses& list, const TrueClassChances& chances, const Roll& roll)
{
    const auto best = std::max_element(chances.begin() + 1, chances.end() - 1) - chances.begin();
    const std::int32_t index = list.entries[static_cast<std::size_t>(best)].index;
    // Long odds are shortened. They are beyond what the heads can know, and as floats they would all be 1.
    const double logOdds = std::log(std::accumulate(chances.begin() + 1, chances.end(), 0.0) / chances[0]);
    return {.score = static_cast<float>(1 / (1 + std::exp(-3 * std::asinh(logOdds / 3)))),
            .suggested = roll.givenLabels[static_cast<std::size_t>(index)]};
}

} // namespace

Opinion Opinion::of(std::span<const float> probabilities, std::int32_t label)
{
    Opinion opinion{.ofLabel = probabilities[static_cast<std::size_t>(label)], .rival = label == 0 ? 1 : 0};
    for (std::int32_t other = 0; other < std::ssize(probabilities); ++other) {
        if (const float probability = probabilities[static_cast<std::size_t>(other)];
            other != label && probability > opinion.ofRival) {
            opinion.rival = other;
            opinion.ofRival = probability;
        }
    }
    return opinion;
}

Suspicion suspicionOf(const Opinion& opinion)
{
    // Most disagreements are the classifier's mistakes, so it must be this much surer of the rival.
    constexpr double oddsOnTheLabel = 100;
    const double margin = std::clamp(double{opinion.ofRival} - opinion.ofLabel, -1.0, 1.0);
    return {.score = static_cast<float>((1 + margin) / (1 + margin + (oddsOnTheLabel * (1 - margin)))),
            .suggested = opinion.rival};
}

std::vector<Suspicion> suspectLabels(const Embeddings& rows, std::span<const std::int32_t> labels,
                                     std::span<const std::optional<Opinion>> opinions, const Job& job)
{
    constexpr std::size_t passes = 2;
    constexpr std::size_t mostCodesForNeighbours = 100'000'000;
    const Roll roll = rollOf(labels);
    const std::size_t batch = std::clamp<std::size_t>(1'000'000 / roll.sizes.size(), 16, 1024);
    // Among very many rows, finding the neighbours would take far longer than all the rest.
    const NeighbourGraph graph =
        rows.codes.size() <= mostCodesForNeighbours ? neighbourGraph(rows, 15, job) : NeighbourGraph{};
    Progress progress{.stage = "Checking labels",
                      .total =
                          static_cast<std::int64_t>((passes * roll.teachers.size()) + roll.others.size())};
    job.advance(progress);
    Discriminant heads(rows, roll.teachers, roll.classes, job);
    LabelNoise noise;
    const auto likelyClasses = [&](const Matrix& fits, std::span<const std::size_t> places) {
        std::vector<LikelyClasses> lists(fits.rows);
#pragma omp parallel for if (fits.columns > 100)
        for (std::size_t place = 0; place < fits.rows; ++place) {
            const std::size_t row = places[place];
            lists[place] = likelyClassesOf(fits.row(place), companyAmong(graph.of(row), roll),
                                           roll.classes[row], opinions[row], roll, noise);
        }
        progress.done += std::ssize(lists);
        job.advance(progress);
        return lists;
    };

    // Wrong labels pull the means together, so the second pass learns less from the first's suspects.
    // More passes would let labels vouch for themselves through the weights of their classmates.
    std::vector<Suspicion> suspicions(labels.size());
    std::vector<float> weights(roll.teachers.size(), 1);
    for (std::size_t pass = 0; pass < passes; ++pass) {
        heads.fit(weights, job);
        std::vector<LikelyClasses> lists;
        for (std::size_t first = 0; first < roll.teachers.size(); first += batch) {
            const Matrix fits = heads.fitsOfTeachers(first, std::min(batch, roll.teachers.size() - first));
            std::ranges::copy(likelyClasses(fits, std::span(roll.teachers).subspan(first)),
                              std::back_inserter(lists));
        }
        const std::vector chances = noise.learn(lists, job);
        for (std::size_t teacher = 0; teacher < lists.size(); ++teacher) {
            suspicions[roll.teachers[teacher]] = suspicionFrom(lists[teacher], chances[teacher], roll);
            weights[teacher] = std::max(static_cast<float>(chances[teacher][0]), 0.01F);
        }
    }
    for (std::size_t first = 0; first < roll.others.size(); first += batch) {
        const auto places =
            std::span(roll.others).subspan(first, std::min(batch, roll.others.size() - first));
        const std::vector lists = likelyClasses(heads.fitsOfOthers(places), places);
        for (std::size_t place = 0; place < places.size(); ++place) {
            suspicions[places[place]] = suspicionFrom(lists[place], noise.chancesOf(lists[place]), roll);
        }
    }
    return suspicions;
}

} // namespace apn
