#include "ui/drawing/drawing_file.h"

#include "core/base/error.h"
#include "ui/drawing/svg_font.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <cmath>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr double unitsPerInch = pointsPerInch * unitsPerPoint;

/// Qt rounds a page to whole points, and 7.16 in would then overfill its column. The true size is written
/// over the rounded one in as many bytes, which keeps the file's offsets.
void setPageSize(QByteArray& pdf, QSizeF points)
{
    static const QRegularExpression box(uR"(\n/(?:Media|Crop|Bleed|Trim|Art)Box \[([0-9. ]+)\])"_s);
    const QByteArray size =
        QByteArray::fromStdString(std::format("0 0 {:.3f} {:.3f}", points.width(), points.height()));
    for (const QRegularExpressionMatch& match : box.globalMatch(QString::fromLatin1(pdf))) {
        if (match.capturedLength(1) >= size.size()) {
            pdf.replace(match.capturedStart(1), match.capturedLength(1),
                        size.leftJustified(match.capturedLength(1)));
        }
    }
}

} // namespace

QImage rasterise(const Drawing& drawing, double dpi)
{
    constexpr double mostPixels = 100e6;
    constexpr double longestSide = 32'000; // QPainter addresses no more
    constexpr double metresPerInch = 0.0254;
    const QSizeF pixels = drawing.size * dpi / unitsPerInch;
    if (pixels.width() * pixels.height() > mostPixels ||
        std::max(pixels.width(), pixels.height()) > longestSide) {
        throw Error(
            {},
            std::format("at {} dpi the figure is past the limit of 100 megapixels or 32,000 pixels a side",
                        dpi),
            "Lower the dpi, or export a PDF.");
    }
    QImage image(pixels.toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.fill(Qt::white);
    drawing.paint(image, QTransform::fromScale(dpi / unitsPerInch, dpi / unitsPerInch));
    image.setDotsPerMeterX(qRound(dpi / metresPerInch));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QByteArray asRaster(const Drawing& drawing, const char* format, int dpi)
{
    QBuffer buffer;
    QImageWriter writer(&buffer, format);
    if (writer.format() == "tiff") {
        writer.setCompression(1); // LZW, which is lossless
    }
    if (!writer.write(rasterise(drawing, dpi))) {
        throw Error({}, "the image cannot be encoded (" + writer.errorString().toStdString() + ")");
    }
    return buffer.data();
}

QByteArray asPdf(const Drawing& drawing)
{
    const QSizeF points = drawing.size / unitsPerPoint;
    const QSize whole(qCeil(points.width()), qCeil(points.height()));
    QByteArray bytes;
    {
        QBuffer buffer(&bytes);
        buffer.open(QIODevice::WriteOnly);
        QPdfWriter writer(&buffer);
        writer.setCreator(u"APN Scope"_s);
        writer.setResolution(qRound(unitsPerInch));
        writer.setPageLayout({QPageSize(whole, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
        // A PDF's origin is its bottom left corner, so what is cut from the page comes off the top.
        drawing.paint(writer,
                      QTransform::fromTranslate(0, (whole.height() * unitsPerPoint) - drawing.size.height()));
    }
    setPageSize(bytes, points);
    return bytes;
}

QByteArray asSvg(const Drawing& drawing)
{
    QBuffer buffer;
    QSvgGenerator generator(QSvgGenerator::SvgVersion::Svg11); // the earlier version has no clipping
    generator.setOutputDevice(&buffer);
    generator.setTitle(u"Figure"_s);
    generator.setDescription(u"Made with APN Scope"_s);
    generator.setResolution(qRound(unitsPerInch));
    generator.setSize(drawing.size.toSize());
    generator.setViewBox(QRect({}, drawing.size.toSize()));
    drawing.paint(generator, {});
    return withFontEmbedded(buffer.data(), drawing.font);
}

} // namespace apn
