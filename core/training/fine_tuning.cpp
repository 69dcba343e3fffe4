#include "core/training/training_stages.h"

#include <chrono>
#include <format>
#include <numeric>
#include <random>

namespace apn {
namespace {

constexpr const char* entryName = "fine-tuning";
constexpr std::chrono::minutes saveEvery{5};

struct Batch
{
    std::vector<RgbImage> crops;
    std::vector<std::int64_t> labels;
};

/// The steps of one fine-tuning. The curve's last point tells how far it has come.
class TuningLoop
{
public:
    TuningLoop(Training& training, const TuningRecipe& recipe)
        : m_training(&training)
        , m_recipe(&recipe)
        , m_set(trainingSet(training.setup.plan, training.result.model.classes, training.examples))
        , m_tuner(training.result.model, m_set.classes, recipe.objective, training.options.device)
        , m_stepsPerEpoch(batchCount(m_set.training))
        , m_steps(recipe.epochs * m_stepsPerEpoch)
        , m_order(inOrder(m_set.training))
        , m_random(training.options.seed)
    {
    }

    void run()
    {
        resumeOrStart();
        try {
            takeSteps();
        } catch (const Cancelled&) {
            save();
            throw;
        }
        m_tuner.update(m_training->result.model);
        summarise();
    }

private:
    using Clock = std::chrono::steady_clock;

    static std::vector<std::size_t> inOrder(const LabelledImages& set)
    {
        std::vector<std::size_t> places(set.images.size());
        std::iota(places.begin(), places.end(), 0);
        return places;
    }

    std::int64_t batchCount(const LabelledImages& set) const
    {
        return (std::ssize(set.images) + m_recipe->batchSize - 1) / m_recipe->batchSize;
    }

    Rates ratesAt(std::int64_t step) const { return m_recipe->ratesAt(step, m_stepsPerEpoch); }

    /// In passes of one batch through the network. Going back through the backbone takes about two more.
    std::int64_t workOf(std::int64_t step) const
    {
        return (ratesAt(step).backbone > 0 ? 3 : 1) +
               ((step + 1) % m_stepsPerEpoch == 0 ? batchCount(m_set.validation) : 0);
    }

    Batch read(const LabelledImages& set, const std::vector<std::size_t>& order, std::int64_t number) const
    {
        Batch batch;
        std::vector<Example> examples;
        for (const std::size_t place : batchAt(order, number * m_recipe->batchSize, m_recipe->batchSize)) {
            examples.push_back(m_training->examples[set.images[place]]);
            batch.labels.push_back(set.labels[place]);
        }
        Crops crops = readCrops(examples, m_training->result.model.preprocessing, m_training->options.device);
        if (crops.readable.size() != examples.size()) {
            throw Error({}, "an image can no longer be read", std::ranges::max(crops.faults));
        }
        batch.crops = std::move(crops.readable);
        return batch;
    }

    Batch trainingBatch(std::int64_t step)
    {
        for (; m_shuffles <= step / m_stepsPerEpoch; ++m_shuffles) {
            std::ranges::shuffle(m_order, m_random);
        }
        return read(m_set.training, m_order, step % m_stepsPerEpoch);
    }

    void record(std::int64_t step, double loss)
    {
        m_curve.push_back(
            {.stage = stages::fineTuning, .step = step, .steps = m_steps, .trainingLoss = loss});
    }

    void resumeOrStart()
    {
        std::optional<StateEntry> saved = m_training->state.load(entryName);
        if (!saved) {
            const Batch batch = trainingBatch(0);
            record(0, m_tuner.evaluate(batch.crops, batch.labels, ratesAt(0)).loss);
            return;
        }
        m_curve = std::move(saved->curve);
        if (m_curve.empty() || m_curve.back().step != std::ssize(m_curve) - 1 ||
            m_curve.back().step > m_steps) {
            throw m_training->state.damaged();
        }
        m_tuner.restore(saved->tensors);
        m_savedStep = m_curve.back().step;
        std::for_each(m_curve.begin(), m_curve.end() - 1, m_training->options.onCurvePoint);
    }

