#include "ui/exporting/panel_exports.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/datasets/name_matching.h"
#include "core/explain/class_evidence.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/panel_page.h"
#include "ui/drawing/patches.h"
#include "ui/drawing/score_text.h"

#include <QFileInfo>

#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QString classText(const std::string& name)
{
    return QString::fromStdString(readableClass(name));
}

QString noClassCaption()
{
    return u"Like none of the classes"_s;
}

/// A rejected image's class is not to be trusted, so it is not named. `value` is the score on its unit scale.
QStringList verdictCaption(const QString& predicted, double value, std::optional<double> tau, Score score,
                           double confidence)
{
    const QString name = (score == Score::Confidence ? u"p(x)"_s : scoreLabel(score)) + u" = ";
    QStringList lines = tau && isOod(value, *tau)
                            ? QStringList{u"Out of distribution"_s,
                                          name + confidenceText(value, decimalsToTellApart(value, *tau))}
                            : QStringList{predicted, name + confidenceText(value)};
    if (score != Score::Confidence) {
        lines.append(u"p(x) = "_s + confidenceText(confidence));
    }
    return lines;
}

/// It is in logits, so the figure's colour bar is not its own.
Panel classMapPanel(const ExplainedPhoto& image, const OverlayStyle& style)
{
    const Explanation& explanation = image.explanation;
    if (explanation.output.activations.rows == 0) {
        throw Error({}, "this model has no class activation map, which only an imported classifier has",
                    "Leave out --class-map.");
    }
    const Heatmap map = activationMap(explanation, explanation.predictedClass());
    return {
        .photo = image.photo,
        .part = image.crop,
        .heatmap = makeHeatmapLayer(map, style, map.range()),
        .caption = {explanation.output.activationsAreExact ? u"Class activation"_s
                                                           : u"Class activation, approximate"_s,
                    u"own scale %1 to %2"_s.arg(signedText(map.range().low), signedText(map.range().high))}};
}

/// The class that the predicted one is compared with. Throws Error for a model without contributions.
std::size_t rivalIn(const ExportSpec& spec, const Explanation& explanation, const ClassTable& classes)
{
    if (explanation.output.classMaps.values.empty()) {
        throw Error({}, "this model's classes are not sums over its prototypes, so it has no contributions");
    }
    const std::optional<std::size_t> named =
        spec.rival.isEmpty() ? std::nullopt
                             : std::optional(classCalled(spec.rival.toStdString(), classes.names));
    return usualRival(explanation, named).value_or(explanation.predictedClass());
}

/// The sum of all terms, and then the largest ones. Each has its own scale.
std::vector<Panel> contributionPanels(const ExportSpec& spec, const Model& model, const ExplainedRow& row)
{
    const Explanation& explanation = row.image->explanation;
    const std::size_t rival = rivalIn(spec, explanation, model.classes);
    const std::vector<Contribution> terms =
        contributions(explanation, model.classes, explanation.predictedClass(), rival);
    const auto panelOf = [&](std::span<const Contribution> shown, const QString& title) {
        const auto values = shown | std::views::transform(&Contribution::value);
        return Panel{.photo = row.image->photo,
                     .part = row.image->crop,
                     .signedMap = contributionMap(explanation, shown),
                     .caption = {title, signedText(std::accumulate(values.begin(), values.end(), 0.0))}};
    };
    std::vector panels{panelOf(terms, u"All, against "_s + classText(model.classes.names[rival]))};
    for (const Contribution& term : terms | std::views::take(row.attributes.size())) {
        panels.push_back(panelOf(
            {&term, 1}, QString::fromStdString(readableAttribute(model.attributeNames[term.attribute]))));
    }
    return panels;
}

