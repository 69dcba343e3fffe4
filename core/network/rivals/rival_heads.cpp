#include "core/network/rivals/rival_heads.h"

#include "core/network/rivals/rival_training.h"
#include "core/stats/temperature.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/one_hot.h>
#include <ATen/ops/special_entr.h>
#include <ATen/ops/zeros.h>

#include <atomic>
#include <omp.h>

namespace apn {
namespace {

std::unique_ptr<RivalNetwork> networkFor(const RivalTask& task, std::uint64_t seed)
{
    const NetworkPlan plan{.settings = task.settings,
                           .width = static_cast<std::int64_t>(task.training->features.columns),
                           .classes = task.training->classes,
                           .seed = seed};
    switch (task.settings.rival) {
    case Rival::Duq:
        return duqNetwork(plan);
    case Rival::Ldu:
        return lduNetwork(plan);
    case Rival::OneVsAll:
        return oneVsAllNetwork(plan);
    default:
        return softmaxNetwork(plan);
    }
}

/// Centres features on the training images, and gives those a mean squared length of 1.
class InputScale
{
public:
    explicit InputScale(const Matrix& training)
    {
        const at::Tensor features = toTensor(training, at::kCPU);
        m_mean = features.mean(0);
        m_length = features.sub_(m_mean).square_().sum(1).mean().sqrt().clamp_min(1e-12);
    }

    at::Tensor operator()(const Matrix& features) const
    {
        return toTensor(features, at::kCPU).sub_(m_mean).div_(m_length);
    }

private:
    at::Tensor m_mean;
    at::Tensor m_length;
};

class FittedHead
{
public:
    /// `onStep` gets the share that is done.
    FittedHead(const RivalTask& task, const std::function<void(double)>& onStep)
        : m_scale(task.training->features)
    {
        constexpr std::uint64_t ensembleSize = 5;
        const std::uint64_t members = task.settings.rival == Rival::Ensemble ? ensembleSize : 1;
        const at::Tensor input = m_scale(task.training->features);
        for (std::uint64_t member = 0; member < members; ++member) {
            m_networks.push_back(networkFor(task, (task.seed * ensembleSize) + member));
            RivalTraining(*m_networks.back(), task.settings)
                .fit(input, toTensor(task.training->labels), [&](double done) {
                    onStep((static_cast<double>(member) + done) / static_cast<double>(members));
                });
        }
        if (task.settings.rival == Rival::Softmax) {
            m_temperature = temperatureFor(*task.validation);
        }
    }

    double brierOn(const LabelledFeatures& images) const
    {
        const at::Tensor truth = at::one_hot(toTensor(images.labels), images.classes);
        return guess(m_scale(images.features))
            .logs.exp()
            .mean(0)
            .sub(truth)
            .square()
            .sum(1)
            .mean()
            .item<double>();
    }

    std::vector<RivalAnswer> answer(const Matrix& features) const
    {
        constexpr std::int64_t imagesAtOnce = 512;
        std::vector<RivalAnswer> answers;
        for (const at::Tensor& input : m_scale(features).split(imagesAtOnce)) {
            const auto [logs, doubts] = guess(input);
            const at::Tensor passes = logs.exp();
            const at::Tensor mean = passes.mean(0);
            const at::Tensor entropies = at::special_entr(mean).sum(1);
            const at::Tensor ownEntropies = passes.mul(logs).sum(2).mean(0).neg();
            // By the logs, since far from the data all of DUQ's kernels are 0.
            const at::Tensor classes = logs.logsumexp(0).argmax(1);
            for (std::int64_t image = 0; image < input.size(0); ++image) {
                const auto valueOf = [image](const at::Tensor& all) {
                    return all.accessor<double, 1>()[image];
                };
                const std::int64_t predicted = classes.accessor<std::int64_t, 1>()[image];
                answers.push_back({.predicted = static_cast<std::size_t>(predicted),
                                   .confidence = std::min(mean.accessor<double, 2>()[image][predicted], 1.0),
                                   .entropy = valueOf(entropies),
                                   .information = std::max(valueOf(entropies) - valueOf(ownEntropies), 0.0),
                                   .doubt = doubts.defined() ? valueOf(doubts) : 0});
            }
        }
        return answers;
    }

private:
    RivalNetwork::Guess guess(const at::Tensor& input) const
    {
        const c10::NoGradGuard withoutGradients;
        RivalNetwork::Guess all;
        std::vector<at::Tensor> members;
        for (const std::unique_ptr<RivalNetwork>& network : m_networks) {
            all = network->guess(input);
            members.push_back(all.logs);
        }
        all.logs = m_temperature ? all.logs.div(*m_temperature).log_softmax(2) : at::cat(members);
        if (!all.logs.isfinite().all().item<bool>()) {
            throw Error({}, "a method's head gives numbers that are not finite");
        }
        return all;
    }

