#include "ui/exporting/gathered_scores.h"

#include "core/files/file_io.h"
#include "ui/exporting/export_options.h"

#include <QDir>

#include <algorithm>
#include <format>
#include <functional>
#include <ranges>
#include <unordered_map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Sources = std::vector<ScoreSource>;

bool isOodSet(const ScoreSource& source)
{
    return source.set.ood;
}

Sources readSources(const ExportSpec& spec, ExportSources& from, const Job& job)
{
    const QStringList paths = spec.inputs + spec.ood;
    const std::vector<ColumnMapping> mappings =
        mappingsFrom(spec.mappings, spec.inputs.size(), spec.ood.size());
    const auto hasOwnLabels = [](const QString& path) { return isRunPath(path) || QFileInfo(path).isDir(); };
    if (spec.mappings != MappingOptions() && std::ranges::all_of(paths, hasOwnLabels)) {
        throw Error({}, "--labels, --class-names, --map and --values are for tables of predictions",
                    "A run or a dataset has its own labels.");
    }
    Sources sources;
    for (qsizetype index = 0; const QString& path : paths) {
        Sources found =
            from.scores(path, spec.filter.split, spec.rescore, job, mappings[index], spec.crop.choice);
        const bool ood = index++ >= spec.inputs.size();
        if (ood && found.size() > 1) {
            throw fileError(path, u"its is_ood column marks some rows as in distribution"_s,
                            u"Give it as an input, not with --ood."_s);
        }
        for (ScoreSource& source : found) {
            source.set.ood = source.set.ood || ood;
            source.imageFolder = spec.imageFolder.isEmpty() ? source.imageFolder : spec.imageFolder;
            if (source.labelFault && !source.set.ood) {
                throw source.labelFault->inFile(path.toStdString());
            }
            sources.push_back(std::move(source));
        }
    }
    return sources;
}

/// Marks each image of `set` that the other model has seen, as if its own had.
ScoreSet withMarksOf(ScoreSet set, const ScoreSet& other)
{
    std::unordered_map<std::string_view, Exposure> marks;
    for (const ScoreChunk& chunk : other.chunks) {
        for (const ScoredImage& image : *chunk) {
            marks.emplace(image.name, image.exposure);
        }
    }
    for (const ScoreChunk& chunk : std::exchange(set.chunks, {})) {
        std::vector<ScoredImage> images = *chunk;
        for (ScoredImage& image : images) {
            image.exposure = std::max(image.exposure, marks[image.name]);
        }
        set.append(std::move(images));
    }
    return set;
}

/// The sources as each of the two models scores them. Both are judged on the images that neither has seen.
Sources readForBoth(ExportSpec spec, ExportSources& from, const Job& job)
{
    if (spec.stored) {
        throw Error({}, "two models' stored scores come from different images",
                    "Compare them on a dataset or a run.");
    }
    ExportSources& other = from.of(spec.against);
    if (other.modelHash() == from.modelHash()) {
        throw fileError(spec.against,
                        u"this model gives the same scores as the one that it would be compared with"_s);
    }
    spec.rescore = true;
    Sources sources = readSources(spec, from, job);
    if (const auto table = std::ranges::find(sources, "", &ScoreSource::modelHash); table != sources.end()) {
        throw fileError(table->path, u"a table of predictions cannot be scored by another model"_s,
                        u"Compare on a dataset or a run."_s);
    }
    if (const auto source = std::ranges::find_if(sources, &ScoreSource::isUnfinished);
        source != sources.end()) {
        throw fileError(source->path, u"its scoring has not finished"_s,
                        u"Compare the models once it has."_s);
    }
    for (std::size_t index = 0; ScoreSource& second : readSources(spec, other, job)) {
        ScoreSet& first = sources[index++].set;
        first = withMarksOf(first, second.set);
        second.set = withMarksOf(second.set, first);
        sources.push_back(std::move(second));
    }
    return sources;
}

/// A table does not say whose scores it has.
bool mayBeOneClassifier(const ScoreSource& first, const ScoreSource& second)
{
    return first.modelHash.empty() || second.modelHash.empty() || first.modelHash == second.modelHash;
}

