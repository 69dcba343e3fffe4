#include "core/network/fitting/head_fitting.h"
#include "core/network/fitting/tuning_loss.h"
#include "core/network/inference/head_layer.h"

#include <torch/optim/lbfgs.h>

#include <algorithm>

// The constants in this file were chosen on images held out of CUB's trainval split. See docs/training.md.

namespace apn {
namespace {

/// images x attributes x width: `cells` pooled by each attribute's attention to `features`.
at::Tensor attended(const at::Tensor& features, const at::Tensor& prototypes, const at::Tensor& cells)
{
    return attentionOf(cosinesOf(features, prototypes)).transpose(1, 2).matmul(cells).div_(cells.size(1));
}

/// The strongest principal directions of the attended features, each scaled to about unit size. Adding a
/// fifth of the mean eigenvalue keeps it from blowing up the weak ones, which are mostly noise.
at::Tensor whitening(const FeatureStore& store, const LabelledImages& set, const at::Tensor& prototypes,
                     const Job& job)
{
    constexpr std::int64_t mostImages = 1024;
    constexpr std::int64_t attributesPerImage = 32;
    constexpr std::int64_t mostDirections = 384;
    constexpr std::int64_t mostValues = std::int64_t{2} << 30; // of all images together, which makes 4 GiB
    const std::int64_t images = std::ssize(set.images);
    const std::int64_t attributes = prototypes.size(0);
    const std::int64_t width = prototypes.size(1);
    const at::Tensor moments = prototypes.new_zeros({width, width});
    const std::int64_t stride = (attributes + attributesPerImage - 1) / attributesPerImage;
    std::int64_t count = 0;
    std::int64_t turn = 0;
    for (const at::Tensor& batch :
         toTensor(set.images).slice(0, 0, images, (images + mostImages - 1) / mostImages).split(16)) {
        job.throwIfStopped();
        const at::Tensor features = store.load(batch);
        const at::Tensor some = prototypes.slice(0, turn++ % stride, attributes, stride);
        const at::Tensor pooled = attended(features, some, features.flatten(1, 2)).flatten(0, 1);
        moments.addmm_(pooled.t(), pooled);
        count += pooled.size(0);
    }
    const auto [values, directions] = at::linalg_eigh(moments.to(at::kDouble).div(count));
    TORCH_CHECK(values.mean().item<double>() > 0, "the backbone's features are all zero");
    const std::int64_t kept =
        std::min(width, std::clamp<std::int64_t>(mostValues / (images * attributes), 16, mostDirections));
    return directions.div(values.clamp_min(0).add(values.mean(), 0.2).sqrt())
        .slice(1, width - kept)
        .to(at::kFloat);
}

/// Each image's whitened features, pooled for each attribute. With them an attribute's score is one dot
/// product. They are read in blocks of images, so that the memory does not grow with their number.
class AttendedImages
{
public:
    AttendedImages(const FeatureStore& store, const LabelledImages& set, const at::Tensor& prototypes,
                   const at::Tensor& whiten, const at::Tensor& classAttributes, const Job& job)
        : m_labels(toTensor(set.labels))
        , m_classAttributes(classAttributes)
        , m_attributes(prototypes.size(0))
        , m_images(std::ssize(set.images))
        , m_directions(whiten.size(1))
        , m_blockImages(std::max<std::int64_t>(
              valuesOfBlock / std::max({m_attributes, m_directions, classAttributes.size(1)}), 1))
        , m_values(m_attributes * m_images * m_directions, store.scratchFolder)
    {
        for (std::int64_t first = 0; first < m_images;) {
            const Block block = blockFrom(first);
            const std::vector images(set.images.begin() + first, set.images.begin() + first + block.images);
            for (const at::Tensor& batch : batchesOf(images)) {
                job.throwIfStopped();
                const at::Tensor features = store.load(batch);
                const at::Tensor pooled =
                    attended(features, prototypes, features.flatten(1, 2).matmul(whiten))
                        .to(at::kCPU, at::kHalf);
                for (std::int64_t attribute = 0; attribute < m_attributes; ++attribute) {
                    m_values.write(placeOf(block, attribute, first), pooled.select(1, attribute));
                }
                first += batch.size(0);
            }
        }
    }

    struct Fit
    {
        at::Tensor loss; ///< the mean cross-entropy
        double accuracy = 0;
    };

