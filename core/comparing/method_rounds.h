#pragma once

#include "core/comparing/method_results.h"
#include "core/training/study.h"

#include <QElapsedTimer>

namespace apn {

double secondsEach(const QElapsedTimer& timer, std::size_t images);

/// Trains the methods on a study's features, again and again. The plan and the study must outlive it. Its
/// functions throw Error or Cancelled.
class RoundTrainer
{
public:
    /// The study has read all of the plan's images.
    RoundTrainer(const TrainingPlan& plan, Study& study, const Device& device, const Job& job);

    /// Each rival's candidate with the least Brier score on the validation images, in the order of Rival.
    std::vector<RivalSettings> tune(const std::vector<bool>& known, std::uint64_t seed, const Job& job) const;

    /// It answers for all but the training images, in order. Neither the training nor the validation images
    /// of the other classes have any part in it.
    Round train(const std::vector<bool>& known, std::span<const RivalSettings> settings, std::uint64_t seed,
                const Job& job);

private:
    /// The training and validation images of the known classes, which are numbered anew.
    std::vector<Example> examplesOf(const std::vector<bool>& known) const;
    Matrix vectorsOf(std::span<const Example> examples) const;
    std::vector<FittedRival> fit(const std::vector<bool>& known, std::span<const RivalSettings> settings,
                                 std::uint64_t seed, const Job& job) const;
    Model prototypeNetwork(const std::vector<bool>& known, std::uint64_t seed, const Job& job);

    const TrainingPlan* m_plan;
    Study* m_study;
    int m_threads;
    std::vector<Example> m_examples;
    std::vector<Example> m_heldOut;
    Matrix m_vectors; ///< what the rivals read, by the example's number
};

} // namespace apn
