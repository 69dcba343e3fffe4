#include "core/network/fitting/head_fitting.h"
#include "core/network/inference/head_layer.h"

#include <torch/optim/adam.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

// The constants in this file were chosen by cross-validation on training images. See
// docs/your-own-classes.md.

namespace apn {
namespace {

using Numbers = std::vector<std::int64_t>;

constexpr std::int64_t perClass = 8;

/// images x cells x feature width, each of unit length. `places` chooses some of each image's cells.
at::Tensor unitCells(const FeatureStore& store, const at::Tensor& images, const Numbers& places = {})
{
    const at::Tensor all = store.halves(images).flatten(1, 2);
    return unitLength(
        (places.empty() ? all : all.index_select(1, toTensor(places))).to(store.device, at::kFloat));
}

Numbers someOf(Numbers numbers, std::size_t most, std::mt19937_64& random)
{
    std::ranges::shuffle(numbers, random);
    numbers.resize(std::min(numbers.size(), most));
    return numbers;
}

Numbers someBelow(std::int64_t count, std::size_t most, std::mt19937_64& random)
{
    Numbers all(count);
    std::iota(all.begin(), all.end(), 0);
    return someOf(std::move(all), most, random);
}

/// Spherical k-means. `cells` is count x width.
at::Tensor clustersOf(const at::Tensor& cells, std::mt19937_64& random)
{
    constexpr std::size_t candidates = 32;
    constexpr int rounds = 8;
    const Numbers first = someBelow(cells.size(0), candidates, random);
    at::Tensor centres = cells.index_select(0, toTensor(first).to(cells.device()));
    const at::Tensor rows = at::arange(centres.size(0), cells.device()).unsqueeze(1);
    for (int round = 0; round < rounds; ++round) {
        // A product, since a GPU would add in another order each time. A centre that has no cells stays where
        // it is.
        const at::Tensor members = rows.eq(std::get<1>(cells.matmul(centres.t()).max(1))).to(at::kFloat);
        centres = unitLength(centres.addmm(members, cells, 1e-3));
    }
    return centres;
}

/// The rows of the candidates with the largest gains, without near twins. One with hardly any gain, such as a
/// plain background, is no class's own.
Numbers bestOf(const at::Tensor& candidates, const at::Tensor& gains)
{
    constexpr float twins = 0.9F;
    constexpr float leastShare = 0.1F;
    const Matrix cosines = toMatrix(candidates.matmul(candidates.t()));
    const std::vector<float> gain = toValues(gains);
    Numbers order(gain.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::int64_t row) { return gain[row]; });
    Numbers chosen;
    for (const std::int64_t row : order) {
        if (std::ssize(chosen) < perClass &&
            (chosen.empty() || gain[row] > leastShare * gain[order.front()]) &&
            std::ranges::none_of(chosen,
                                 [&](std::int64_t other) { return cosines.at(row, other) >= twins; })) {
            chosen.push_back(row);
        }
    }
    return chosen;
}

/// For each class, the clusters of its cells whose peak is most above their peak in other classes. `owners`
/// gets each one's place in `byClass`.
at::Tensor firstPrototypes(const FeatureStore& store, const std::vector<Numbers>& byClass, Numbers& owners,
                           std::mt19937_64& random, const std::function<void()>& advance)
{
    constexpr std::size_t mostOfClass = 48;
    constexpr std::size_t othersShown = 96;
    // Of each class in turn, so that a small one counts as a large one does.
    const Numbers places = someBelow(std::ssize(byClass), othersShown, random);
    Numbers sample;
    Numbers sampleClasses;
    for (std::size_t index = 0; index < othersShown; ++index) {
        const Numbers& images = byClass[sampleClasses.emplace_back(places[index % places.size()])];
        sample.push_back(images[random() % images.size()]);
    }
    const at::Tensor others = unitCells(store, toTensor(sample));
    std::vector<at::Tensor> prototypes;
    for (std::int64_t place = 0; const Numbers& images : byClass) {
        advance();
        const Numbers some = someOf(images, mostOfClass, random);
        const at::Tensor own = unitCells(store, toTensor(some));
        const at::Tensor candidates = clustersOf(own.flatten(0, 1), random);
        const at::Tensor isOther = toTensor(sampleClasses).ne(place).to(own.options());
        const at::Tensor elsewhere = isOther.matmul(others.matmul(candidates.t()).amax(1)).div(isOther.sum());
        const Numbers chosen = bestOf(candidates, own.matmul(candidates.t()).amax(1).mean(0).sub(elsewhere));
        prototypes.push_back(candidates.index_select(0, toTensor(chosen).to(own.device())));
        owners.insert(owners.end(), chosen.size(), place++);
    }
    return at::cat(prototypes);
}

/// `peaks` is images x prototypes, and `membership` prototypes x classes.
at::Tensor discoveryLoss(const at::Tensor& peaks, const at::Tensor& labels, const at::Tensor& membership)
{
    constexpr double ownLevel = 0.85;
    constexpr double otherLevel = 0.5;
    constexpr double sharpness = 20;
    const at::Tensor isOwn = membership.t().index_select(0, labels);
    const at::Tensor isOther = 1 - isOwn;
    const at::Tensor telling =
        at::cross_entropy_loss(peaks.matmul(membership.div(membership.sum(0))).mul(sharpness), labels);
    const at::Tensor present = (ownLevel - peaks).relu().square().mul(isOwn).sum().div(isOwn.sum());
    const at::Tensor absent =
        (peaks - otherLevel).relu().square().mul(isOther).sum().div(isOther.sum().clamp_min(1));
    // Each image needs one prototype that it matches well, or an unusual one would pass for out of
    // distribution.
    const at::Tensor covered = (ownLevel - peaks.sub(isOther, 2).amax(1)).relu().square().mean();
    // And the one that comes nearest to a false match would show among its top three.
    const at::Tensor intruding = (peaks.sub(isOwn, 2).amax(1) - otherLevel).relu().square().mean();
    return (0.1 * telling) + present + (10 * absent) + (3 * covered) + (3 * intruding);
}

/// Keeps a class's prototypes apart, or all would move to its most telling pattern, and an image's top three
/// would be one heatmap.
class TwinLoss
{
public:
    TwinLoss(const Numbers& owners, std::int64_t classes, at::Device device)
    {
        Numbers slots(classes * perClass);
        std::vector<float> filled(slots.size());
        for (std::size_t row = 0, place = 0; row < owners.size(); ++row) {
            place = row > 0 && owners[row] == owners[row - 1] ? place + 1 : owners[row] * perClass;
            slots[place] = static_cast<std::int64_t>(row);
            filled[place] = 1;
        }
        m_slots = toTensor(slots).to(device, at::kLong, false, true);
        const at::Tensor column = borrow(filled, {classes, perClass, 1});
        m_pairs = column.matmul(column.transpose(1, 2)).triu(1).to(device);
    }

