#pragma once

#include "core/network/graph/tensors.h"
#include "core/network/rivals/rival_heads.h"

#include <ATen/core/Generator.h>
#include <c10/core/GradMode.h>

namespace apn {

struct NetworkPlan
{
    RivalSettings settings;
    std::int64_t width = 0;
    std::int64_t classes = 0;
    std::uint64_t seed = 0;
};

/// One network of a rival. Its input is images x width, centred and with a mean squared length of 1.
class RivalNetwork
{
public:
    struct Guess
    {
        at::Tensor logs;  ///< passes x images x classes: the logs of the probabilities, in double precision
        at::Tensor doubt; ///< per image; undefined unless it has an uncertainty head
    };

    explicit RivalNetwork(const NetworkPlan& plan);
    virtual ~RivalNetwork() = default;
    RivalNetwork(const RivalNetwork&) = delete;
    RivalNetwork& operator=(const RivalNetwork&) = delete;
    RivalNetwork(RivalNetwork&&) = delete;
    RivalNetwork& operator=(RivalNetwork&&) = delete;

    virtual at::Tensor loss(const at::Tensor& input, const at::Tensor& labels) = 0;
    /// Updates what is not learned by gradient: for every batch before the first step, and for its batch
    /// after each step. It is called without gradients.
    virtual void follow(const at::Tensor& /*input*/, const at::Tensor& /*labels*/) {}
    virtual Guess guess(const at::Tensor& input) const = 0;

    /// Those that require a gradient are learned.
    const std::map<std::string, at::Tensor>& tensors() const { return m_tensors; }
    at::Generator& random() { return m_random; }

protected:
    struct Linear
    {
        at::Tensor weight;
        at::Tensor bias;

        at::Tensor operator()(const at::Tensor& input) const;
    };
    using BeforeLayer = std::function<at::Tensor(const at::Tensor&)>;

    const NetworkPlan& plan() const { return m_plan; }
    at::Tensor keep(const std::string& name, const at::Tensor& tensor) { return m_tensors[name] = tensor; }
    at::Tensor learn(const std::string& name, const at::Tensor& start)
    {
        return keep(name, start.requires_grad_());
    }
    /// Uniform within ±1/√inputs, as PyTorch starts a linear layer.
    at::Tensor usualStart(at::IntArrayRef shape, std::int64_t inputs);
    Linear linear(const std::string& name, std::int64_t inputs, std::int64_t outputs);

    /// The hidden layers, if there are any. `before` changes the input of each.
    at::Tensor hidden(const at::Tensor& input, const BeforeLayer& before = std::identity()) const;
    std::int64_t hiddenWidth() const;

private:
    NetworkPlan m_plan;
    at::Generator m_random;
    std::map<std::string, at::Tensor> m_tensors;
    std::vector<Linear> m_hidden;
};

/// For a head with a probability of its own for each class, from the logs of those: the binary cross-entropy,
/// summed over the classes.
at::Tensor oneAgainstRestLoss(const at::Tensor& logs, const at::Tensor& labels);

/// With dropout, if the settings have some.
std::unique_ptr<RivalNetwork> softmaxNetwork(const NetworkPlan& plan);
std::unique_ptr<RivalNetwork> duqNetwork(const NetworkPlan& plan);
std::unique_ptr<RivalNetwork> lduNetwork(const NetworkPlan& plan);
std::unique_ptr<RivalNetwork> oneVsAllNetwork(const NetworkPlan& plan);

} // namespace apn