PanelFigure explanationPanels(const ExportSpec& spec, const ExportContent& content)
{
    ValueRange range{.low = 1, .high = 0};
    for (const auto& [image, attributes] : content.rows) {
        for (const std::size_t attribute : attributes) {
            range = range.united(image->explanation.attributes[attribute].map.range());
        }
    }
    range = spec.plot.yRange.value_or(range);
    PanelFigure figure{.columns = spec.columns,
                       .overlay = spec.overlay,
                       .scale = range,
                       .scaleLabel = spec.plot.yLabel.value_or(u"Attribute confidence"_s)};
    for (const auto& [image, attributes] : content.rows) {
        const Explanation& explanation = image->explanation;
        const QString predicted = explanation.likeNoClass
                                      ? noClassCaption()
                                      : classText(content.model->classes.names[explanation.predictedClass()]);
        std::vector<Panel> row{
            {.photo = image->photo,
             .part = image->crop,
             .caption =
                 verdictCaption(predicted, onUnitScale(spec.score, explanation.score(spec.score).value_or(0)),
                                content.tau, spec.score, explanation.confidence())}};
        for (const std::size_t attribute : attributes) {
            row.push_back({.photo = image->photo,
                           .part = image->crop,
                           .heatmap = makeHeatmapLayer(explanation, attribute, spec.overlay, range),
                           .caption = {QString::fromStdString(
                                           readableAttribute(content.model->attributeNames[attribute])),
                                       confidenceText(explanation.attributes[attribute].confidence)}});
            if (const std::optional<HeatmapLayer>& layer = row.back().heatmap; layer && spec.outlines) {
                row.back().caption.back().prepend(u"no. %1, "_s.arg(layer->rank + 1));
                row.front().outlined.push_back(*layer);
            }
            if (const std::vector<PrototypeNote>& notes = content.model->notes;
                spec.patches && attribute < notes.size() && !notes[attribute].patches.empty()) {
                const Photo patch(patchPixels(notes[attribute].patches.front()));
                row.push_back({.photo = patch,
                               .part = QRectF({0, 0}, patch.size()),
                               .caption = {u"looks like this training patch"_s}});
            }
        }
        if (spec.classMap) {
            row.push_back(classMapPanel(*image, spec.overlay));
        }
        figure.groups.push_back(std::move(row));
        if (spec.contributionMaps) {
            figure.groups.push_back(
                contributionPanels(spec, *content.model, {.image = image, .attributes = attributes}));
        }
    }
    return figure;
}

PanelFigure galleryPanels(const ExportSpec& spec, const ExportContent& content)
{
    const std::vector<std::string>& classes = content.inputs.front().analysis->ranking->classes;
    PanelFigure figure{.groups = {{}}, .columns = spec.columns, .smallestSide = 8};
    for (const GalleryImage& image : content.gallery) {
        const RankedRow& entry = *image.entry;
        const QSizeF size = image.photo.size();
        const double side = std::min(size.width(), size.height());
        QStringList caption = verdictCaption(
            entry.predictedClass == noIndex ? QString() : classText(classes[entry.predictedClass]),
            entry.unitScore, content.tau, spec.score, entry.image->confidence);
        if (entry.image->likeNoClass && !isOod(entry.unitScore, content.tau.value_or(0))) {
            caption.append(noClassCaption().toLower());
        }
        if (entry.correctness == Correctness::Wrong) {
            caption.append(entry.trueClass == noIndex ? u"wrong"_s
                                                      : u"true: "_s + classText(classes[entry.trueClass]));
        }
        if (entry.image->exposure != Exposure::None) {
            caption.append(entry.image->exposure == Exposure::Trained ? u"trained on"_s : u"calibrated on"_s);
        }
        figure.groups.front().push_back(
            {.photo = image.photo,
             .part = {(size.width() - side) / 2, (size.height() - side) / 2, side, side},
             .caption = caption});
    }
    return figure;
}

} // namespace

Drawing drawPictures(const ExportSpec& spec, const ExportContent& content)
{
    return drawPanels(spec.kind == ExportKind::Gallery ? galleryPanels(spec, content)
                                                       : explanationPanels(spec, content),
                      Page(spec.page, footnoteOf(spec, content)), spec.page.dpi);
}

