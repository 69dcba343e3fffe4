#pragma once

#include "core/domain/crop.h"
#include "core/network/detail/input_layer.h"

#include <memory>

namespace apn {

/// A frozen network that gives a feature vector for each cell of a crop. For one thread at a time.
class Backbone
{
public:
    Backbone() = default;
    virtual ~Backbone() = default;
    Backbone(const Backbone&) = delete;
    Backbone& operator=(const Backbone&) = delete;
    Backbone(Backbone&&) = delete;
    Backbone& operator=(Backbone&&) = delete;

    /// images x rows x columns x feature width, in single precision on the device. The crops have the
    /// preprocessing's size.
    virtual at::Tensor features(std::span<const RgbImage> crops) = 0;
};

/// One that is made of LibTorch's operators, for a GPU and for processors that our kernels do not serve.
class TensorBackbone : public Backbone
{
public:
    TensorBackbone(const Preprocessing& preprocessing, const Device& device, at::ScalarType type)
        : m_input(preprocessing, device)
        , m_options(at::TensorOptions(torchDevice(device)).dtype(type))
    {
    }

    const InputLayer& input() const { return m_input; }
    /// From InputLayer::stacked(), once that is on the device. It never waits for the device.
    at::Tensor featuresOf(const at::Tensor& bytes) const
    {
        return forward(m_input.normalised(bytes).to(m_options)).to(at::kFloat);
    }
    at::Tensor features(std::span<const RgbImage> crops) final
    {
        return featuresOf(m_input.stacked(crops).to(m_options.device()));
    }

protected:
    /// A copy on the device, of the type that the backbone computes in.
    at::Tensor load(const Array& array) const { return borrow(array).to(m_options, false, true); }
    virtual at::Tensor forward(const at::Tensor& images) const = 0;

private:
    InputLayer m_input;
    at::TensorOptions m_options;
};

// These make the kind that summaryOf() finds, with its Errors. Nothing refers to the arguments afterwards.

/// Null unless our own kernels serve the device.
std::unique_ptr<Backbone> makeKernelBackbone(const Weights& weights, const Preprocessing& preprocessing,
                                             const Device& device);
std::unique_ptr<TensorBackbone> makeTensorBackbone(const Weights& weights, const Preprocessing& preprocessing,
                                                   const Device& device, at::ScalarType type = at::kFloat);
/// The first where there is one.
std::unique_ptr<Backbone> makeBackbone(const Weights& weights, const Preprocessing& preprocessing,
                                       const Device& device);

} // namespace apn
