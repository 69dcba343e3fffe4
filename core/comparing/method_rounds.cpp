#include "core/comparing/method_rounds.h"

#include "core/comparing/method_plan.h"
#include "core/training/discovery.h"
#include "core/training/refitting.h"

#include <ranges>

namespace apn {
namespace {

std::vector<std::size_t> placesOfKnown(const std::vector<bool>& known)
{
    std::vector<std::size_t> places;
    std::ranges::copy_if(std::views::iota(std::size_t{0}, known.size()), std::back_inserter(places),
                         [&](std::size_t index) { return known[index]; });
    return places;
}

} // namespace

double secondsEach(const QElapsedTimer& timer, std::size_t images)
{
    return std::chrono::duration<double>(timer.durationElapsed()).count() / static_cast<double>(images);
}

RoundTrainer::RoundTrainer(const TrainingPlan& plan, Study& study, const Device& device, const Job& job)
    : m_plan(&plan)
    , m_study(&study)
    , m_threads(threadsOf(device))
    , m_examples(study.examples())
    , m_heldOut(select(m_examples, [](const PlannedImage& image) { return image.role != Role::Training; }))
{
    study.outputs({}, job)(m_examples, stages::features,
                           [this](const Example&, const ClassifierOutput& output) {
                               std::ranges::copy(output.classToken, std::back_inserter(m_vectors.values));
                               std::ranges::copy(output.embedding, std::back_inserter(m_vectors.values));
                               m_vectors.columns = m_vectors.values.size() / ++m_vectors.rows;
                           });
}

std::vector<Example> RoundTrainer::examplesOf(const std::vector<bool>& known) const
{
    const std::vector<std::size_t> places = placesOfKnown(known);
    std::vector<Example> examples = select(m_examples, [&](const PlannedImage& image) {
        return (image.role == Role::Training || image.role == Role::Calibration) && known[image.classIndex];
    });
    for (Example& example : examples) {
        example.image.classIndex =
            std::ranges::lower_bound(places, example.image.classIndex) - places.begin();
    }
    return examples;
}

Matrix RoundTrainer::vectorsOf(std::span<const Example> examples) const
{
    const std::vector<std::int64_t> numbers = numbersOf(examples);
    return rowsAt(m_vectors, std::vector<std::size_t>(numbers.begin(), numbers.end()));
}

std::vector<FittedRival> RoundTrainer::fit(const std::vector<bool>& known,
                                           std::span<const RivalSettings> settings, std::uint64_t seed,
                                           const Job& job) const
{
    const auto featuresOf = [&, all = examplesOf(known)](Role role) {
        const std::vector<Example> examples = withRole(all, role);
        return LabelledFeatures{.features = vectorsOf(examples),
                                .labels = labelledImages(examples).labels,
                                .classes = std::ranges::count(known, true)};
    };
    const LabelledFeatures training = featuresOf(Role::Training);
    const LabelledFeatures validation = featuresOf(Role::Calibration);
    std::vector<RivalTask> tasks;
    for (const RivalSettings& one : settings) {
        tasks.push_back({.settings = one, .training = &training, .validation = &validation, .seed = seed});
    }
    return fitRivals(tasks, m_threads, job);
}

std::vector<RivalSettings> RoundTrainer::tune(const std::vector<bool>& known, std::uint64_t seed,
                                              const Job& job) const
{
    const std::vector<RivalSettings> candidates = rivalCandidates();
    const std::vector<FittedRival> fitted = fit(known, candidates, seed, job);
    std::vector<RivalSettings> chosen;
    double least = 0;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const bool isFirst = chosen.empty() || chosen.back().rival != candidates[index].rival;
        if (isFirst || fitted[index].brier < least) {
            (isFirst ? chosen.emplace_back() : chosen.back()) = candidates[index];
            least = fitted[index].brier;
        }
    }
    return chosen;
}

Model RoundTrainer::prototypeNetwork(const std::vector<bool>& known, std::uint64_t seed, const Job& job)
{
    m_study->narrowTo(examplesOf(known));
    const std::vector<std::size_t> places = placesOfKnown(known);
    TrainingPlan plan{.attributeNames = m_plan->attributeNames,
                      .attributeValues = columnsWhere(m_plan->attributeValues, known),
                      .partNames = m_plan->partNames};
    for (const std::size_t place : places) {
        plan.classNames.push_back(m_plan->classNames[place]);
    }
    Model model{.attributeNames = plan.attributeNames};
    if (plan.attributeNames.empty()) {
        model.heads.pooling = Pooling::Peak;
        model.classes = {.names = plan.classNames, .seen = std::vector(places.size(), true)};
        discoverPrototypes(model, *m_study, seed, job);
    } else {
        const HeadTrainer& features = m_study->features();
        const auto noCurve = [](const CurvePoint&) {};
        model.classes = classTable(plan, m_study->examples());
        const TrainingSet set = trainingSet(plan, model.classes, m_study->examples());
        model.heads.pooling = Pooling::Attention;
        model.heads.prototypes = features.fitPrototypes(set, seed, job, noCurve);
        model.heads.classWeights = features.fitClassWeights(set, model.heads.prototypes, job, noCurve);
    }
    refit(model, *m_study, {}, job);
    return model;
}

Round RoundTrainer::train(const std::vector<bool>& known, std::span<const RivalSettings> settings,
                          std::uint64_t seed, const Job& job)
{
    const std::span<const Method> methods = comparedMethods();
    const std::vector<std::size_t> places = placesOfKnown(known);
    const Model model = prototypeNetwork(known, seed, job);
    const std::vector<FittedRival> rivals = fit(known, settings, seed, job);
    const Matrix vectors = vectorsOf(m_heldOut);
    const Recalibration chance = model.recalibration.value_or(Recalibration());
    static_assert(fewestToCompare >= fewestTrials, "or the model could lack its chance");

    QElapsedTimer timer;
    timer.start();
    std::vector<ScoredExample> own =
        scoreExamples(m_heldOut, model.classes, std::nullopt, m_study->outputs(model.heads, job));
    for (ScoredExample& example : own) {
        addChances(example.scores, chance, example.trial, 0);
    }
    Round round{.known = known, .seconds = std::vector(methods.size(), secondsEach(timer, own.size()))};
    for (const Method& method : methods) {
        std::vector<MethodAnswer>& answers = round.answers.emplace_back();
        if (!method.rival) {
            for (const ScoredExample& example : own) {
                const double score =
                    scoreOf(example.trial.confidence, example.scores, method.score).value_or(0);
                answers.push_back({.predicted = places[example.trial.predictedClass(0)],
                                   .confidence = score,
                                   .score = score});
            }
            continue;
        }
        job.throwIfStopped();
        timer.start();
        for (const RivalAnswer& answer : rivals[static_cast<std::size_t>(*method.rival)].answer(vectors)) {
            answers.push_back({.predicted = places[answer.predicted],
                               .confidence = answer.confidence,
                               .score = answer.*method.value});
        }
        round.seconds[round.answers.size() - 1] = secondsEach(timer, vectors.rows);
    }
    return round;
}

} // namespace apn