    /// They are of unit length.
    at::Tensor operator()(const at::Tensor& prototypes) const
    {
        constexpr double apart = 0.6;
        const at::Tensor ofClass = prototypes.index_select(0, m_slots).unflatten(0, {-1, perClass});
        return 3 * (ofClass.matmul(ofClass.transpose(1, 2)) - apart)
                       .relu()
                       .square()
                       .mul(m_pairs)
                       .sum()
                       .div(m_pairs.sum().clamp_min(1));
    }

private:
    at::Tensor m_slots; ///< for each class, perClass rows of the prototypes
    at::Tensor m_pairs; ///< classes x perClass x perClass, with a 1 for each pair of slots that are filled
};

/// Images with their classes, as often as the steps take. A class's share follows the square root of its
/// size, so that a small one is not drowned.
LabelledImages drawnImages(const std::vector<Numbers>& byClass, std::size_t count, std::mt19937_64& random)
{
    double total = 0;
    for (const Numbers& images : byClass) {
        total += std::sqrt(images.size());
    }
    std::vector<std::pair<std::int64_t, std::int64_t>> drawn;
    for (std::int64_t place = 0; const Numbers& images : byClass) {
        const Numbers order = someOf(images, images.size(), random);
        const auto share = static_cast<std::size_t>(
            std::ceil(static_cast<double>(count) * std::sqrt(images.size()) / total));
        for (std::size_t index = 0; index < share; ++index) {
            drawn.emplace_back(order[index % order.size()], place);
        }
        ++place;
    }
    std::ranges::shuffle(drawn, random);
    LabelledImages set;
    for (const auto& [image, label] : drawn) {
        set.images.push_back(image);
        set.labels.push_back(label);
    }
    return set;
}

} // namespace

