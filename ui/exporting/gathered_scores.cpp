#include "ui/exporting/gathered_scores.h"

#include "core/pipeline/files/file_io.h"

#include <QDir>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct Part
{
    QString path; ///< empty for the model's stored scores
    ScoreSource source;
    bool ofOwnTable = false; ///< the is_ood rows of a table that has both kinds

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
                                        .tau = sources.modelTau()}});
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
                                           other.source.modelName != source.modelName;
                                }) &&
            !source.modelName.empty()) {
            source.set.name += " (" + source.modelName + ')';
        }
        const std::string name = source.set.name;
        const auto earlier = std::span(parts).first(source.set.id);
        for (int number = 2; std::ranges::count(earlier, source.set.name,
                                                [](const Part& other) { return other.source.set.name; }) > 0;
             ++number) {
            source.set.name = std::format("{} {}", name, number);
        }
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
    nameApart(parts);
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
    for (const Part& part : parts) {
        bool placed = !part.isOod();
        for (std::vector<Part>& group : groups) {
            if (part.isOod() && (part.ofOwnTable ? part.path == group.front().path
                                                 : mayBeOneClassifier(part, group.front()))) {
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

std::optional<double> tauOf(const std::vector<Part>& group, const ExportSpec& spec, ExportSources& sources)
{
    if (spec.tau) {
        return spec.tau;
    }
    const auto inside = std::ranges::find(group, false, &Part::isOod);
    const ScoreSource& first = (inside == group.end() ? group.front() : *inside).source;
    // A model that was named may have been given another τ since the run was scored.
    return (!spec.model.isEmpty() || spec.rescore) && first.modelHash == sources.modelHash()
               ? sources.modelTau()
               : first.tau;
}

} // namespace

GatheredScores gatherScores(const ExportSpec& spec, ExportSources& sources, const Job& job)
{
    const std::vector<Part> parts = readParts(spec, sources, job);
    if (parts.empty()) {
        throw Error({}, "there are no scores to show",
                    "Open or name a run, a table of predictions or a dataset.");
    }
    const bool apart = spec.series == SeriesChoice::Inputs && spec.kind != ExportKind::Gallery &&
                       !std::ranges::all_of(parts, &Part::isOod);
    const auto& hasTag = sources.setup().hasTag;
    GatheredScores gathered;
    for (const std::vector<Part>& group : apart ? byInput(parts) : pooled(parts)) {
        job.throwIfStopped();
        ScoredInput input{.tau = tauOf(group, spec, sources)};
        if (!input.tau && (spec.acceptedOnly || spec.filter.verdict != VerdictChoice::Any)) {
            throw fileError(group.front().path, u"these scores have no τ to accept or reject them by"_s,
                            u"Set one, or give --tau."_s);
        }
        std::vector<ScoreSet> sets;
        for (const Part& part : group) {
            input.sources.push_back(part.source);
            sets.push_back(part.source.set);
        }
        const auto catalogue = std::make_shared<const Catalogue>(makeCatalogue(sets));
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
