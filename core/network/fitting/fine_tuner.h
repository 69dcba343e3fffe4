#pragma once

#include "core/model/model.h"
#include "core/network/fitting/training_values.h"
#include "core/network/graph/device.h"

#include <memory>

namespace apn {

/// A number for each of the two heads.
struct PerHead
{
    double classHead = 0;  ///< W
    double prototypes = 0; ///< P
};

/// The loss that trains the whole network. docs/training.md gives both forms.
struct Objective
{
    /// On dot products, with batch norm on each batch's own statistics. Otherwise on cosines, with batch norm
    /// on its stored statistics.
    bool published = false;
    PerHead squaredError; ///< in the published form only
    PerHead decorrelation;
    double compactness = 0;
    std::vector<std::int64_t> groups; ///< per attribute, from 0
};

/// Adam's rates for one step. A backbone rate of 0 makes it a warm-up step, which leaves out the backbone and
/// the compactness term.
struct Rates
{
    double heads = 0;
    double backbone = 0;
};

struct BatchResult
{
    double loss = 0;
    double accuracy = 0; ///< of the class head, from 0 to 1
};

/// Trains the two heads together with layer2 to layer4. Make it and use it on one thread. Every function may
/// throw Error.
class FineTuner
{
public:
    /// Starts from the model's heads and its embedded backbone.
    FineTuner(const Model& model, const SeenClasses& classes, const Objective& objective,
              const Device& device);
    ~FineTuner();
    FineTuner(FineTuner&&) noexcept;
    FineTuner& operator=(FineTuner&&) noexcept;
    FineTuner(const FineTuner&) = delete;
    FineTuner& operator=(const FineTuner&) = delete;

    /// One step of Adam. The result is from before the step. A label is a column of the seen classes.
    BatchResult step(std::span<const RgbImage> crops, const std::vector<std::int64_t>& labels, Rates rates);
    /// The loss of a step with these rates, with batch norm on its stored statistics. It changes nothing.
    BatchResult evaluate(std::span<const RgbImage> crops, const std::vector<std::int64_t>& labels,
                         Rates rates);

    /// Those of the last step, under the names "prototypes", "class_weights" and torchvision's.
    Weights gradients() const;

    /// All that the steps have changed, with Adam's moments.
    Weights state() const;
    /// Takes what state() gave for the same network.
    void restore(const Weights& state);

    /// Gives the model the present heads and backbone.
    void update(Model& model) const;

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace apn
