#include "core/network/detail/head_fitting.h"

#include "core/network/detail/head_layer.h"
#include "core/network/detail/part_loss.h"
#include "core/network/detail/tuning_loss.h"

#include <torch/optim/adam.h>
#include <torch/optim/lbfgs.h>

#include <algorithm>
#include <numeric>
#include <random>

// The constants in this file were chosen on images held out of CUB's trainval split. See docs/training.md.

namespace apn {
namespace {

constexpr std::int64_t batchSize = 64;

/// images x feature width: the mean over cells of `prepare(features)`.
template <typename Prepare>
at::Tensor meanOverCells(const FeatureStore& store, const LabelledImages& set, const Job& job,
                         Prepare prepare)
{
    // Allocated first: small results that outlive each batch's large ones would fragment the heap by
    // gigabytes.
    at::Tensor means = at::empty({std::ssize(set.images), store.features.size(3)}, store.device);
    std::int64_t first = 0;
    for (const at::Tensor& batch : batchesOf(set.images)) {
        job.throwIfStopped();
        means.narrow(0, first, batch.size(0)).copy_(prepare(store.load(batch)).flatten(1, 2).mean(1));
        first += batch.size(0);
    }
    return means;
}

/// The matrix that scales each principal direction of the features to about unit size. Adding a fifth of
/// the mean eigenvalue keeps it from blowing up the weak directions, which are mostly noise.
at::Tensor whitening(const at::Tensor& features)
{
    const at::Tensor moments = features.t().matmul(features).div(features.size(0));
    const auto [values, directions] = at::linalg_eigh(moments.to(at::kDouble));
    TORCH_CHECK(values.mean().item<double>() > 0, "the backbone's features are all zero");
    return directions.div(values.clamp_min(0).add(values.mean(), 0.2).sqrt()).to(at::kFloat);
}

/// Each prototype starts as the direction in which images with its attribute differ from those without, plus
/// a little of what all the images share.
at::Tensor initialPrototypes(const at::Tensor& meanCells, const at::Tensor& centredValuesPerImage)
{
    constexpr double sharedPart = 0.3;
    return unitLength(unitLength(centredValuesPerImage.t().matmul(meanCells))
                          .add(unitLength(meanCells.mean(0)), sharedPart));
}

/// images x cells x attributes
at::Tensor cosinesOf(const at::Tensor& features, const at::Tensor& prototypes)
{
    return unitLength(features).flatten(1, 2).matmul(unitLength(prototypes).t());
}

void validatePrototypes(const FeatureStore& store, const LabelledImages& set, const at::Tensor& prototypes,
                        const CosineLoss& loss, CurvePoint& point)
{
    if (set.images.empty()) {
        return;
    }
    const at::Tensor best = at::empty({std::ssize(set.images), prototypes.size(0)}, store.device);
    std::int64_t first = 0;
    for (const at::Tensor& batch : batchesOf(set.images)) {
        best.narrow(0, first, batch.size(0)).copy_(cosinesOf(store.load(batch), prototypes).amax(1));
        first += batch.size(0);
    }
    const at::Tensor labels = toTensor(set.labels).to(store.device);
    point.validationLoss = loss(best, labels).item<double>();
    point.validationAccuracy = accuracyOf(loss.logits(best), labels);
}

} // namespace

std::vector<at::Tensor> batchesOf(const std::vector<std::int64_t>& numbers)
{
    return numbers.empty() ? std::vector<at::Tensor>() : toTensor(numbers).split(batchSize);
}

at::Tensor fitClassHead(const FeatureStore& store, const TrainingSet& set, const Matrix& prototypes,
                        const Job& job, const CurveCallback& onPoint)
{
    constexpr std::int64_t maxEvaluations = 60;
    constexpr double decay = 0.1;
    constexpr double sharpening = 1.5; // the decay that suits unseen classes leaves the softmax too flat

    Progress progress{.stage = stages::classHead, .total = maxEvaluations};
    job.advance(progress);
    const auto attended = [onDevice = toTensor(prototypes, store.device)](const at::Tensor& features) {
        return features.mul(
            attentionOf(cosinesOf(features, onDevice)).view({-1, features.size(1), features.size(2), 1}));
    };
    const at::Tensor pooled = meanOverCells(store, set.training, job, attended);
    const at::Tensor whiten = whitening(pooled);
    const at::Tensor inputs = pooled.matmul(whiten);
    const at::Tensor labels = toTensor(set.training.labels).to(store.device);
    const at::Tensor validationInputs = meanOverCells(store, set.validation, job, attended).matmul(whiten);
    const at::Tensor classAttributes = toTensor(set.classes.classAttributes, store.device);

    const at::Tensor weights =
        at::zeros({inputs.size(1), classAttributes.size(0)}, inputs.options()).requires_grad_();
    torch::optim::LBFGS optimiser({weights}, torch::optim::LBFGSOptions()
                                                 .max_iter(maxEvaluations)
                                                 .max_eval(maxEvaluations)
                                                 .history_size(10)
                                                 .line_search_fn("strong_wolfe"));
    const auto logitsOf = [&](const at::Tensor& images) {
        return images.matmul(weights.matmul(classAttributes)).mul(logitScale);
    };
    const auto lossOf = [&](const at::Tensor& logits, const at::Tensor& classes) {
        return at::cross_entropy_loss(logits, classes).add(weights.square().sum(), decay);
    };
    optimiser.step([&] {
        optimiser.zero_grad();
        at::Tensor loss = lossOf(logitsOf(inputs), labels);
        loss.backward();
        progress.done = std::min(progress.done + 1, maxEvaluations - 1);
        CurvePoint point = CurvePoint::at(progress, loss.item<double>());
        if (!set.validation.images.empty()) {
            const at::Tensor logits = logitsOf(validationInputs);
            const at::Tensor classes = toTensor(set.validation.labels).to(store.device);
            point.validationLoss = lossOf(logits, classes).item<double>();
            point.validationAccuracy = accuracyOf(logits, classes);
        }
        onPoint(point);
        job.advance(progress);
        return loss;
    });
    progress.done = maxEvaluations;
    job.advance(progress);
    // Folding the whitening and the scale into W leaves the plain dot product of the method.
    return whiten.matmul(weights.detach()).mul(logitScale * sharpening).t();
}

at::Tensor fitPrototypeHead(const FeatureStore& store, const TrainingSet& set, std::uint64_t seed,
                            const Job& job, const CurveCallback& onPoint)
{
    constexpr std::int64_t fewestEpochs = 6;
    constexpr std::int64_t fewestSteps = 60;
    constexpr double learningRate = 1e-2;

    std::vector<std::int64_t> order(set.training.images.size());
    std::iota(order.begin(), order.end(), 0);
    const std::int64_t batches = std::ssize(batchesOf(order));
    const std::int64_t epochs = std::max(fewestEpochs, fewestSteps / batches);
    Progress progress{.stage = stages::prototypes, .total = epochs * batches};
    job.advance(progress);

    const CosineLoss cosineLoss(set.classes, store.device);
    std::optional<PartLoss> partLoss;
    if (!set.partPoints.empty()) {
        partLoss.emplace(set, store.features.size(1), store.features.size(2), store.device);
    }
    const at::Tensor values = toTensor(set.classes.attributeValues, store.device).t();
    const at::Tensor images = toTensor(set.training.images);
    const at::Tensor labels = toTensor(set.training.labels);
    const at::Tensor prototypes =
        initialPrototypes(meanOverCells(store, set.training, job, unitLength),
                          values.sub(values.mean(0)).index_select(0, labels.to(store.device)))
            .requires_grad_();
    torch::optim::Adam optimiser({prototypes}, torch::optim::AdamOptions(learningRate));

    std::mt19937_64 random(seed);
    for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
        std::ranges::shuffle(order, random);
        double sum = 0;
        for (const at::Tensor& batch : batchesOf(order)) {
            const at::Tensor cosines = cosinesOf(store.load(images.index_select(0, batch)), prototypes);
            const at::Tensor classes = labels.index_select(0, batch).to(store.device);
            const at::Tensor loss = cosineLoss(std::get<0>(cosines.max(1)), classes);
            const double remaining =
                1 - (static_cast<double>(progress.done) / static_cast<double>(progress.total));
            optimiser.param_groups().front().options().set_lr(learningRate * remaining);
            optimiser.zero_grad();
            // The curves leave the part loss out, as the validation loss does.
            (partLoss ? loss.add((*partLoss)(cosines, batch, classes)) : loss).backward();
            optimiser.step();
            sum += loss.item<double>() * static_cast<double>(batch.size(0));
            ++progress.done;
            job.advance(progress);
        }
        CurvePoint point = CurvePoint::at(progress, sum / static_cast<double>(order.size()));
        validatePrototypes(store, set.validation, prototypes.detach(), cosineLoss, point);
        onPoint(point);
    }
    return unitLength(prototypes.detach());
}

} // namespace apn