    /// Nothing if every image is right, since the best temperature is then 0.
    std::optional<double> temperatureFor(const LabelledFeatures& images) const
    {
        const at::Tensor logs = guess(m_scale(images.features)).logs[0];
        if (logs.argmax(1).equal(toTensor(images.labels))) {
            return std::nullopt;
        }
        std::vector<SoftmaxCase> cases(images.labels.size());
        std::vector<const SoftmaxCase*> all;
        for (std::int64_t image = 0; SoftmaxCase& one : cases) {
            one = {.logs = toValues(logs[image]),
                   .trueClass = static_cast<std::size_t>(images.labels[image])};
            all.push_back(&one);
            ++image;
        }
        return fitTemperature(all);
    }

    InputScale m_scale;
    std::vector<std::unique_ptr<RivalNetwork>> m_networks;
    std::optional<double> m_temperature;
};

FittedRival fitRival(const RivalTask& task, const std::function<void(double)>& onStep)
{
    return withTorchErrors([&] {
        const auto head = std::make_shared<const FittedHead>(task, onStep);
        return FittedRival{.answer =
                               [head](const Matrix& features) {
                                   return withTorchErrors([&] { return head->answer(features); });
                               },
                           .brier = head->brierOn(*task.validation)};
    });
}

} // namespace

std::vector<FittedRival> fitRivals(std::span<const RivalTask> tasks, int threads, const Job& job)
{
    constexpr std::int64_t parts = 100; // of each task
    std::vector<FittedRival> fitted(tasks.size());
    std::vector<std::exception_ptr> failures(tasks.size());
    std::atomic<std::int64_t> partsDone = 0;
    // LibTorch's operators keep to one thread inside OpenMP's. For such small tensors that is the faster way.
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (std::size_t index = 0; index < tasks.size(); ++index) {
        try {
            fitted[index] = fitRival(tasks[index], [&, counted = std::int64_t{0}](double done) mutable {
                job.throwIfStopped();
                const auto now = static_cast<std::int64_t>(std::ceil(parts * done));
                partsDone += now - counted;
                if (std::exchange(counted, now) < now && omp_get_thread_num() == 0) {
                    job.onProgress({.done = partsDone, .total = parts * std::ssize(tasks)});
                }
            });
        } catch (...) {
            failures[index] = std::current_exception();
        }
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
    return fitted;
}

Weights traceRival(const RivalTask& task)
{
    return withTorchErrors([&] {
        const at::Tensor input = InputScale(task.training->features)(task.training->features);
        const at::Tensor labels = toTensor(task.training->labels);
        const std::unique_ptr<RivalNetwork> network = networkFor(task, task.seed);
        RivalTraining training(*network, task.settings);
        training.fit(input, labels, [](double) {});

        Weights trace{{"input", toArray(input)}};
        const auto note = [&](const std::string& prefix, const std::map<std::string, at::Tensor>& tensors) {
            for (const auto& [name, tensor] : tensors) {
                trace[prefix + name] = toArray(tensor.detach());
            }
        };
        note("before/", network->tensors());
        network->random().set_current_seed(task.seed);
        const RivalStep step = training.step(input, labels, task.settings.rate);
        note("", {{"loss", step.loss}});
        note("gradient/", step.gradients);
        note("after/", network->tensors());
        return trace;
    });
}

} // namespace apn
