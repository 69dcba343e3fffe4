#include "core/network/detail/head_fitting.h"

#include "core/network/detail/head_layer.h"

#include <torch/optim/adam.h>
#include <torch/optim/lbfgs.h>

#include <algorithm>
#include <numeric>
#include <random>

// The constants in this file were chosen on images held out of CUB's trainval split. See docs/training.md.

namespace apn {
namespace {

constexpr std::int64_t batchSize = 64;

/// Turns dot products with the unit-length columns of A into logits.
constexpr double logitScale = 10;

at::Tensor toTensor(const std::vector<std::int64_t>& numbers)
{
    return borrow(numbers, {std::ssize(numbers)});
}

/// images x feature width: the mean over cells of `prepare(features)`.
template <typename Prepare>
at::Tensor meanOverCells(const FeatureStore& store, const TrainingSet& set, Prepare prepare)
{
    // Allocated first: small results that outlive each batch's large ones would fragment the heap by
    // gigabytes.
    at::Tensor means = at::empty({std::ssize(set.images), store.features.size(3)}, store.device);
    std::int64_t first = 0;
    for (const at::Tensor& batch : batchesOf(set.images)) {
        means.narrow(0, first, batch.size(0)).copy_(prepare(store.load(batch)).flatten(1, 2).mean(1));
        first += batch.size(0);
    }
    return means;
}

/// The matrix that scales each principal direction of the features to about unit size. Adding the mean
/// eigenvalue keeps it from blowing up the weak directions, which are mostly noise.
at::Tensor whitening(const at::Tensor& features)
{
    const at::Tensor moments = features.t().matmul(features).div(features.size(0));
    const auto [values, directions] = at::linalg_eigh(moments.to(at::kDouble));
    TORCH_CHECK(values.mean().item<double>() > 0, "the backbone's features are all zero");
    return directions.div(values.clamp_min(0).add(values.mean()).sqrt()).to(at::kFloat);
}

/// Each prototype starts as the direction in which images with its attribute differ from those without, plus
/// a little of what all the images share.
at::Tensor initialPrototypes(const at::Tensor& meanCells, const at::Tensor& centredValuesPerImage)
{
    constexpr double sharedPart = 0.3;
    return unitLength(unitLength(centredValuesPerImage.t().matmul(meanCells))
                          .add(unitLength(meanCells.mean(0)), sharedPart));
}

} // namespace

std::vector<at::Tensor> batchesOf(const std::vector<std::int64_t>& numbers)
{
    return numbers.empty() ? std::vector<at::Tensor>() : toTensor(numbers).split(batchSize);
}

at::Tensor fitClassHead(const FeatureStore& store, const TrainingSet& set, const Job& job)
{
    constexpr std::int64_t maxEvaluations = 60;
    constexpr double decay = 0.1;
    constexpr double sharpening = 1.5; // the decay that suits unseen classes leaves the softmax too flat

    Progress progress{.stage = "Fitting the class head", .total = maxEvaluations};
    job.advance(progress);
    const at::Tensor pooled = meanOverCells(store, set, std::identity());
    const at::Tensor whiten = whitening(pooled);
    const at::Tensor inputs = pooled.matmul(whiten);
    const at::Tensor labels = toTensor(set.labels).to(store.device);
    const at::Tensor classAttributes = toTensor(set.classAttributes, store.device);

    const at::Tensor weights =
        at::zeros({inputs.size(1), classAttributes.size(0)}, inputs.options()).requires_grad_();
    torch::optim::LBFGS optimiser({weights}, torch::optim::LBFGSOptions()
                                                 .max_iter(maxEvaluations)
                                                 .max_eval(maxEvaluations)
                                                 .history_size(10)
                                                 .line_search_fn("strong_wolfe"));
    optimiser.step([&] {
        optimiser.zero_grad();
        const at::Tensor logits = inputs.matmul(weights.matmul(classAttributes)).mul(logitScale);
        at::Tensor loss = at::cross_entropy_loss(logits, labels).add(weights.square().sum(), decay);
        loss.backward();
        progress.done = std::min(progress.done + 1, maxEvaluations - 1);
        job.advance(progress);
        return loss;
    });
    progress.done = maxEvaluations;
    job.advance(progress);
    // Folding the whitening and the scale into W leaves the plain dot product of the method.
    return whiten.matmul(weights.detach()).mul(logitScale * sharpening).t();
}

at::Tensor fitPrototypeHead(const FeatureStore& store, const TrainingSet& set, std::uint64_t seed,
                            const Job& job)
{
    constexpr std::int64_t epochs = 10;
    constexpr double learningRate = 4e-3;
    constexpr double matchWeight = 30;
    constexpr double classWeight = 0.05;

    // The target of an attribute's best cosine. With the plain value, attributes that nearly every class has
    // would explain every image; with all of its mean taken off, rare ones would come first even where they
    // are untrue.
    constexpr double targetBase = 0.2;
    constexpr double targetSlope = 0.5;
    constexpr double meanTakenOff = 0.85;
    const at::Tensor values = toTensor(set.attributeValues, store.device).t();
    const at::Tensor targets = values.sub(values.mean(0), meanTakenOff).mul(targetSlope).add(targetBase);

    const at::Tensor images = toTensor(set.images);
    const at::Tensor labels = toTensor(set.labels);
    const at::Tensor classAttributes = toTensor(set.classAttributes, store.device);
    const at::Tensor prototypes =
        initialPrototypes(meanOverCells(store, set, unitLength),
                          values.sub(values.mean(0)).index_select(0, labels.to(store.device)))
            .requires_grad_();
    torch::optim::Adam optimiser({prototypes}, torch::optim::AdamOptions(learningRate));

    std::vector<std::int64_t> order(set.images.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937_64 random(seed);
    Progress progress{.stage = "Fitting the prototypes", .total = epochs * std::ssize(batchesOf(order))};
    for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
        std::ranges::shuffle(order, random);
        for (const at::Tensor& batch : batchesOf(order)) {
            const at::Tensor cells = unitLength(store.load(images.index_select(0, batch))).flatten(1, 2);
            const at::Tensor classes = labels.index_select(0, batch).to(store.device);
            const at::Tensor best = cells.matmul(unitLength(prototypes).t()).amax(1);
            const at::Tensor matchLoss = at::mse_loss(best, targets.index_select(0, classes));
            const at::Tensor classLoss =
                at::cross_entropy_loss(best.matmul(classAttributes).mul(logitScale), classes);

            const double remaining =
                1 - (static_cast<double>(progress.done) / static_cast<double>(progress.total));
            optimiser.param_groups().front().options().set_lr(learningRate * remaining);
            optimiser.zero_grad();
            matchLoss.mul(matchWeight).add(classLoss, classWeight).backward();
            optimiser.step();
            ++progress.done;
            job.advance(progress);
        }
    }
    return unitLength(prototypes.detach());
}

} // namespace apn