    /// Of weights that are attributes x directions. It adds the loss's gradient to `gradient`, if that is
    /// defined.
    Fit fitOf(const at::Tensor& weights, const Job& job, const at::Tensor& gradient = {}) const
    {
        Fit fit{.loss = at::zeros({})};
        for (std::int64_t first = 0; first < m_images; first += m_blockImages) {
            job.throwIfStopped();
            const Block block = blockFrom(first);
            const double share = static_cast<double>(block.images) / static_cast<double>(m_images);
            const at::Tensor labels = m_labels.narrow(0, first, block.images);
            const at::Tensor scores =
                products(block, weights.detach(), false).t().requires_grad_(gradient.defined());
            const at::Tensor logits = scores.matmul(m_classAttributes);
            const at::Tensor loss = at::cross_entropy_loss(logits, labels).mul(share);
            if (gradient.defined()) {
                loss.backward();
                gradient.add_(products(block, scores.grad().t().contiguous(), true));
            }
            fit.loss.add_(loss.detach());
            fit.accuracy += share * accuracyOf(logits, labels);
        }
        return fit;
    }

private:
    static constexpr std::int64_t valuesOfBlock = std::int64_t{1} << 22; ///< the most in one tensor

    struct Block
    {
        std::int64_t first = 0;
        std::int64_t images = 0;
    };

    Block blockFrom(std::int64_t first) const
    {
        return {.first = first, .images = std::min(m_blockImages, m_images - first)};
    }

    std::int64_t placeOf(Block block, std::int64_t attribute, std::int64_t image) const
    {
        return ((block.first * m_attributes) + (attribute * block.images) + image - block.first) *
               m_directions;
    }

    /// An attribute at a time, since all of them in single precision would take gigabytes.
    at::Tensor products(Block block, const at::Tensor& vectors, bool transposed) const
    {
        at::Tensor results = at::empty({m_attributes, transposed ? m_directions : block.images}, at::kFloat);
        const at::Tensor single = at::empty({block.images, m_directions}, at::kFloat);
        const at::Tensor halves = at::empty(single.sizes(), at::kHalf);
        for (std::int64_t attribute = 0; attribute < m_attributes; ++attribute) {
            m_values.read(placeOf(block, attribute, block.first), halves);
            single.copy_(halves);
            results[attribute].copy_((transposed ? single.t() : single).mv(vectors[attribute]));
        }
        return results;
    }

    at::Tensor m_labels;
    at::Tensor m_classAttributes;
    std::int64_t m_attributes;
    std::int64_t m_images;
    std::int64_t m_directions;
    std::int64_t m_blockImages;
    HalfStore m_values; ///< blocks x attributes x images x directions
};

} // namespace

at::Tensor fitClassHead(const FeatureStore& store, const TrainingSet& set, const Matrix& prototypes,
                        const Job& job, const CurveCallback& onPoint)
{
    constexpr std::int64_t maxEvaluations = 30;
    constexpr double decay = 0.1;
    constexpr double sharpening = 1.5; // the decay that suits unseen classes leaves the softmax too flat

    Progress progress{.stage = stages::classHead, .total = maxEvaluations};
    job.advance(progress);
    const at::Tensor onDevice = toTensor(prototypes, store.device);
    const at::Tensor whiten = whitening(store, set.training, onDevice, job);
    const at::Tensor classAttributes = toTensor(set.classes.classAttributes, at::kCPU).mul(logitScale);
    const AttendedImages training(store, set.training, onDevice, whiten, classAttributes, job);
    const AttendedImages validation(store, set.validation, onDevice, whiten, classAttributes, job);

    const at::Tensor weights = at::zeros({onDevice.size(0), whiten.size(1)}).requires_grad_();
    torch::optim::LBFGS optimiser({weights}, torch::optim::LBFGSOptions()
                                                 .max_iter(maxEvaluations)
                                                 .max_eval(maxEvaluations)
                                                 .history_size(10)
                                                 .line_search_fn("strong_wolfe"));
    optimiser.step([&] {
        const at::Tensor squares = weights.detach().square().sum();
        weights.mutable_grad() = weights.detach().mul(2 * decay);
        at::Tensor loss = training.fitOf(weights, job, weights.grad()).loss.add(squares, decay);
        progress.done = std::min(progress.done + 1, maxEvaluations - 1);
        CurvePoint point = CurvePoint::at(progress, loss.item<double>());
        if (!set.validation.images.empty()) {
            const AttendedImages::Fit fit = validation.fitOf(weights, job);
            point.validationLoss = fit.loss.add(squares, decay).item<double>();
            point.validationAccuracy = fit.accuracy;
        }
        onPoint(point);
        job.advance(progress);
        return loss;
    });
    progress.done = maxEvaluations;
    job.advance(progress);
    // Folding the whitening and the scale into W leaves the plain dot product of the method.
    return weights.detach().matmul(whiten.cpu().t()).mul(logitScale * sharpening);
}

} // namespace apn
