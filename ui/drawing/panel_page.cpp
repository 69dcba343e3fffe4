#include "ui/drawing/panel_page.h"

#include "core/base/error.h"
#include "ui/drawing/colour_bar.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/drawing/signed_map.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterStateGuard>
#include <QRegularExpression>

#include <cmath>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct PlacedPanel
{
    const Panel* panel = nullptr;
    QRectF area;
    QStringList lines;
};

/// A line of the captions that stand under a whole row of pictures.
struct KeyLine
{
    QPointF topLeft;
    QString text;
};

struct Layout
{
    std::vector<PlacedPanel> panels;
    std::vector<KeyLine> key;
    double height = 0;
    Qt::Orientation barOrientation = Qt::Horizontal;
    QRectF bar;
    QStringList barLabel;
};

/// "(a)" to "(z)", then "(aa)".
QString letterOf(std::size_t index)
{
    constexpr std::size_t letters = 26;
    QString text;
    for (std::size_t rest = index + 1; rest > 0; rest = (rest - 1) / letters) {
        text.prepend(QChar(static_cast<char16_t>(u'a' + ((rest - 1) % letters))));
    }
    return u'(' + text + u") ";
}

double gapOf(const Page& page)
{
    return page.em() / 2;
}

double sideFor(double width, int columns, const Page& page)
{
    return ((width + gapOf(page)) / columns) - gapOf(page);
}

/// As many as leave room for the longest word, in rows of even length.
int chooseColumns(const PanelFigure& figure, const Page& page)
{
    static const QRegularExpression breaks(uR"([\s/]|(?<=-))"_s);
    double side = figure.smallestSide * page.em();
    int count = 1;
    for (const std::vector<Panel>& group : figure.groups) {
        count = std::max(count, static_cast<int>(group.size()));
        for (const Panel& panel : group) {
            for (const QString& word : panel.caption.join(u' ').split(breaks)) {
                side = std::max(side, std::min(page.advance(word), 10 * page.em()));
            }
        }
    }
    const int fitting = std::max(1, qFloor((page.width() + gapOf(page)) / (side + gapOf(page))));
    const int rows = (count + fitting - 1) / fitting;
    return figure.columns > 0 ? figure.columns : (count + rows - 1) / rows;
}

/// Whether a name would take more than two lines under its picture.
bool needsKey(const PanelFigure& figure, Page& page, double columnWidth)
{
    return std::ranges::any_of(figure.groups | std::views::join, [&](const Panel& panel) {
        return page.wrap(letterOf(0) + panel.caption.value(0), columnWidth).size() > 2;
    });
}

/// Lists the captions of the panels from `first` on below them, each after its letter.
void addKey(Layout& layout, std::size_t first, Page& page, double width)
{
    const double indent = page.advance(letterOf(layout.panels.size() - 1)) + (page.em() / 4);
    for (std::size_t index = first; index < layout.panels.size(); ++index) {
        QStringList caption = layout.panels[index].panel->caption;
        caption.removeAll(QString());
        layout.key.push_back({.topLeft = {0, layout.height}, .text = letterOf(index).trimmed()});
        for (const QString& line : page.wrap(caption.join(u", "), width - indent)) {
            layout.key.push_back({.topLeft = {indent, layout.height}, .text = line});
            layout.height += page.lineHeight();
        }
    }
}

/// The first paragraph gets the letter of the panel of this number.
QStringList linesOf(const QStringList& caption, std::size_t panel, Page& page, double width)
{
    QStringList lines;
    for (const QString& paragraph : caption) {
        lines += page.wrap(lines.isEmpty() ? letterOf(panel) + paragraph : paragraph, width);
    }
    return lines;
}

/// The pictures have this side, and are centred in columns of that width, which the captions may fill. Where
/// the columns are too narrow for them, they go under the whole row.
Layout placePanels(const PanelFigure& figure, Page& page, int columns, double columnWidth, double side)
{
    const double step = columnWidth + gapOf(page);
    const bool keyed = columns > 1 && needsKey(figure, page, columnWidth);
    Layout layout{.height = page.titleHeight()};
    for (const std::vector<Panel>& group : figure.groups) {
        double top = 0;
        for (int index = 0; const Panel& panel : group) {
            const int column = index++ % columns;
            if (column == 0) {
                top = layout.height + (layout.panels.empty() ? 0 : gapOf(page));
            }
            const PlacedPanel placed{
                .panel = &panel,
                .area = QRectF((column * step) + ((columnWidth - side) / 2), top, side, side),
                .lines = linesOf(keyed ? QStringList{QString()} : panel.caption, layout.panels.size(), page,
                                 columnWidth)};
            layout.height =
                std::max(layout.height, top + side + (gapOf(page) / 2) + page.heightOf(placed.lines));
            layout.panels.push_back(placed);
            if (keyed && (column + 1 == columns || &panel == &group.back())) {
                addKey(layout, layout.panels.size() - column - 1, page, (columns * step) - gapOf(page));
            }
        }
    }
    return layout;
}

