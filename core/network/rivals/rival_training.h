#pragma once

#include "core/network/rivals/rival_network.h"

namespace apn {

/// One step's loss, and its gradient for each learned tensor by name.
struct RivalStep
{
    at::Tensor loss;
    std::map<std::string, at::Tensor> gradients;
};

/// Trains one network with AdamW. The network must outlive it.
class RivalTraining
{
public:
    RivalTraining(RivalNetwork& network, const RivalSettings& settings);

    /// In shuffled batches, at a rate that falls to 0. `onStep` gets the share that is done, and may throw.
    void fit(const at::Tensor& input, const at::Tensor& labels, const std::function<void(double)>& onStep);
    RivalStep step(const at::Tensor& input, const at::Tensor& labels, double rate);

private:
    RivalNetwork* m_network;
    RivalSettings m_settings;
    std::vector<std::string> m_names;
    std::vector<at::Tensor> m_learned;
    std::vector<at::Tensor> m_means;
    std::vector<at::Tensor> m_squares;
    at::Tensor m_steps;
};

} // namespace apn
