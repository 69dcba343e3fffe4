#include "ui/exporting/gathered_scores.h"

#include "core/domain/unused_name.h"
#include "core/pipeline/files/file_io.h"

#include <QDir>

#include <algorithm>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct Part
{
    QString path; ///< empty for the model's stored scores
    ScoreSource source;
    bool ofOwnTable = false; ///< the is_ood rows of a table that has both kinds

    std::string ownName = source.set.name;
    std::optional<double> tau;

    bool isOod() const { return source.set.ood; }
};

void addStored(std::vector<Part>& parts, ExportSources& sources)
{
    const std::optional<Calibration>& calibration = sources.model()->calibration;
    const std::array given{std::ranges::count(parts, false, &Part::isOod),
                           std::ranges::count(parts, true, &Part::isOod)};
    for (const ScoreSet& set : calibration ? storedSets(*calibration, 0) : std::vector<ScoreSet>()) {
        if (given.at(set.ood ? 1 : 0) == 0 && set.size() > 0) {
            parts.push_back({.source = {.set = set,
                                        .modelHash = sources.modelHash(),
                                        .modelName = sources.model()->name,
                                        .tau = sources.model()->tau(),
                                        .recalibration = sources.model()->recalibration}});
        }
    }
}

/// Legends and filters go by name. Sets of one name get their model's too, or else a number.
void nameApart(std::vector<Part>& parts)
{
    const std::vector<Part> before = parts;
    std::uint32_t id = 0;
    for (Part& part : parts) {
        ScoreSource& source = part.source;
        source.set.id = id++;
        if (std::ranges::any_of(before,
                                [&](const Part& other) {
                                    return other.source.set.name == source.set.name &&
                                           other.source.modelHash != source.modelHash;
                                }) &&
            !source.modelName.empty()) {
            source.set.name += " by " + source.modelName;
        }
        source.set.name = unusedName(source.set.name, [&](const std::string& name) {
            return std::ranges::any_of(std::span(parts).first(source.set.id),
                                       [&](const Part& other) { return other.source.set.name == name; });
        });
    }
}

std::vector<Part> readParts(const ExportSpec& spec, ExportSources& sources, const Job& job)
{
    std::vector<Part> parts;
    for (qsizetype index = 0; const QString& path : spec.inputs + spec.ood) {
        const bool ood = index++ >= spec.inputs.size();
        std::vector<ScoreSource> found = sources.scores(path, spec.filter.split, spec.rescore, job);
        if (ood && found.size() > 1) {
            throw fileError(path, u"its is_ood column marks some rows as in distribution"_s,
                            u"Give it as an input, not with --ood."_s);
        }
        for (ScoreSource& source : found) {
            source.set.ood = source.set.ood || ood;
            source.imageFolder = spec.imageFolder.isEmpty() ? source.imageFolder : spec.imageFolder;
            const bool ofOwnTable = found.size() > 1 && source.set.ood;
            parts.push_back({.path = QDir::cleanPath(QFileInfo(path).absoluteFilePath()),
                             .source = std::move(source),
                             .ofOwnTable = ofOwnTable});
        }
    }
    if (spec.stored) {
        addStored(parts, sources);
    }
    for (Part& part : parts) {
        // A model that was named may have been given another τ since the run was scored.
        const bool ofModel = (!spec.model.isEmpty() || spec.rescore || spec.score != Score::Confidence) &&
                             part.source.modelHash == sources.modelHash();
        part.tau = spec.tau;
        if (!part.tau && (ofModel || spec.score == Score::Confidence)) {
            part.tau = ofModel ? sources.model()->tau(spec.score) : part.source.tau;
        }
    }
    return parts;
}

/// The parts as each of the two models scores them.
std::vector<Part> readForBoth(ExportSpec spec, ExportSources& sources, const Job& job)
{
    if (spec.stored) {
        throw Error({}, "two models' stored scores are of different images",
                    "Compare them on a dataset or a run.");
    }
    ExportSources& other = sources.of(spec.against);
    if (other.modelHash() == sources.modelHash()) {
        throw fileError(spec.against,
                        u"this model gives the same scores as the one that it would be compared with"_s);
    }
    spec.rescore = true;
    std::vector<Part> parts = readParts(spec, sources, job);
    if (const auto table =
            std::ranges::find_if(parts, [](const Part& part) { return part.source.modelHash.empty(); });
        table != parts.end()) {
        throw fileError(table->path, u"a table of predictions cannot be scored by another model"_s,
                        u"Compare on a dataset or a run."_s);
    }
    if (const auto part = std::ranges::find_if(parts, &ScoreSource::isUnfinished, &Part::source);
        part != parts.end()) {
        throw fileError(part->path, u"its scoring has not finished"_s, u"Compare the models once it has."_s);
    }
    spec.tau.reset();
    std::ranges::move(readParts(spec, other, job), std::back_inserter(parts));
    return parts;
}

/// A table does not say whose scores it has.
bool mayBeOneClassifier(const Part& first, const Part& second)
{
    return first.source.modelHash.empty() || second.source.modelHash.empty() ||
           first.source.modelHash == second.source.modelHash;
}