Discovery discoverInStore(const FeatureStore& store, const LabelledImages& set, std::uint64_t seed,
                          const Job& job)
{
    constexpr std::int64_t batchSize = 32;
    constexpr std::int64_t epochs = 8;
    constexpr double rateAt384 = 2e-2;
    std::map<std::int64_t, Numbers> byLabel;
    for (std::size_t index = 0; index < set.images.size(); ++index) {
        byLabel[set.labels[index]].push_back(set.images[index]);
    }
    Numbers labels;
    std::vector<Numbers> byClass;
    for (auto& [label, images] : byLabel) {
        labels.push_back(label);
        byClass.push_back(std::move(images));
    }
    const std::int64_t steps =
        std::clamp<std::int64_t>(epochs * std::ssize(set.images) / batchSize, 120, 1000);
    Progress progress{.stage = stages::discovery, .total = std::ssize(byClass) + steps};
    const auto advance = [&] {
        job.advance(progress);
        ++progress.done;
    };
    std::mt19937_64 random(seed);
    Numbers owners;
    const at::Tensor prototypes = firstPrototypes(store, byClass, owners, random, advance).requires_grad_();

    const at::Tensor membership =
        at::one_hot(toTensor(owners), std::ssize(byClass)).to(store.device, at::kFloat);
    const TwinLoss twinLoss(owners, std::ssize(byClass), store.device);
    const LabelledImages drawn = drawnImages(byClass, steps * batchSize, random);
    // Adam moves each number by about the rate, and the numbers of a wider unit vector are smaller.
    const double rate = rateAt384 * std::sqrt(384.0 / static_cast<double>(prototypes.size(1)));
    torch::optim::Adam optimiser({prototypes}, torch::optim::AdamOptions(rate));
    for (std::int64_t step = 0; step < steps; ++step) {
        advance();
        optimiser.param_groups().front().options().set_lr(rate * static_cast<double>(steps - step) /
                                                          static_cast<double>(steps));
        const auto batch = [&](const Numbers& numbers) {
            return toTensor(numbers).narrow(0, step * batchSize, batchSize);
        };
        // With half of the cells hidden, a prototype cannot rest on one lucky cell, and a step takes half as
        // long.
        const std::int64_t cellCount = store.rows * store.columns;
        const Numbers shown = someBelow(cellCount, (cellCount + 1) / 2, random);
        optimiser.zero_grad();
        const at::Tensor directions = unitLength(prototypes);
        const at::Tensor peaks =
            std::get<0>(unitCells(store, batch(drawn.images), shown).matmul(directions.t()).max(1));
        discoveryLoss(peaks, batch(drawn.labels).to(store.device), membership)
            .add(twinLoss(directions))
            .backward();
        optimiser.step();
    }
    advance();
    std::ranges::transform(owners, owners.begin(), [&](std::int64_t place) { return labels[place]; });
    return {.prototypes = toMatrix(unitLength(prototypes.detach())), .labels = std::move(owners)};
}

} // namespace apn
