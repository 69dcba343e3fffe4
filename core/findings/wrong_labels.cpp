#include "core/findings/wrong_labels.h"

#include "core/datasets/name_matching.h"
#include "core/diagnosis/suspects.h"
#include "core/runs/run_file.h"

#include <format>

namespace apn {
namespace {

/// Whether an image has a label to judge. An OOD set's count only if no other set has any, as when a dataset
/// is opened with a model of other classes.
class HasLabel
{
public:
    explicit HasLabel(const RankedImages& ranking)
        : m_ranking(&ranking)
    {
        if (std::ranges::none_of(ranking.rows, [this](const RankedRow& entry) { return (*this)(&entry); })) {
            m_withOod = true;
        }
    }

    bool operator()(const RankedRow* entry) const
    {
        return entry != nullptr && entry->readable && entry->trueClass != noIndex &&
               entry->edit != Edit::Excluded && (m_withOod || !m_ranking->sets[entry->set].ood);
    }

private:
    const RankedImages* m_ranking;
    bool m_withOod = false;
};

/// A model believes the labels that it was trained on, and its softmax is set against unseen classes.
bool isFairJudge(const ScoreSet& set, const RankedRow& entry)
{
    return entry.familiarity == Familiarity::Seen && entry.use != Use::Trained &&
           entry.use != Use::CopyOfTraining && (set.knowsTraining || entry.use != Use::TrainingSplit);
}

/// For each of the ranking's rows, with the ranking's classes.
std::vector<std::optional<Opinion>> opinionsOf(const ScoredInput& input, const Job& job)
{
    const RankedImages& ranking = *input.analysis->ranking;
    const RowFinder finder(ranking);
    const HasLabel hasLabel(ranking);
    std::vector<std::optional<Opinion>> opinions(ranking.rows.size());
    for (std::size_t index = 0; index < ranking.sets.size(); ++index) {
        const ScoreSet& set = ranking.sets[index];
        const std::vector<std::size_t> places = placesOf(set.vocabulary.classes, ranking.classes);
        const auto take = [&](std::uint32_t id, std::span<const float> probabilities) {
            job.throwIfStopped();
            const RankedRow* entry = finder.find(index, id);
            if (hasLabel(entry) && (set.classColumns || isFairJudge(set, *entry)) &&
                probabilities.size() > 1 && probabilities.size() <= places.size() &&
                entry->image->trueClass < std::ssize(probabilities)) {
                Opinion opinion = Opinion::of(probabilities, entry->image->trueClass);
                opinion.rival = static_cast<std::int32_t>(places[opinion.rival]);
                opinions[entry - ranking.rows.data()] = opinion;
            }
        };
        if (const QString& run = input.sources[index].runPath; !run.isEmpty() && !set.ood) {
            RunFile(run, RunFile::Mode::Read).forEachProbabilities(take);
        }
        for (std::uint32_t id = 0; set.classColumns && id < set.classColumns->probabilities.rows; ++id) {
            take(id, set.classColumns->probabilities.row(id));
        }
    }
    return opinions;
}

/// Of the labelled images with an embedding, whose opinions it uses up. Nothing unless they have two labels.
std::vector<Suspect> judgedByHeads(const RankedImages& ranking, const Embedded& embedded,
                                   std::vector<std::optional<Opinion>>& opinions, const Job& job)
{
    const HasLabel isLabelled(ranking);
    const bool all = std::ranges::all_of(*embedded.rows, isLabelled);
    Embeddings part;
    std::vector<Suspect> suspects;
    std::vector<std::int32_t> labels;
    for (std::size_t row = 0; row < embedded.rows->size(); ++row) {
        if (const RankedRow* entry = (*embedded.rows)[row]; isLabelled(entry)) {
            suspects.push_back({.entry = entry});
            labels.push_back(entry->trueClass);
            if (!all) {
                part.append(embedded.vectors->row(row));
            }
        }
    }
    if (std::ranges::adjacent_find(labels, std::not_equal_to()) == labels.end()) {
        return {};
    }
    std::vector<std::optional<Opinion>> own;
    std::ranges::transform(suspects, std::back_inserter(own), [&](const Suspect& suspect) {
        return std::exchange(opinions[suspect.entry - ranking.rows.data()], std::nullopt);
    });
    for (std::size_t row = 0;
         const Suspicion& found : suspectLabels(all ? *embedded.vectors : part, labels, own, job)) {
        suspects[row].score = found.score;
        suspects[row++].suggested = found.suggested;
    }
    return suspects;
}

} // namespace

Suspects findSuspects(const ScoredInput& input, const Wanted& wanted, FindingCache& cache, const Job& job)
{
    const RankedImages& ranking = *input.analysis->ranking;
    std::vector<std::optional<Opinion>> opinions = opinionsOf(input, job);
    Suspects suspects{.ranked = judgedByHeads(ranking, cache.embedded(input, job), opinions, job)};
    suspects.note = suspects.ranked.empty()
                        ? "The score says how far another class leads the label in the classifier's "
                          "probabilities. That is fair only for images that did not train it."
                        : "The score estimates the chance that the label is wrong, from cross-validated "
                          "heads on the embeddings, and from the model if the image did not train it.";
    for (std::size_t row = 0; row < opinions.size(); ++row) {
        if (const std::optional<Opinion>& opinion = opinions[row]) {
            const Suspicion found = suspicionOf(*opinion);
            suspects.ranked.push_back(
                {.entry = &ranking.rows[row], .score = found.score, .suggested = found.suggested});
        }
    }
    const HasLabel hasLabel(ranking);
    const std::size_t labelled =
        std::ranges::count_if(ranking.rows, [&](const RankedRow& entry) { return hasLabel(&entry); });
    const char* advice = hasRuns(input)
                             ? "Score the dataset into this run again, so that it gains embeddings."
                             : "A table needs true labels, and a probability for each class.";
    if (suspects.ranked.empty()) {
        throw Error(input.sources.empty() ? "" : input.sources.front().path.toStdString(),
                    labelled == 0 ? "no image has a label" : "no label can be judged",
                    labelled == 0 ? "" : advice);
    }
    if (labelled > suspects.ranked.size()) {
        suspects.note +=
            std::format(" {} labels cannot be judged. {}", labelled - suspects.ranked.size(), advice);
    }
    std::erase_if(suspects.ranked, [&](const Suspect& suspect) {
        return suspect.entry->edit == Edit::Accepted || !wanted(*suspect.entry);
    });
    std::ranges::sort(suspects.ranked, {}, [](const Suspect& suspect) {
        return std::pair(-suspect.score, suspect.entry->nameRank);
    });
    return suspects;
}

} // namespace apn
