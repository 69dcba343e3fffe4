#include "ui/exporting/finding_exports.h"

#include "core/files/file_io.h"
#include "core/images/decode.h"
#include "ui/drawing/colours.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// By its path, or by its name in a run. Null if it is in none.
const RankedRow* rowOfImage(const QString& image, const ScoredInput& input)
{
    const QFileInfo file(image);
    const std::string fileName = file.fileName().toStdString();
    const std::vector<RankedRow>& rows = input.analysis->ranking->rows;
    const auto found = std::ranges::find_if(rows, [&](const RankedRow& entry) {
        return entry.image->name.ends_with(fileName) &&
               (file.exists() ? QFileInfo(input.sources[entry.set].pathOf(*entry.image)) == file
                              : entry.image->name == image.toStdString());
    });
    return found == rows.end() || image.isEmpty() ? nullptr : &*found;
}

/// From the image's run if it is in one.
Query queryOfSpec(const ExportSpec& spec, const ScoredInput& input, ExportSources& sources, const Job& job)
{
    const RankedRow* entry = rowOfImage(spec.like, input);
    if (const std::optional<Query> stored =
            entry != nullptr && !spec.region ? queryOf(input, *entry) : std::nullopt) {
        return *stored;
    }
    if (spec.like.isEmpty()) {
        throw Error({}, "a pasted image has no file to search by", "Save it and open the file.");
    }
    return queryFor(readImage(entry != nullptr ? input.sources[entry->set].pathOf(*entry->image) : spec.like),
                    spec.region, input, sources, job);
}

Confusion requireConfusion(const ScoredInput& input)
{
    Confusion confusion = confusionOf(input.analysis);
    if (confusion.cells.empty()) {
        throw input.analysis->inDistribution.size() == 0
            ? noImagesError(input)
            : Error({}, "this needs images with a true and a predicted class, and there are none");
    }
    return confusion;
}

} // namespace

Query queryFor(const RgbImage& photo, const std::optional<PhotoRegion>& region, const ScoredInput& input,
               ExportSources& sources, const Job& job)
{
    const auto run = std::ranges::find_if(
        input.sources, [](const ScoreSource& source) { return !source.runPath.isEmpty(); });
    if (run == input.sources.end() || run->modelHash != sources.modelHash()) {
        throw fileError(input.sources.front().path,
                        u"a new image or a region can be compared only by the model that scored this"_s,
                        u"Open that model, or name it with --model."_s);
    }
    return queryOf(photo, region, *sources.model(), sources.network(job),
                   {.choice = run->followsSubject ? CropChoice::Auto : CropChoice::Centre});
}

LazyTable findIn(const ScoredInput& input, const ExportSpec& spec, ExportSources& sources, const Job& job,
                 ExportContent* figure)
{
    FindingCache& cache = *sources.setup().found;
    const Wanted wanted = countedIn(*input.analysis);
    switch (spec.kind) {
    case ExportKind::Similar: {
        const Embedded embedded = cache.requireEmbedded(input, job);
        const Query query = queryOfSpec(spec, input, sources, job);
        return tableOf(input,
                       lookAlikes(embedded, query, spec.top > 0 ? spec.top : usualRows(spec.kind), wanted),
                       query, embedded.rows->size());
    }
    case ExportKind::Duplicates:
        return tableOf(input, findCopies(input, wanted, job));
    case ExportKind::Suspects:
        return tableOf(input, findSuspects(input, wanted, cache, job));
    case ExportKind::WeakSpots:
        return tableOf(findFailures(input, job));
    case ExportKind::Map: {
        const Embedded embedded = cache.requireEmbedded(input, job);
        if (input.analysis->counted.empty()) {
            throw noImagesError(input);
        }
        const auto places = cache.places(embedded, job);
        if (figure != nullptr) {
            figure->map = std::make_shared<const MapScene>(mapScene(
                input.analysis->ranking, *embedded.rows, *places, wanted, spec.mapColour, paperPalette()));
        }
        return tableOf(input, embedded, places, wanted);
    }
    default: {
        Confusion confusion = requireConfusion(input);
        if (figure != nullptr) {
            figure->confusion = std::make_shared<const Confusion>(confusion);
        }
        return tableOf(input, std::move(confusion));
    }
    }
}

void addFindings(const ExportSpec& spec, ExportSources& sources, ExportContent& content, const Job& job)
{
    const auto input = std::make_shared<const ScoredInput>(content.inputs.front());
    content.caveats = caveatsOnFinding(spec.kind, *input);
    const LazyTable found = findIn(*input, spec, sources, job, isTable(spec.kind) ? nullptr : &content);
    if (isTable(spec.kind)) {
        content.table = found.first(spec.top > 0 ? spec.top : usualRows(spec.kind));
        if (found.size == 0) {
            throw Error({}, "nothing was found, so there is no table", found.note);
        }
        return;
    }
    content.figureData = [input, found] { return found.first(found.size); };
}

std::vector<Caveat> caveatsOnFinding(ExportKind kind, const ScoredInput& input)
{
    std::vector<Caveat> caveats = caveatsOn(input);
    if (takesAllSplits(kind)) {
        std::erase_if(caveats, [](const Caveat& caveat) { return caveat.scope != Caveat::Scope::All; });
    }
    std::erase_if(caveats, [](const Caveat& caveat) { return caveat.scope == Caveat::Scope::RatesAtTau; });
    return caveats;
}

} // namespace apn
