#include "core/reporting/caveats.h"

#include "core/datasets/name_matching.h"
#include "core/sets/table_scores.h"
#include "core/stats/separation.h"

#include <algorithm>
#include <format>

namespace apn {
namespace {

std::string images(std::size_t count)
{
    return std::format("{} {}", count, count == 1 ? "image" : "images");
}

/// Such as "90 that trained the model, 25 that calibrated it".
std::string reasonsOf(const UseCounts& counts)
{
    std::vector<std::string> reasons;
    for (const auto& [count, reason] :
         {std::pair{counts.trained, "that trained the model"},
          {counts.calibrated, "that calibrated the model"},
          {counts.copies, "with the same bytes as a training image"},
          {counts.trainingSplit + counts.unusedSplit, "outside the test split"}}) {
        if (count > 0) {
            reasons.push_back(std::format("{} {}", count, reason));
        }
    }
    return listed(reasons);
}

void addLeftOut(std::vector<Caveat>& caveats, const UseCounts& counts, const std::string& ofSet)
{
    if (const std::size_t count = counts.all(); count > 0) {
        caveats.push_back({.text = std::format("Left out: {}{} ({}). --split train or all brings them back.",
                                               images(count), ofSet, reasonsOf(counts)),
                           .brief = std::format("{} training or calibration {}{} left out", count,
                                                count == 1 ? "image" : "images", ofSet)});
    }
}

/// Those on which images count, and on whether they flatter the figures.
void addSelection(std::vector<Caveat>& caveats, const ScoredInput& input)
{
    const Analysis& analysis = *input.analysis;
    addLeftOut(caveats, analysis.leftOut, {});
    for (const OodDistribution& set : analysis.ood) {
        addLeftOut(caveats, set.leftOut, " of " + set.name);
    }
    if (UseCounts included = analysis.included; included.flattering() > 0) {
        included.unusedSplit = 0;
        caveats.push_back(
            {.text = std::format("These results are too optimistic, because they include {} ({}). --split "
                                 "test leaves them out.",
                                 images(included.flattering()), reasonsOf(included)),
             .brief = std::format("includes {} training or calibration images", included.flattering()),
             .scope = Caveat::Scope::Rates});
    }
    if (input.tauFittedOn > 0) {
        caveats.push_back({.text = std::format(
                               "τ was fitted on {} of these {}, so the error rates at τ are too optimistic.",
                               input.tauFittedOn, images(analysis.inDistribution.size())),
                           .brief = std::format("τ fitted on {} of these images", input.tauFittedOn),
                           .scope = Caveat::Scope::RatesAtTau});
    }
    if (const Filter& filter = analysis.filter; filter.outcome != OutcomeChoice::Any ||
                                                filter.verdict != VerdictChoice::Any ||
                                                filter.confidence != ValueRange()) {
        const char* by = filter.outcome != OutcomeChoice::Any ? "outcome" : "confidence";
        caveats.push_back(
            {.text = std::format(
                 "The images were picked by their {}, so these results do not apply to other images.", by),
             .brief = std::format("picked by {}", by),
             .scope = Caveat::Scope::Rates});
    }
}

void addCrops(std::vector<Caveat>& caveats, std::span<const ScoreSource> sources)
{
    const auto isCentred = [](const ScoreSource& source) {
        return !source.modelHash.empty() && !source.followsSubject;
    };
    if (const auto centred = std::ranges::find_if(sources, isCentred);
        centred != sources.end() && std::ranges::any_of(sources, &ScoreSource::followsSubject)) {
        caveats.push_back(
            {.text = std::format("{} has centre crops, and other sets' crops follow the subject, "
                                 "so their confidences are not comparable.",
                                 centred->set.name),
             .brief = "the sets have different crops"});
    }
}

/// Those on what stands for the confidence.
void addScale(std::vector<Caveat>& caveats, const Analysis& analysis)
{
    const RankedImages& ranking = *analysis.ranking;
    if (const ScoreDefinition& score = infoOf(ranking.score); ranking.score != Score::Confidence) {
        caveats.push_back({.text = std::format("The confidence here is not p(x), but “{}”{}{}.", score.name,
                                               score.scale.empty() ? "" : ", as ", score.scale)});
    } else if (ranking.isScaled(ranking.score)) {
        caveats.push_back({.text = std::format("The confidence here is a raw score, as {}.", rawScoreScale),
                           .brief = "raw scores, scaled"});
        if (analysis.inDistribution.size() > 0 && analysis.pooledOod.size() > 0 &&
            separation(analysis.inDistribution, analysis.pooledOod).auroc < 0.5) {
            caveats.push_back(
                {.text = "The OOD images seem surer than the others. Check which way the score runs: "
                         "--values scores takes higher for surer, and --values ood-scores lower.",
                 .brief = "the score may run the other way"});
        }
    }
    if (ranking.isScaled(ranking.score) && analysis.all.size() > 0) {
        caveats.push_back({.text = "That is no probability, so it has no ECE or other calibration error.",
                           .scope = Caveat::Scope::Accuracy});
    }
}

} // namespace

std::vector<Caveat> caveatsOn(const ScoreSource& source)
{
    const std::string& name = source.set.name;
    std::vector<Caveat> caveats;
    if (source.isUnfinished()) {
        caveats.push_back({.text = source.unfinishedNotice(), .brief = std::format("{} unfinished", name)});
    }
    if (!source.shard.empty()) {
        caveats.push_back(
            {.text = std::format("{} is only shard {} of its dataset. apnscope merge joins the shards.", name,
                                 source.shard),
             .brief = std::format("only shard {} of {}", source.shard, name)});
    }
    if (source.outdated) {
        caveats.push_back(
            {.text = std::format(
                 "{} was scored by a version of APN Scope that gives other scores. Score it again.", name),
             .brief = std::format("{} outdated", name)});
    }
    if (hasEstimates(source.precisions)) {
        caveats.push_back(
            {.text = std::format(
                 "{} was scored with --precision fast, so its scores differ a little from "
                 "float32's. Only images near the model's own τ or between two classes were computed again.",
                 name),
             .brief = "scored with fewer bits"});
    }
    if (source.edits.changeFigures()) {
        caveats.push_back(
            {.text = std::format(
                 "The labels of {} were edited: {}. Edits that follow a model's own suggestions flatter it.",
                 name, source.edits.text()),
             .brief = "edited labels: " + source.edits.text()});
    }
    if (!source.classChoice.empty() && !source.set.ood) {
        caveats.push_back(
            {.text = std::format("The classes of {} were chosen with {}, in place of the model's own choice.",
                                 name, source.classChoice),
             .brief = "with " + source.classChoice,
             .scope = Caveat::Scope::Accuracy});
    }
    if (source.storedIgnoresChoice && !source.set.ood) {
        caveats.push_back({.text = "The stored scores keep the model's own γ and all its classes.",
                           .brief = "at the model's own γ and classes",
                           .scope = Caveat::Scope::Accuracy});
    }
    if (source.unreachable > 0) {
        caveats.push_back(
            {.text =
                 std::format("{} of {} could not be reached, and count with the scores that they had before.",
                             images(source.unreachable), name)});
    }
    if (!source.runPath.isEmpty() && !source.set.ood && !source.set.knowsTraining) {
        caveats.push_back(
            {.text = std::format("The model cannot tell which images trained it, so any images of {} "
                                 "that did train it still count, unless they are in a training split.",
                                 name),
             .brief = "the model cannot tell its training images"});
    }
    for (const std::string& note : source.readingNotes) {
        // A table that was exported from edited labels has the note above.
        caveats.push_back({.text = std::format("{}: {}", name, note),
                           .brief = note.find(" were edited: ") != std::string::npos ? "edited labels" : ""});
    }
    return caveats;
}

std::vector<Caveat> caveatsOn(const ScoredInput& input)
{
    const Analysis& analysis = *input.analysis;
    std::vector<Caveat> caveats;
    for (const ScoreSource& source : input.sources) {
        std::ranges::move(caveatsOn(source), std::back_inserter(caveats));
    }
    addSelection(caveats, input);
    addCrops(caveats, input.sources);
    addScale(caveats, analysis);
    if (analysis.inStored) {
        caveats.push_back(
            {.text = "These are the model's stored scores, which come from its calibration images."});
    }
    if (analysis.unreadable > 0) {
        caveats.push_back(
            {.text = std::format("Unreadable images, which are left out: {}.", analysis.unreadable)});
    }
    if (const std::size_t unjudged = analysis.inDistribution.size() - analysis.all.size(); unjudged > 0) {
        caveats.push_back(
            {.text = std::format("{} of the images have no label that the classifier knows, so accuracy and "
                                 "calibration leave them out.",
                                 unjudged),
             .brief = analysis.all.size() > 0 ? std::format("{} without a known label", unjudged) : "",
             .scope = Caveat::Scope::Accuracy});
    }

    return caveats;
}

std::vector<Caveat> caveatsOn(const std::vector<ScoredInput>& inputs)
{
    std::vector<Caveat> caveats;
    for (const ScoredInput& input : inputs) {
        const std::string start = inputs.size() > 1 ? input.analysis->inName + ": " : "";
        for (const auto& [text, brief, scope] : caveatsOn(input)) {
            caveats.push_back(
                {.text = start + text, .brief = brief.empty() ? brief : start + brief, .scope = scope});
        }
    }
    return caveats;
}

Error noImagesError(const ScoredInput& input)
{
    std::vector<Caveat> caveats;
    addLeftOut(caveats, input.analysis->leftOut, {});
    return {input.sources.front().path.toStdString(),
            caveats.empty() ? "no scored in-distribution image passes the filter"
                            : "no image is left to measure the model on",
            caveats.empty() ? "" : caveats.front().text};
}

std::vector<std::string> textsOf(std::span<const Caveat> caveats)
{
    std::vector<std::string> texts;
    std::ranges::transform(caveats, std::back_inserter(texts), &Caveat::text);
    return texts;
}

std::string textOf(std::span<const Caveat> caveats)
{
    std::string text;
    for (const Caveat& caveat : caveats) {
        text += (text.empty() ? "" : " ") + caveat.text;
    }
    return text;
}

std::string briefOf(std::span<const Caveat> caveats)
{
    std::string line;
    for (const Caveat& caveat : caveats) {
        if (line.find(caveat.brief) == std::string::npos) {
            line += (line.empty() ? "" : "; ") + caveat.brief;
        }
    }
    return line;
}

void addCaveats(Table& table, std::span<const Caveat> caveats)
{
    if (caveats.empty() || table.rows.empty()) {
        return;
    }
    const std::string text = textOf(caveats);
    table.note += (table.note.empty() ? "" : " ") + text;
    table.columns.push_back({.key = "notes"});
    for (std::vector<TableCell>& row : table.rows) {
        row.push_back(&row == &table.rows.front() ? textCell(text) : TableCell());
    }
}

} // namespace apn
