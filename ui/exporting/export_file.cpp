#include "ui/exporting/export_file.h"

#include "core/datasets/npz_writer.h"
#include "core/files/file_io.h"
#include "core/reporting/latex.h"
#include "ui/drawing/drawing_file.h"
#include "ui/exporting/panel_exports.h"
#include "ui/exporting/plot_exports.h"
#include "ui/plots/confusion_painting.h"

#include <QFileInfo>
#include <QMimeData>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

Table dataOf(const ExportSpec& spec, const ExportContent& content)
{
    if (isTable(spec.kind)) {
        return content.table;
    }
    if (spec.kind == ExportKind::Explanation) {
        return attributeTable(content);
    }
    Table table;
    if (content.figureData) {
        table = content.figureData();
    } else {
        table = isPlot(spec.kind) ? seriesTable(spec, content) : galleryTable(content);
    }
    addCaveats(table, content.caveats);
    return table;
}

} // namespace

QStringList formatsOf(ExportKind kind)
{
    if (isTable(kind)) {
        return u"tex csv md"_s.split(u' ');
    }
    return (kind == ExportKind::Explanation ? u"pdf svg png tiff csv npy"_s : u"pdf svg png tiff csv"_s)
        .split(u' ');
}

QString formatOf(const QString& path, ExportKind kind)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    QString format = suffix == u"tif" ? u"tiff"_s : suffix;
    if (!formatsOf(kind).contains(format)) {
        throw fileError(path, u"the name must end in one of ."_s + formatsOf(kind).join(u", ."));
    }
    return format;
}

void layOutPlot(const ExportSpec& spec, ExportContent& content)
{
    if (isPlot(spec.kind)) {
        content.plot = drawSeries(spec, content);
    }
}

Drawing drawExport(const ExportSpec& spec, const ExportContent& content)
{
    if (content.plot) {
        return *content.plot;
    }
    if (content.map) {
        return drawMap(content.map, Page(spec.page, footnoteOf(spec, content)), spec.page.dpi);
    }
    if (content.confusion) {
        return drawConfusion(content.confusion, spec.top, Page(spec.page, footnoteOf(spec, content)));
    }
    return isPlot(spec.kind) ? drawSeries(spec, content) : drawPictures(spec, content);
}

QString missingCharactersNote(const Drawing& drawing)
{
    return drawing.missingCharacters.isEmpty()
               ? QString()
               : u"No installed font has the characters %1, so they are drawn as boxes. Install one that does."_s
                     .arg(drawing.missingCharacters);
}

QByteArray encodeExport(const ExportSpec& spec, const ExportContent& content, const QString& format,
                        const Job& job)
{
    if (format == u"csv") {
        return QByteArray::fromStdString(asCsv(dataOf(spec, content)));
    }
    if (format == u"npy") {
        return QByteArray::fromStdString(asNpy(heatmapArray(content)));
    }
    if (isTable(spec.kind)) {
        return QByteArray::fromStdString(format == u"md" ? asMarkdown(content.table)
                                                         : asLatex(content.table));
    }
    const Drawing drawing = drawExport(spec, content);
    if (const QString note = missingCharactersNote(drawing); !note.isEmpty()) {
        job.onNotice(note.toStdString());
    }
    if (format == u"pdf") {
        return asPdf(drawing);
    }
    return format == u"svg" ? asSvg(drawing)
                            : asRaster(drawing, format.toLatin1().constData(), spec.page.dpi);
}

void requireNoInput(const QString& path, const ExportSpec& spec, const ExportContent& content)
{
    QStringList inputs =
        spec.inputs + spec.ood + QStringList{spec.model,     spec.against, spec.tagsFrom,
                                             spec.editsFrom, spec.like,    spec.classes.candidates};
    for (const ExplainedRow& row : content.rows) {
        inputs.append(row.image->path);
    }
    std::ranges::transform(content.gallery, std::back_inserter(inputs), &GalleryImage::path);
    requireNotAmong(path, inputs);
    for (const ScoredInput& input : content.inputs) {
        for (const ScoreSource& source : input.sources) {
            requireNotPartOf(path, source);
        }
    }
}

void writeExport(const QString& path, const ExportSpec& spec, const ExportContent& content, const Job& job)
{
    requireNoInput(path, spec, content);
    writeFile(path, encodeExport(spec, content, formatOf(path, spec.kind), job));
}

Clipping::Clipping(const ExportSpec& spec, const ExportContent& content, const QString& format)
{
    if (isTable(spec.kind) || format == u"csv") {
        text = QString::fromUtf8(encodeExport(spec, content, format));
        return;
    }
    const Drawing drawing = drawExport(spec, content);
    image = rasterise(drawing, spec.page.dpi);
    svg = asSvg(drawing);
    pdf = asPdf(drawing);
}

std::unique_ptr<QMimeData> Clipping::asMimeData() const
{
    auto data = std::make_unique<QMimeData>();
    if (image.isNull()) {
        data->setText(text);
    } else {
        data->setImageData(image);
        data->setData(u"image/svg+xml"_s, svg);
        data->setData(u"application/pdf"_s, pdf);
    }
    return data;
}

} // namespace apn