Error otherModel(const Part& part)
{
    return fileError(part.path.isEmpty() ? u"--stored"_s : part.path,
                     u"these scores are of another model than those that they would go with"_s,
                     u"Two models' confidences cannot share a series or a τ."_s);
}

std::vector<std::vector<Part>> pooled(const std::vector<Part>& parts)
{
    for (const Part& part : parts) {
        if (!std::ranges::all_of(parts, [&](const Part& other) {
                return &other >= &part || mayBeOneClassifier(part, other);
            })) {
            throw otherModel(part);
        }
    }
    return {parts};
}

std::vector<std::vector<Part>> byInput(const std::vector<Part>& parts)
{
    std::vector<std::vector<Part>> groups;
    for (const Part& part : parts) {
        if (!part.isOod()) {
            groups.push_back({part});
        }
    }
    for (const Part& part : parts | std::views::filter(&Part::isOod)) {
        const auto isOwn = [&](const std::vector<Part>& group) {
            return part.ofOwnTable ? part.path == group.front().path
                                   : part.source.modelHash == group.front().source.modelHash;
        };
        // Where no input is known to be of its classifier, it goes with those that may be.
        const bool known = std::ranges::any_of(groups, isOwn);
        bool placed = false;
        for (std::vector<Part>& group : groups) {
            if (known ? isOwn(group) : mayBeOneClassifier(part, group.front())) {
                group.push_back(part);
                placed = true;
            }
        }
        if (!placed) {
            throw otherModel(part);
        }
    }
    return groups;
}

std::vector<std::vector<Part>> groupsOf(const std::vector<Part>& parts, const ExportSpec& spec)
{
    if (!spec.against.isEmpty()) {
        const auto second = std::ranges::partition_point(
            parts, [&](const Part& part) { return part.source.modelHash == parts.front().source.modelHash; });
        return {{parts.begin(), second}, {second, parts.end()}};
    }
    const bool apart = spec.series == SeriesChoice::Inputs && spec.kind != ExportKind::Gallery &&
                       !std::ranges::all_of(parts, &Part::isOod);
    return apart ? byInput(parts) : pooled(parts);
}

} // namespace

GatheredScores gatherScores(const ExportSpec& spec, ExportSources& sources, const Job& job)
{
    const bool comparing = !spec.against.isEmpty();
    std::vector<Part> parts = comparing ? readForBoth(spec, sources, job) : readParts(spec, sources, job);
    nameApart(parts);
    if (parts.empty()) {
        throw Error({}, "there are no scores to show",
                    "Open or name a run, a table of predictions or a dataset.");
    }

    if (!spec.filter.set.empty() && std::ranges::none_of(parts, [&](const Part& part) {
            return part.source.set.name == spec.filter.set;
        })) {
        throw Error({}, "no set is called " + spec.filter.set,
                    "The first is called " + parts.front().source.set.name + ".");
    }
    if (spec.kind == ExportKind::Gallery && spec.sorting.key == SortKey::Tags) {
        throw Error({}, "a gallery cannot be sorted by tags", "Pick its images with --tag or --image.");
    }
    const auto& hasTag = sources.setup().hasTag;
    GatheredScores gathered;
    for (const std::vector<Part>& group : groupsOf(parts, spec)) {
        job.throwIfStopped();
        const auto inside = std::ranges::find(group, false, &Part::isOod);
        ScoredInput input{.tau = (inside == group.end() ? group.front() : *inside).tau};
        if (!input.tau && (spec.acceptedOnly || spec.filter.verdict != VerdictChoice::Any)) {
            throw fileError(group.front().path, u"these scores have no τ to accept or reject them by"_s,
                            u"Set one, or give --tau."_s);
        }
        std::vector<ScoreSet> sets;
        for (const Part& part : group) {
            input.sources.push_back(part.source);
            input.ownNames.push_back(part.ownName);
            sets.push_back(part.source.set);
        }
        const auto catalogue = std::make_shared<const Catalogue>(makeCatalogue(sets, spec.score));
        requireScore(*catalogue, spec.score);
        if (spec.recalibrated && spec.kind == ExportKind::Reliability && !catalogue->has(Score::Chance)) {
            throw fileError(group.front().path, u"these scores have no p_correct"_s,
                            u"apnscope calibrate gives a model one."_s);
        }
        const FilterContext context{
            .tau = input.tau,
            .hasTag = [&](const ScoreSet& set, const ScoredImage& image, const std::string& tag) {
                return hasTag && hasTag(parts[set.id].path, image, tag);
            }};
        const Matcher matcher(*catalogue, spec.filter, context);
        input.analysis = std::make_shared<const Analysis>(analyse(catalogue, spec.filter, matcher));
        if (spec.kind == ExportKind::Gallery) {
            gathered.listing = makeListing(catalogue, matcher, spec.sorting);
        }
        gathered.inputs.push_back(std::move(input));
    }
    return gathered;
}

} // namespace apn