    void takeSteps()
    {
        Progress progress{.stage = stages::fineTuning};
        for (std::int64_t step = m_curve.back().step; step < m_steps; ++step) {
            progress.total += workOf(step);
        }
        m_training->job.advance(progress);
        finishPoint();
        for (std::int64_t step = m_curve.back().step; step < m_steps; ++step) {
            const Batch batch = trainingBatch(step);
            record(step + 1, m_tuner.step(batch.crops, batch.labels, ratesAt(step)).loss);
            finishPoint();
            if ((step + 1) % m_stepsPerEpoch == 0 || Clock::now() - m_savedAt > saveEvery) {
                save();
            }
            progress.done += workOf(step);
            m_training->job.advance(progress);
        }
    }

    /// Validates between epochs, and reports the last point.
    void finishPoint()
    {
        CurvePoint& point = m_curve.back();
        if (point.step % m_stepsPerEpoch == 0 && !point.validationLoss && !m_set.validation.images.empty()) {
            const std::vector<std::size_t> order = inOrder(m_set.validation);
            BatchResult sum;
            for (std::int64_t number = 0; number < batchCount(m_set.validation); ++number) {
                m_training->job.throwIfStopped();
                const Batch batch = read(m_set.validation, order, number);
                const BatchResult result = m_tuner.evaluate(
                    batch.crops, batch.labels, ratesAt(std::max<std::int64_t>(point.step - 1, 0)));
                sum.loss += result.loss * static_cast<double>(batch.labels.size());
                sum.accuracy += result.accuracy * static_cast<double>(batch.labels.size());
            }
            point.validationLoss = sum.loss / static_cast<double>(order.size());
            point.validationAccuracy = sum.accuracy / static_cast<double>(order.size());
        }
        m_training->options.onCurvePoint(point);
    }

    void save()
    {
        if (std::exchange(m_savedStep, m_curve.back().step) != m_curve.back().step) {
            m_training->state.save(entryName, {.tensors = m_tuner.state(), .curve = m_curve});
            m_savedAt = Clock::now();
        }
    }

    void summarise() const
    {
        const auto meanLoss = [&](std::int64_t epoch) {
            const std::span<const CurvePoint> points =
                batchAt(m_curve, 1 + (epoch * m_stepsPerEpoch), m_stepsPerEpoch);
            return std::transform_reduce(points.begin(), points.end(), 0.0, std::plus(),
                                         std::mem_fn(&CurvePoint::trainingLoss)) /
                   static_cast<double>(points.size());
        };
        std::vector<std::string>& summary = m_training->result.summary;
        const std::int64_t epochs = m_recipe->epochs;
        summary.push_back(std::format(
            "Fine-tuning: the training loss was {:.4f} in epoch 1{}.", meanLoss(0),
            epochs > 1 ? std::format(" and {:.4f} in epoch {}", meanLoss(epochs - 1), epochs) : ""));
        if (!m_set.validation.images.empty()) {
            const CurvePoint& first = m_curve.front();
            const CurvePoint& last = m_curve.back();
            summary.push_back(std::format("On {} validation images, the loss went from {:.4f} to {:.4f}, and "
                                          "the accuracy among the seen classes "
                                          "from {:.1f}% to {:.1f}%.",
                                          m_set.validation.images.size(), first.validationLoss.value_or(0),
                                          last.validationLoss.value_or(0),
                                          100 * first.validationAccuracy.value_or(0),
                                          100 * last.validationAccuracy.value_or(0)));
        }
    }

    Training* m_training;
    const TuningRecipe* m_recipe;
    TrainingSet m_set;
    FineTuner m_tuner;
    std::int64_t m_stepsPerEpoch;
    std::int64_t m_steps;
    std::vector<std::size_t> m_order; ///< of this epoch
    std::mt19937_64 m_random;
    std::int64_t m_shuffles = 0;
    std::vector<CurvePoint> m_curve; ///< a point before the first step, and one after each
    std::int64_t m_savedStep = 0;
    Clock::time_point m_savedAt = Clock::now();
};

} // namespace

void fineTune(Training& training, const TuningRecipe& recipe)
{
    TuningLoop(training, recipe).run();
}

} // namespace apn
