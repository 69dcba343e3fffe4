#include "core/network/fitting/head_trainer.h"

#include "core/network/fitting/head_fitting.h"
#include "core/network/inference/executor.h"
#include "core/network/inference/head_layer.h"

namespace apn {

struct HeadTrainer::State
{
    std::unique_ptr<Executor> backbone;
    FeatureStore store;
    std::int64_t capacity = 0;
    std::int64_t count = 0;
};

HeadTrainer::HeadTrainer(const Weights& backbone, const Preprocessing& preprocessing, const Device& device,
                         std::size_t capacity, std::string scratchFolder)
    : m_state(withTorchErrors([&] {
        return std::make_unique<State>(
            makeExecutor(graphOf(backbone, preprocessing), preprocessing, device),
            FeatureStore{.device = torchDevice(device), .scratchFolder = std::move(scratchFolder)},
            static_cast<std::int64_t>(capacity));
    }))
{
}

HeadTrainer::HeadTrainer(const Device& device, std::size_t capacity, std::string scratchFolder)
    : m_state(std::make_unique<State>(
          nullptr, FeatureStore{.device = torchDevice(device), .scratchFolder = std::move(scratchFolder)},
          static_cast<std::int64_t>(capacity)))
{
}

HeadTrainer::~HeadTrainer() = default;
HeadTrainer::HeadTrainer(HeadTrainer&&) noexcept = default;
HeadTrainer& HeadTrainer::operator=(HeadTrainer&&) noexcept = default;

Array HeadTrainer::addImages(std::span<const RgbImage> crops)
{
    Array features =
        withTorchErrors([&] { return toArray(m_state->backbone->features(crops).cells.to(at::kHalf)); });
    addFeatures(features);
    return features;
}

void HeadTrainer::addFeatures(const Array& features)
{
    withTorchErrors([&] {
        const at::Tensor added = borrow(features);
        FeatureStore& store = m_state->store;
        const std::int64_t perImage = added[0].numel();
        if (!store.features) {
            store.rows = added.size(1);
            store.columns = added.size(2);
            store.width = added.size(3);
            store.features = std::make_unique<HalfStore>(m_state->capacity * perImage, store.scratchFolder);
        }
        TORCH_CHECK(added[0].sizes().equals({store.rows, store.columns, store.width}),
                    "the images' features differ in shape");
        store.features->write(m_state->count * perImage, added);
        m_state->count += added.size(0);
    });
}

Matrix HeadTrainer::fitClassWeights(const TrainingSet& set, const Matrix& prototypes, const Job& job,
                                    const CurveCallback& onPoint) const
{
    return withTorchErrors(
        [&] { return toMatrix(fitClassHead(m_state->store, set, prototypes, job, onPoint)); });
}

Matrix HeadTrainer::fitPrototypes(const TrainingSet& set, std::uint64_t seed, const Job& job,
                                  const CurveCallback& onPoint) const
{
    return withTorchErrors(
        [&] { return toMatrix(fitPrototypeHead(m_state->store, set, seed, job, onPoint)); });
}

Discovery HeadTrainer::discover(const LabelledImages& set, std::uint64_t seed, const Job& job) const
{
    return withTorchErrors([&] { return discoverInStore(m_state->store, set, seed, job); });
}

std::vector<ClassifierOutput> HeadTrainer::apply(const Heads& heads,
                                                 const std::vector<std::int64_t>& images) const
{
    return withTorchErrors([&] {
        return HeadLayer(heads, m_state->store.device)
            .apply({.cells = m_state->store.load(toTensor(images))}, Detail::Peaks)
            .outputs();
    });
}

} // namespace apn