/// The colour bar goes to the right where the pictures stay large and as high as its label is long.
Layout arrange(const PanelFigure& figure, Page& page, double shrink)
{
    const int columns = chooseColumns(figure, page);
    const double labelDepth = figure.scaleLabel.isEmpty() ? 0 : page.lineHeight();
    const double depth = colourBarDepth(page.font(), Qt::Vertical);
    const double narrowed = sideFor(page.width() - depth - labelDepth - gapOf(page), columns, page);
    const bool upright =
        figure.scale && narrowed * shrink >= std::max(9 * page.em(), page.advance(figure.scaleLabel));
    const double columnWidth = upright ? narrowed : sideFor(page.width(), columns, page);
    if (columnWidth * shrink < 2.5 * page.em()) {
        page.throwTooSmall();
    }
    Layout layout = placePanels(figure, page, columns, columnWidth, columnWidth * shrink);
    if (upright) {
        layout.barOrientation = Qt::Vertical;
        layout.barLabel = page.wrap(figure.scaleLabel, page.width());
        layout.bar = {page.width() - depth - labelDepth, page.titleHeight(), depth, columnWidth * shrink};
    } else if (figure.scale) {
        const double length = std::min(page.width(), std::max(page.width() / 2, 14 * page.em()));
        layout.barLabel = page.wrap(figure.scaleLabel, page.width());
        layout.bar = {(page.width() - length) / 2, layout.height + (1.5 * gapOf(page)), length,
                      colourBarDepth(page.font(), Qt::Horizontal)};
        layout.height = layout.bar.bottom() + page.heightOf(layout.barLabel);
    }
    return layout;
}

QImage flatten(const Panel& panel, const OverlayStyle& style, int pixels)
{
    QImage image(pixels, pixels, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    panel.photo.drawPart(painter, panel.part, image.rect());
    if (panel.heatmap) {
        paintOverlay(painter, image.rect(), *panel.heatmap, style);
    }
    paintSharedLight(painter, image.rect(), panel.outlined, style);
    painter.end();
    return panel.signedMap ? withSignedMap(image, *panel.signedMap) : image;
}

void paintScale(QPainter& painter, const Page& page, const Layout& layout, const OverlayStyle& style,
                ValueRange range)
{
    paintColourBar(painter, layout.bar, layout.barOrientation, style, range);
    const QPainterStateGuard guard(&painter);
    if (layout.barOrientation == Qt::Vertical) {
        painter.translate(layout.bar.right(), layout.bar.center().y());
        painter.rotate(-90);
    } else {
        painter.translate(layout.bar.center().x(), layout.bar.bottom());
    }
    page.paintCentred(painter, {}, layout.barLabel);
}

} // namespace

Drawing drawPanels(const PanelFigure& figure, Page page, int dpi)
{
    constexpr double mostPixels = 100e6;
    const auto kept = std::make_shared<const PanelFigure>(figure);
    Layout layout = arrange(*kept, page, 1);
    const double height =
        page.fixedHeight().value_or(unitsPerPoint * std::ceil(layout.height / unitsPerPoint));
    for (int percent = 99; layout.height > height; --percent) {
        layout = arrange(*kept, page, percent / 100.0);
    }
    const int pixels = qCeil(layout.panels.front().area.width() * dpi / (pointsPerInch * unitsPerPoint));
    if (static_cast<double>(layout.panels.size()) * pixels * pixels > mostPixels) {
        throw Error({}, "the figure's pictures are past the limit of 100 megapixels", "Lower the dpi.");
    }
    return page.finish(
        height, [kept, layout, page, height, pixels](QPaintDevice& device, const QTransform& toDevice) {
            QPainter painter(&device);
            page.begin(painter, toDevice, height);
            for (const auto& [panel, area, lines] : layout.panels) {
                // A preview has fewer pixels, and QPainter would alias in reducing to them.
                const bool reduced = painter.paintEngine()->type() == QPaintEngine::Raster;
                const int side = reduced ? std::min(pixels, qCeil(toDevice.m11() * area.width())) : pixels;
                painter.drawImage(area, flatten(*panel, kept->overlay, side));
                if (panel->heatmap) {
                    paintPeakCross(painter, area.topLeft() + (panel->heatmap->peak * area.width()),
                                   std::min(page.em() / 20, area.width() / 120));
                }
                if (!panel->outlined.empty()) {
                    const QPainterStateGuard guard(&painter);
                    QFont small = page.font();
                    small.setPixelSize(qRound(std::min(0.75 * page.em(), area.width() / 10)));
                    painter.setFont(small);
                    paintOutlines(painter, area, panel->outlined, area);
                }
                page.paintCentred(painter, {area.center().x(), area.bottom() + (gapOf(page) / 2)}, lines);
            }
            for (const auto& [topLeft, text] : layout.key) {
                page.paintCentred(painter, topLeft + QPointF(page.advance(text) / 2, 0), {text});
            }
            if (kept->scale) {
                paintScale(painter, page, layout, kept->overlay, *kept->scale);
            }
        });
}

} // namespace apn