Error otherModel(const ScoreSource& source)
{
    return fileError(source.path.isEmpty() ? u"--stored"_s : source.path,
                     u"these scores were made by another model than the rest of the scores"_s,
                     u"Two models' confidences cannot share a series or a τ."_s);
}

std::vector<Sources> pooled(const Sources& sources)
{
    for (const ScoreSource& source : sources) {
        if (!std::ranges::all_of(sources, [&](const ScoreSource& other) {
                return &other >= &source || mayBeOneClassifier(source, other);
            })) {
            throw otherModel(source);
        }
    }
    return {sources};
}

std::vector<Sources> byInput(const Sources& sources)
{
    std::vector<Sources> groups;
    for (const ScoreSource& source : sources | std::views::filter(std::not_fn(isOodSet))) {
        groups.push_back({source});
    }
    for (const ScoreSource& source : sources | std::views::filter(isOodSet)) {
        const auto isItsTable = [&](const Sources& group) {
            return source.modelHash.empty() && source.path == group.front().path;
        };
        const bool ofOwnTable = std::ranges::any_of(groups, isItsTable);
        const auto isOwn = [&](const Sources& group) {
            return ofOwnTable ? isItsTable(group) : source.modelHash == group.front().modelHash;
        };
        // Where no input is known to be of its classifier, it goes with those that may be.
        const bool known = std::ranges::any_of(groups, isOwn);
        bool placed = false;
        for (Sources& group : groups) {
            if (known ? isOwn(group) : mayBeOneClassifier(source, group.front())) {
                group.push_back(source);
                placed = true;
            }
        }
        if (!placed) {
            throw otherModel(source);
        }
    }
    return groups;
}

std::vector<Sources> groupsOf(const Sources& sources, const ExportSpec& spec)
{
    if (!spec.against.isEmpty()) {
        const auto second = sources.begin() + (std::ssize(sources) / 2);
        return {{sources.begin(), second}, {second, sources.end()}};
    }
    const bool apart = spec.series == SeriesChoice::Inputs && spec.kind != ExportKind::Gallery &&
                       !isFinding(spec.kind) && !std::ranges::all_of(sources, isOodSet);
    return apart ? byInput(sources) : pooled(sources);
}

void requireUsable(const Sources& sources, const ExportSpec& spec)
{
    if (sources.empty()) {
        throw Error({}, "there are no scores to show",
                    "Open or name a run, a table of predictions or a dataset.");
    }
    if (!spec.filter.set.empty() && std::ranges::none_of(sources, [&](const ScoreSource& source) {
            return source.set.name == spec.filter.set;
        })) {
        throw Error({}, "no set is called " + spec.filter.set,
                    "The first is called " + sources.front().set.name + ".");
    }
    if (spec.kind == ExportKind::Gallery && spec.sorting.key == SortKey::Tags) {
        throw Error({}, "a gallery cannot be sorted by tags", "Pick its images with --tag or --image.");
    }
}

void fitTau(ScoredInput& input, const Analysis& analysis, double falseRejection)
{
    const ScoreDistribution inside = confidencesToFit(analysis);
    input.tau = inside.thresholdFor(falseRejection);
    if (!input.tau) {
        throw Error(input.sources.front().path.toStdString(),
                    std::format("{} images cannot set τ for a false-rejection rate of {}", inside.size(),
                                falseRejection),
                    "The rate must be between 0 and 1, and a rate α needs at least 1/α − 1 images that did "
                    "not train the model: 19 for a rate of 0.05.");
    }
    input.tauOrigin = std::format("fitted on these same {} images for a false-rejection rate of {}",
                                  inside.size(), falseRejection);
    input.tauFittedOn = inside.size();
}

