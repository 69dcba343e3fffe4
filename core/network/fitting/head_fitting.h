#pragma once

#include "core/network/fitting/head_trainer.h"
#include "core/network/graph/tensors.h"

namespace apn {

/// A backbone's features, kept on the CPU whichever device computes with them.
struct FeatureStore
{
    at::Tensor features; ///< images x rows x columns x feature width, in half precision
    at::Device device;

    /// The same shape for the numbered images, in single precision on the device.
    at::Tensor load(const at::Tensor& images) const
    {
        return features.index_select(0, images).to(device, at::kFloat);
    }
};

/// The numbers, in order, in runs of one batch. They refer to the vector's memory.
std::vector<at::Tensor> batchesOf(const std::vector<std::int64_t>& numbers);

/// Both are attributes x feature width.
at::Tensor fitClassHead(const FeatureStore& store, const TrainingSet& set, const Matrix& prototypes,
                        const Job& job, const CurveCallback& onPoint);
at::Tensor fitPrototypeHead(const FeatureStore& store, const TrainingSet& set, std::uint64_t seed,
                            const Job& job, const CurveCallback& onPoint);

Discovery discoverInStore(const FeatureStore& store, const LabelledImages& set, std::uint64_t seed,
                          const Job& job);

} // namespace apn
