#include "ui/exporting/export_content.h"

#include "core/base/names.h"
#include "core/files/file_io.h"
#include "core/files/image_files.h"
#include "core/images/decode.h"
#include "core/reporting/comparison.h"
#include "core/reporting/metric_tables.h"
#include "core/reporting/score_tables.h"
#include "ui/exporting/finding_exports.h"
#include "ui/exporting/gathered_scores.h"
#include "ui/exporting/panel_exports.h"
#include "ui/exporting/plot_exports.h"

#include <QDir>

#include <cmath>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// The more photographs, the smaller each is drawn, so together they keep about 50 megapixels at most.
int keptSide(qsizetype count)
{
    constexpr int largest = 4000;
    return std::min(largest, qRound(2 * largest / std::sqrt(count)));
}

void requireAtMost(std::size_t count, const char* what)
{
    if (count > mostExportedPanels) {
        throw fileError({},
                        u"%1 %2 are more than the limit of %3"_s.arg(count).arg(what).arg(mostExportedPanels),
                        u"Choose fewer."_s);
    }
}

std::size_t attributeCalled(const QString& name, const Model& model)
{
    const std::vector<std::string>& names = model.attributeNames;
    auto found = std::ranges::find(names, name.toStdString());
    if (found == names.end()) {
        found = std::ranges::find_if(names, [&](const std::string& own) {
            return name.simplified().compare(QString::fromStdString(readableAttribute(own)),
                                             Qt::CaseInsensitive) == 0;
        });
    }
    if (found == names.end()) {
        throw fileError({}, u"the model has no attribute called \"%1\""_s.arg(name));
    }
    return found - names.begin();
}

void explainInputs(const ExportSpec& spec, ExportSources& sources, ExportContent& content, const Job& job)
{
    QStringList paths;
    for (const QString& input : spec.inputs) {
        paths += QFileInfo(input).isDir() ? imagesUnder(input, job) : QStringList{input};
    }
    if (paths.isEmpty()) {
        throw Error({}, "there is no image to explain");
    }
    content.model = sources.model();
    content.tau = spec.tau ? spec.tau : content.model->tau(spec.score);
    const std::size_t usual = isTable(spec.kind) ? 10 : topAttributeCount;
    const std::size_t top = std::min(spec.top > 0 ? spec.top : usual, content.model->attributeNames.size());
    requireAtMost(paths.size() * (isTable(spec.kind) ? 1 : 1 + top + spec.attributes.size()), "pictures");
    const ClassChoice choice =
        resolveChoice(spec.classes, content.model->classes.names, content.model->classes.seen);
    for (const QString& path : std::as_const(paths)) {
        job.throwIfStopped();
        ExplainedRow row{.image = sources.explained(path, keptSide(paths.size()), spec.crop, choice, job)};
        if (!row.image->explanation.score(spec.score)) {
            throw Error({}, "the model cannot give the score " + std::string(infoOf(spec.score).key),
                        "Leave out --score, or run apnscope calibrate.");
        }
        std::ranges::copy(row.image->explanation.topAttributes(top), std::back_inserter(row.attributes));
        for (const QString& name : spec.attributes) {
            if (const std::size_t attribute = attributeCalled(name, *content.model);
                std::ranges::count(row.attributes, attribute) == 0) {
                row.attributes.push_back(attribute);
            }
        }
        content.rows.push_back(std::move(row));
    }
}

std::vector<GalleryImage> chooseImages(const ExportSpec& spec, const Listing& listing,
                                       const ScoredInput& input)
{
    const auto imageOf = [&](const RankedRow& entry) {
        return GalleryImage{.entry = &entry, .path = input.sources[entry.set].pathOf(*entry.image)};
    };
    const auto isShowable = [](const RankedRow& entry) {
        return entry.readable && !entry.image->name.empty();
    };
    std::vector<GalleryImage> images;
    for (std::size_t place = 0;
         spec.images.isEmpty() && place < listing.size() && std::ssize(images) < spec.count; ++place) {
        if (isShowable(listing.at(place))) {
            images.push_back(imageOf(listing.at(place)));
        }
    }
    requireAtMost(spec.images.size(), "pictures");
    for (const QString& wanted : spec.images) {
        const std::string text = wanted.toStdString();
        const auto& entries = listing.ranking->rows;
        const auto found = std::ranges::find_if(entries, [&](const RankedRow& entry) {
            const std::string& name = entry.image->name;
            return isShowable(entry) && text.ends_with(name) &&
                   (name == text || QFileInfo(imageOf(entry).path) == QFileInfo(wanted));
        });
        if (found == entries.end()) {
            throw fileError(wanted, u"no scored image has this name or path"_s);
        }
        images.push_back(imageOf(*found));
    }
    return images;
}

Table auditTable(const std::vector<ScoredInput>& inputs, const Job& job)
{
    std::vector<Audit> audits;
    std::string summaries;
    for (const ScoredInput& input : inputs) {
        Audit& audit = audits.emplace_back(auditOf(input, job));
        sortBySupply(audit);
        summaries += ' ' + summaryOf(audit);
    }
    Table table = prototypeTable(audits);
    table.note += summaries;
    return table;
}

