#include "core/network/fitting/fine_tuner.h"

#include "core/network/fitting/tunable_resnet.h"
#include "core/network/fitting/tuning_loss.h"

#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace apn {
namespace {

constexpr const char* prototypesName = "prototypes";
constexpr const char* classWeightsName = "class_weights";

/// Adam for one tensor. LibTorch's keeps its moments where they cannot be saved as plain tensors.
struct Adam
{
    at::Tensor mean;
    at::Tensor meanSquare;
    at::Tensor steps;

    explicit Adam(const at::Tensor& value)
        : mean(at::zeros_like(value))
        , meanSquare(at::zeros_like(value))
        , steps(at::zeros({}))
    {
    }

    void step(const at::Tensor& value, double rate, double beta1) const
    {
        constexpr double beta2 = 0.999;
        constexpr double epsilon = 1e-8;
        const auto count = steps.add_(1).item<double>();
        mean.lerp_(value.grad(), 1 - beta1);
        meanSquare.mul_(beta2).addcmul_(value.grad(), value.grad(), 1 - beta2);
        value.addcdiv_(mean, meanSquare.sqrt().div_(std::sqrt(1 - std::pow(beta2, count))).add_(epsilon),
                       -rate / (1 - std::pow(beta1, count)));
    }
};

} // namespace

struct FineTuner::Parts
{
    TunableResNet backbone;
    TuningLoss loss;
    bool published = false;
    NamedTensors tensors; ///< the backbone's, which it shares, and the two heads
    std::map<std::string, Adam> optimisers;

    TuningLoss::Result run(std::span<const RgbImage> crops, const std::vector<std::int64_t>& labels,
                           bool warmingUp, bool batchStatistics) const
    {
        const at::Tensor features = [&] {
            const c10::AutoGradMode gradients(c10::GradMode::is_enabled() && !warmingUp);
            return backbone.features(crops, batchStatistics);
        }();
        return loss(features, tensors.at(prototypesName), tensors.at(classWeightsName),
                    toTensor(labels).to(features.device()), !warmingUp);
    }

    NamedTensors state() const
    {
        NamedTensors all = tensors;
        for (const auto& [name, adam] : optimisers) {
            all[name + ".adam_mean"] = adam.mean;
            all[name + ".adam_mean_square"] = adam.meanSquare;
            all[name + ".adam_steps"] = adam.steps;
        }
        return all;
    }
};

FineTuner::FineTuner(const Model& model, const SeenClasses& classes, const Objective& objective,
                     const Device& device)
    : m_parts(withTorchErrors([&] {
        const at::Device where = torchDevice(device);
        auto parts = std::make_unique<Parts>(
            TunableResNet(model.embeddedBackbone, model.preprocessing, device),
            TuningLoss(classes, objective, model.heads.pooling, where), objective.published);
        parts->tensors = parts->backbone.tensors();
        parts->tensors[prototypesName] = toTensor(model.heads.prototypes, where).requires_grad_();
        parts->tensors[classWeightsName] = toTensor(model.heads.classWeights, where).requires_grad_();
        for (const auto& [name, tensor] : parts->tensors) {
            if (tensor.requires_grad()) {
                parts->optimisers.emplace(name, tensor);
            }
        }
        return parts;
    }))
{
}

FineTuner::~FineTuner() = default;
FineTuner::FineTuner(FineTuner&&) noexcept = default;
FineTuner& FineTuner::operator=(FineTuner&&) noexcept = default;

BatchResult FineTuner::step(std::span<const RgbImage> crops, const std::vector<std::int64_t>& labels,
                            Rates rates)
{
    return withTorchErrors([&] {
        for (const auto& [name, tensor] : m_parts->tensors) {
            tensor.mutable_grad().reset();
        }
        const TuningLoss::Result result =
            m_parts->run(crops, labels, rates.backbone == 0, m_parts->published);
        const auto loss = result.loss.item<double>();
        if (!std::isfinite(loss)) {
            throw Error({}, "the loss is no longer finite",
                        "Check that the backbone's weights are not damaged.");
        }
        result.loss.backward();
        const c10::NoGradGuard noGradients;
        for (const auto& [name, adam] : m_parts->optimisers) {
            const bool isHead = name == prototypesName || name == classWeightsName;
            if (const at::Tensor& tensor = m_parts->tensors.at(name); tensor.grad().defined()) {
                adam.step(tensor, isHead ? rates.heads : rates.backbone, m_parts->published ? 0.5 : 0.9);
            }
        }
        return BatchResult{.loss = loss, .accuracy = result.accuracy};
    });
}

BatchResult FineTuner::evaluate(std::span<const RgbImage> crops, const std::vector<std::int64_t>& labels,
                                Rates rates)
{
    return withTorchErrors([&] {
        const c10::NoGradGuard noGradients;
        const TuningLoss::Result result = m_parts->run(crops, labels, rates.backbone == 0, false);
        return BatchResult{.loss = result.loss.item<double>(), .accuracy = result.accuracy};
    });
}

Weights FineTuner::gradients() const
{
    return withTorchErrors([&] {
        Weights gradients;
        for (const auto& [name, tensor] : m_parts->tensors) {
            if (tensor.grad().defined()) {
                gradients[name] = toArray(tensor.grad());
            }
        }
        return gradients;
    });
}

Weights FineTuner::state() const
{
    return withTorchErrors([&] { return toWeights(m_parts->state()); });
}

void FineTuner::restore(const Weights& state)
{
    withTorchErrors([&] {
        const c10::NoGradGuard noGradients;
        for (const auto& [name, tensor] : m_parts->state()) {
            const auto saved = state.find(name);
            if (saved == state.end() || !tensor.sizes().equals(saved->second.shape)) {
                throw Error({}, "the saved tensor " + name + " is missing or misshapen");
            }
            tensor.copy_(borrow(saved->second));
        }
    });
}

void FineTuner::update(Model& model) const
{
    withTorchErrors([&] {
        model.heads.prototypes = toMatrix(m_parts->tensors.at(prototypesName).detach());
        model.heads.classWeights = toMatrix(m_parts->tensors.at(classWeightsName).detach());
        model.embeddedBackbone = toWeights(m_parts->backbone.tensors());
    });
}

} // namespace apn