Table attributeTable(const ExportContent& content)
{
    Table table{.columns = {{.key = "path", .heading = content.rows.size() > 1 ? "Image" : ""},
                            {.key = "rank", .heading = "Rank"},
                            {.key = "attribute", .heading = "Attribute"},
                            {.key = "attribute_confidence", .heading = "Confidence"},
                            {.key = "row"},
                            {.key = "column"},
                            {.key = "x"},
                            {.key = "y"}},
                .note = "An attribute's confidence is its prototype's best match in the image, as (cosine + "
                        "1) / 2. The largest is the image's confidence p(x)."};
    for (const auto& [image, attributes] : content.rows) {
        const Explanation& explanation = image->explanation;
        for (const std::size_t attribute : attributes) {
            const AttributeMatch& match = explanation.attributes[attribute];
            const std::string& name = content.model->attributeNames[attribute];
            const auto rank = std::ranges::find(explanation.attributeRanking, attribute) -
                              explanation.attributeRanking.begin();
            const Point peak = explanation.peakPoint(attribute);
            table.rows.push_back({textCell(rank == 0 ? QFileInfo(image->path).fileName().toStdString() : "",
                                           image->path.toStdString()),
                                  countCell(rank + 1), textCell(readableAttribute(name), name),
                                  numberCell(match.confidence), countCell(match.peak.row),
                                  countCell(match.peak.column), numberCell(peak.x), numberCell(peak.y)});
        }
    }
    return table;
}

Table contributionTable(const ExportSpec& spec, const ExportContent& content)
{
    const ClassTable& classes = content.model->classes;
    Table table{
        .columns = {{.key = "path", .heading = content.rows.size() > 1 ? "Image" : ""},
                    {.key = "class", .heading = "Class"},
                    {.key = "rival", .heading = "Against"},
                    {.key = "attribute", .heading = "Attribute"},
                    {.key = "score", .heading = "Score"},
                    {.key = "weight", .heading = "Weight"},
                    {.key = "contribution", .heading = "Contribution"}},
        .note = "The largest terms of the difference between two logits. A contribution is the attribute's "
                "score g times its weight, which is the class's value for the attribute minus the rival's."};
    for (const auto& [image, attributes] : content.rows) {
        const std::size_t chosen = image->explanation.predictedClass();
        const std::size_t rival = rivalIn(spec, image->explanation, classes);
        const std::vector<Contribution> terms = contributions(image->explanation, classes, chosen, rival);
        for (std::size_t rank = 0; rank < attributes.size(); ++rank) {
            const auto once = [rank](const std::string& shown, const std::string& exact) {
                return textCell(rank == 0 ? shown : "", exact);
            };
            const std::string& name = content.model->attributeNames[terms[rank].attribute];
            table.rows.push_back(
                {once(QFileInfo(image->path).fileName().toStdString(), image->path.toStdString()),
                 once(readableClass(classes.names[chosen]), classes.names[chosen]),
                 once(readableClass(classes.names[rival]), classes.names[rival]),
                 textCell(readableAttribute(name), name), numberCell(terms[rank].score, 2),
                 numberCell(terms[rank].weight, 3), numberCell(terms[rank].value(), 3)});
        }
    }
    return table;
}

Table galleryTable(const ExportContent& content)
{
    const RankedImages& ranking = *content.inputs.front().analysis->ranking;
    const auto name = [&](std::int32_t index) {
        return index == noIndex ? TableCell() : textCell(ranking.classes[index]);
    };
    Table table{.columns = {{.key = "path"},
                            {.key = "true_label"},
                            {.key = "pred_label"},
                            {.key = "confidence"},
                            {.key = "is_ood"},
                            {.key = "tau"}}};
    for (const GalleryImage& image : content.gallery) {
        const RankedRow& entry = *image.entry;
        table.rows.push_back({textCell(image.path.toStdString()), name(entry.trueClass),
                              name(entry.predictedClass), numberCell(entry.unitScore),
                              countCell(ranking.sets[entry.set].ood ? 1 : 0), numberCell(content.tau)});
    }
    return table;
}

Array heatmapArray(const ExportContent& content)
{
    const ExplainedRow& first = content.rows.front();
    const Matrix& grid = first.image->explanation.attributes.front().map.cells;
    Array array{.shape = {std::ssize(content.rows), std::ssize(first.attributes),
                          static_cast<std::int64_t>(grid.rows), static_cast<std::int64_t>(grid.columns)}};
    for (const auto& [image, attributes] : content.rows) {
        if (attributes.size() != first.attributes.size()) {
            throw Error({},
                        "the images have different numbers of heatmaps, since a named attribute is among the "
                        "top ones of only some",
                        "Export each image alone.");
        }
        for (const std::size_t attribute : attributes) {
            std::ranges::copy(image->explanation.attributes[attribute].map.cells.values,
                              std::back_inserter(array.values));
        }
    }
    return array;
}

} // namespace apn
