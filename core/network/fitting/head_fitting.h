#pragma once

#include "core/network/fitting/half_store.h"
#include "core/network/fitting/head_trainer.h"

namespace apn {

/// A backbone's features, kept on the CPU or on disk whichever device computes with them.
struct FeatureStore
{
    at::Device device;
    std::string scratchFolder;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t width = 0;
    std::unique_ptr<HalfStore> features; ///< null until there is an image

    /// The numbered images x rows x columns x width, in half precision on the CPU.
    at::Tensor halves(const at::Tensor& images) const;
    /// The same in single precision on the device.
    at::Tensor load(const at::Tensor& images) const { return halves(images).to(device, at::kFloat); }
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