Table tableOf(const ExportSpec& spec, const ExportContent& content, const Job& job)
{
    switch (spec.kind) {
    case ExportKind::Attributes:
        return attributeTable(content);
    case ExportKind::Contributions:
        return contributionTable(spec, content);
    case ExportKind::Scores:
        return scoreTable(content.inputs, job);
    case ExportKind::Recalibration:
        return recalibrationTable(content.inputs, spec.binning.count, job);
    case ExportKind::Prototypes:
        return auditTable(content.inputs, job);
    case ExportKind::Metrics:
        return metricsTable(content.inputs, spec.binning.count, job);
    case ExportKind::Accuracy:
        return accuracyTable(content.inputs, job);
    case ExportKind::Calibration:
        return calibrationTable(content.inputs, spec.binning.count, job);
    case ExportKind::Ood:
        return oodTable(content.inputs, job);
    case ExportKind::Comparison:
        return comparisonTable(content.inputs.front(), content.inputs.back(), spec.binning.count, job);
    case ExportKind::Disagreements:
        return disagreementTable(content.inputs.front(), content.inputs.back());
    default:
        return classTable(content.inputs);
    }
}

Error nothingToShow(const ExportSpec& spec, const ExportContent& content)
{
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(content.inputs,
                                   [&](const ScoredInput& input) { return holds(*input.analysis); });
    };
    const bool needsOod = spec.kind == ExportKind::Ood || spec.kind == ExportKind::Roc ||
                          spec.kind == ExportKind::PrecisionRecall;
    if (spec.kind == ExportKind::Disagreements) {
        return {{}, "the two models agree on every image"};
    }
    if (spec.kind == ExportKind::Prototypes) {
        return {{}, "these scores name no attributes", "Give a run or a dataset."};
    }
    if (spec.kind == ExportKind::Gallery && content.inputs.front().analysis->leftOut.flattering() == 0) {
        return {{}, "no image with a file passes the filter"};
    }
    if (!any([](const Analysis& analysis) { return analysis.inDistribution.size() > 0; })) {
        return noImagesError(content.inputs.front());
    }
    if (needsOod) {
        return {
            {}, "this needs OOD images, and there are none", "Open a set of them, or name one with --ood."};
    }
    if (spec.acceptedOnly && any([](const Analysis& analysis) { return analysis.all.size() > 0; })) {
        return {{}, "τ accepts none of the labelled images"};
    }
    return {{}, "this needs images with labels that the classifier knows, and there are none"};
}

void addScores(const ExportSpec& spec, ExportSources& sources, ExportContent& content, const Job& job)
{
    GatheredScores scores = gatherScores(spec, sources, job);
    content.inputs = std::move(scores.inputs);
    content.caveats = caveatsOn(content.inputs);
    for (const ScoredInput& input : content.inputs) {
        if (content.inputs.size() > 1 && input.analysis->inDistribution.size() == 0) {
            content.caveats.push_back(
                {.text = input.analysis->inName + ": no image passes the filter, so it is left out."});
        }
    }
    const std::optional<double> first = content.inputs.front().tau;
    if (std::ranges::all_of(content.inputs, [&](const ScoredInput& input) { return input.tau == first; })) {
        content.tau = first;
    } else if (isPlot(spec.kind) && !spec.allScores && spec.kind != ExportKind::Reliability) {
        content.caveats.push_back({.text = "The inputs have different values of τ, so no τ is drawn."});
    }
    if (spec.kind == ExportKind::Gallery) {
        content.gallery = chooseImages(spec, scores.listing, content.inputs.front());
    }
    for (GalleryImage& image : content.gallery) {
        job.throwIfStopped();
        image.photo = reducedPhoto(readImage(image.path), keptSide(std::ssize(content.gallery)));
    }
}

} // namespace

ExportContent gatherContent(const ExportSpec& spec, ExportSources& sources, const Job& job)
{
    ExportContent content;
    if (explainsImages(spec.kind)) {
        explainInputs(spec, sources.of(spec.model), content, job);
    } else {
        addScores(spec, sources.of(spec.model), content, job);
    }
    if (isFinding(spec.kind)) {
        addFindings(spec, sources.of(spec.model), content, job);
        addCaveats(content.table, content.caveats);
        return content;
    }
    if (isTable(spec.kind)) {
        content.table = tableOf(spec, content, job);
        addCaveats(content.table, content.caveats);
    }
    if (content.rows.empty() && content.gallery.empty() && content.table.rows.empty() &&
        (!isPlot(spec.kind) || seriesNames(spec, content).isEmpty())) {
        throw nothingToShow(spec, content);
    }
    return content;
}

QString footnoteOf(const ExportSpec& spec, const ExportContent& content)
{
    const bool diagram = spec.kind == ExportKind::Reliability;
    std::vector<Caveat> caveats = content.caveats;
    std::erase_if(caveats, [&](const Caveat& caveat) {
        return (caveat.scope == Caveat::Scope::Rates && spec.kind == ExportKind::Gallery) ||
               (caveat.scope == Caveat::Scope::RatesAtTau && diagram && !spec.acceptedOnly) ||
               (caveat.scope == Caveat::Scope::Accuracy && !diagram &&
                spec.kind != ExportKind::RiskCoverage && spec.kind != ExportKind::Confusion);
    });
    return spec.noFootnote ? QString() : QString::fromStdString(briefOf(caveats));
}

bool haveSameContent(ExportSpec first, const ExportSpec& second)
{
    first.columns = second.columns;
    first.overlay = second.overlay;
    first.page = second.page;
    first.plot = second.plot;
    first.noFootnote = second.noFootnote;
    return first == second;
}

} // namespace apn