/// Gives the input, which has its sources, its τ and its analysis. Returns the listing of a gallery.
Listing analyseInput(ScoredInput& input, const ExportSpec& spec, ExportSources& from)
{
    const Sources& sources = input.sources;
    const auto ranking = std::make_shared<const RankedImages>(rankingOf(sources, spec.score));
    requireScore(*ranking, spec.score);
    if (spec.recalibrated && spec.kind == ExportKind::Reliability && !ranking->has(Score::Chance)) {
        throw fileError(sources.front().path, u"these scores have no p_correct"_s,
                        u"Run apnscope calibrate to fit the model's chance of being right."_s);
    }
    if (spec.kind == ExportKind::Reliability &&
        ranking->isScaled(spec.recalibrated ? Score::Confidence : ranking->score)) {
        throw fileError(sources.front().path,
                        u"a raw score is no probability, so it has no reliability diagram"_s,
                        u"A risk-coverage curve shows how well it finds the errors."_s);
    }
    FilterContext context{
        .hasTag = [&](const ScoreSet& set, const ScoredImage& image, const std::string& tag) {
            return from.setup().hasTag &&
                   from.setup().hasTag(sources[&set - ranking->sets.data()].path, image, tag);
        }};

    const auto inside = std::ranges::find_if_not(sources, isOodSet);
    const ResolvedTau tau = resolveTau(spec.tau, inside == sources.end() ? &sources.front() : &*inside,
                                       {.model = from.model().get(),
                                        .hash = from.modelHash(),
                                        .chosen = !spec.model.isEmpty() || spec.rescore},
                                       ranking->score);
    input.tau = tau.value;
    input.tauOrigin = tau.origin;
    if (spec.falseRejection) {
        fitTau(input, analyse(ranking, withoutPicks(spec.filter), context), *spec.falseRejection);
    }
    if (!input.tau && (spec.acceptedOnly || spec.filter.verdict != VerdictChoice::Any)) {
        throw fileError(sources.front().path, u"these scores have no τ to accept or reject them by"_s,
                        u"Set τ in the window, or give --tau."_s);
    }

    context.tau = input.tau;
    const Matcher matcher(*ranking, spec.filter, context);
    input.analysis = std::make_shared<const Analysis>(analyse(ranking, spec.filter, matcher));
    if (spec.tau && !spec.falseRejection) {
        input.tauFittedOn =
            spec.tauFit ? countFitted(*ranking, matcher, *spec.tauFit, context) : spec.tauFittedOn;
    }
    input.tauFittedOn = std::min(input.tauFittedOn, input.analysis->inDistribution.size());
    return spec.kind == ExportKind::Gallery ? makeListing(ranking, matcher, spec.sorting) : Listing();
}

} // namespace

GatheredScores gatherScores(const ExportSpec& given, ExportSources& from, const Job& job)
{
    ExportSpec spec = withMeaningfulFilter(given);
    const bool comparing = !spec.against.isEmpty();
    Sources read = comparing ? readForBoth(spec, from, job) : readSources(spec, from, job);
    std::vector<std::string> ownNames;
    for (ScoreSource& source : read) {
        source.set.id = static_cast<std::uint32_t>(ownNames.size());
        ownNames.push_back(source.set.name);
    }
    Sources sources =
        assembleSets(std::move(read), {.model = from.model().get(), .hash = from.modelHash()}, spec.stored);
    requireUsable(sources, spec);
    std::size_t edited = 0;
    for (ScoreSource& source : sources) {
        chooseClasses(source, spec.classes, job);
        edited += applyEdits(source, *from.setup().edits);
    }
    from.setup().edits->reportApplied(edited, job);

    GatheredScores gathered;
    for (Sources& group : groupsOf(sources, spec)) {
        job.throwIfStopped();
        const bool ofSecondModel = comparing && !gathered.inputs.empty();
        spec.tau = ofSecondModel ? std::nullopt : spec.tau;
        spec.rescore = spec.rescore || comparing;
        ScoredInput& input = gathered.inputs.emplace_back(ScoredInput{.sources = std::move(group)});
        for (const ScoreSource& source : input.sources) {
            input.ownNames.push_back(source.set.stored ? source.set.name : ownNames[source.set.id]);
        }
        gathered.listing = analyseInput(input, spec, ofSecondModel ? from.of(spec.against) : from);
    }
    return gathered;
}

} // namespace apn
