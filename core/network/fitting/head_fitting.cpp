#include "core/network/fitting/head_fitting.h"

#include "core/network/fitting/part_loss.h"
#include "core/network/fitting/tuning_loss.h"
#include "core/network/inference/head_layer.h"

#include <torch/optim/adam.h>

#include <algorithm>
#include <numeric>
#include <random>

// The constants in this file were chosen on images held out of CUB's trainval split. See docs/training.md.

namespace apn {
namespace {

constexpr std::int64_t batchSize = 64;

/// images x feature width: the mean of the cells at unit length.
at::Tensor meanOverCells(const FeatureStore& store, const at::Tensor& images, const Job& job)
{
    // Allocated first: small results that outlive each batch's large ones would fragment the heap by
    // gigabytes.
    at::Tensor means = at::empty({images.size(0), store.width}, store.device);
    std::int64_t first = 0;
    for (const at::Tensor& batch : images.split(batchSize)) {
        job.throwIfStopped();
        means.narrow(0, first, batch.size(0)).copy_(unitLength(store.load(batch)).flatten(1, 2).mean(1));
        first += batch.size(0);
    }
    return means;
}

/// Each prototype starts as the direction in which images with its attribute differ from those without, plus
/// a little of what all the images share. `values` is classes x attributes.
at::Tensor initialPrototypes(const FeatureStore& store, const LabelledImages& set, const at::Tensor& values,
                             const Job& job)
{
    constexpr double sharedPart = 0.3;
    constexpr std::int64_t imagesAtOnce = 16'384;
    const at::Tensor centred = values.sub(values.mean(0));
    const at::Tensor differences = values.new_zeros({values.size(1), store.width});
    const at::Tensor shared = values.new_zeros({store.width});
    const std::vector<at::Tensor> images = toTensor(set.images).split(imagesAtOnce);
    const std::vector<at::Tensor> labels = toTensor(set.labels).to(store.device).split(imagesAtOnce);
    for (std::size_t part = 0; part < images.size(); ++part) {
        const at::Tensor means = meanOverCells(store, images[part], job);
        differences.add_(centred.index_select(0, labels[part]).t().matmul(means));
        shared.add_(means.sum(0));
    }
    return unitLength(
        unitLength(differences).add(unitLength(shared.div(std::ssize(set.images))), sharedPart));
}

/// The share of the best matches that goes to attributes which the image's class does not have. Both are
/// images x attributes.
at::Tensor untrueLoss(const at::Tensor& best, const at::Tensor& values)
{
    constexpr double sharpness = 30;
    constexpr double weight = 0.15;
    return best.mul(sharpness).softmax(1).mul(values.lt(0.5)).sum(1).mean().mul(weight);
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

at::Tensor FeatureStore::halves(const at::Tensor& images) const
{
    at::Tensor batch = at::empty({images.size(0), rows, columns, width}, at::kHalf);
    const auto numbers = images.accessor<std::int64_t, 1>();
    for (std::int64_t index = 0; index < numbers.size(0); ++index) {
        features->read(numbers[index] * rows * columns * width, batch[index]);
    }
    return batch;
}

std::vector<at::Tensor> batchesOf(const std::vector<std::int64_t>& numbers)
{
    return numbers.empty() ? std::vector<at::Tensor>() : toTensor(numbers).split(batchSize);
}

at::Tensor fitPrototypeHead(const FeatureStore& store, const TrainingSet& set, std::uint64_t seed,
                            const Job& job, const CurveCallback& onPoint)
{
    constexpr std::int64_t fewestEpochs = 3;
    constexpr std::int64_t usualEpochs = 6;
    constexpr std::int64_t fewestSteps = 60;
    constexpr std::int64_t enoughSteps = 300;
    constexpr double learningRate = 1e-2;

    std::vector<std::int64_t> order(set.training.images.size());
    std::iota(order.begin(), order.end(), 0);
    const std::int64_t batches = std::ssize(batchesOf(order));
    const std::int64_t epochs =
        std::max(std::clamp(enoughSteps / batches, fewestEpochs, usualEpochs), fewestSteps / batches);
    Progress progress{.stage = stages::prototypes, .total = epochs * batches};
    job.advance(progress);

    const CosineLoss cosineLoss(set.classes, store.device);
    std::optional<PartLoss> partLoss;
    if (!set.partPoints.empty()) {
        partLoss.emplace(set, store.rows, store.columns, store.device);
    }
    const at::Tensor values = toTensor(set.classes.attributeValues, store.device).t();
    const at::Tensor images = toTensor(set.training.images);
    const at::Tensor labels = toTensor(set.training.labels);
    const at::Tensor prototypes = initialPrototypes(store, set.training, values, job).requires_grad_();
    torch::optim::Adam optimiser({prototypes}, torch::optim::AdamOptions(learningRate));

    std::mt19937_64 random(seed);
    for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
        std::ranges::shuffle(order, random);
        double sum = 0;
        for (const at::Tensor& batch : batchesOf(order)) {
            const at::Tensor cosines = cosinesOf(store.load(images.index_select(0, batch)), prototypes);
            const at::Tensor classes = labels.index_select(0, batch).to(store.device);
            const at::Tensor best = std::get<0>(cosines.max(1));
            const at::Tensor loss = cosineLoss(best, classes);
            const double remaining =
                1 - (static_cast<double>(progress.done) / static_cast<double>(progress.total));
            optimiser.param_groups().front().options().set_lr(learningRate * remaining);
            optimiser.zero_grad();
            // The curves leave these two terms out, as the validation loss does.
            const at::Tensor whole = loss.add(untrueLoss(best, values.index_select(0, classes)));
            (partLoss ? whole.add((*partLoss)(cosines, batch, classes)) : whole).backward();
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
