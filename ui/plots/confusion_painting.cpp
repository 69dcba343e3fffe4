#include "ui/plots/confusion_painting.h"

#include "core/base/names.h"
#include "ui/drawing/colours.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPainterStateGuard>

#include <ranges>

namespace apn {

ConfusionGrid::ConfusionGrid(const Confusion& confusion, std::size_t most, const QFont& font,
                             const QRectF& area)
    : m_confusion(&confusion)
    , m_font(font)
    , m_places(confusion.totals.size(), -1)
    , m_area(area)
{
    const QFontMetricsF metrics(font);
    const double line = metrics.height();
    // The rows have a number and a name, and the columns only the number, turned, which leaves most room for
    // cells.
    const double above = line + metrics.horizontalAdvance(QString::number(confusion.classCount)) + (line / 3);
    const double widestName = 0.42 * area.width();
    const auto sideBeside = [&](double names) {
        return std::max(0.0, std::min(area.width() - line - names, area.height() - above));
    };
    const auto nameable = static_cast<std::size_t>(sideBeside(widestName) / (0.95 * line));
    for (const std::int32_t index : confusion.classes(most > 0 ? most : std::max<std::size_t>(nameable, 2))) {
        m_places[index] = static_cast<int>(m_names.size());
        m_names.append(
            QString::fromStdString(readableClass(confusion.analysis->ranking->classes[index])).simplified());
        m_nameWidth = std::max(
            m_nameWidth,
            metrics.horizontalAdvance(m_names.back() + u"  " + QString::number(m_names.size())) + (line / 2));
    }
    m_nameWidth = classCount() <= nameable ? std::min(m_nameWidth, widestName) : 0;
    const auto count = static_cast<double>(std::max<std::size_t>(classCount(), 1));
    m_step = std::min(sideBeside(m_nameWidth) / count, 4 * line);
    m_grid = {area.left() + line + m_nameWidth, area.top() + (m_nameWidth > 0 ? above : line), count * m_step,
              count * m_step};
    m_area.setLeft(area.left() + ((area.right() - m_grid.right()) / 2));
    m_grid.translate(m_area.left() - area.left(), 0);
    m_height = m_grid.bottom() - area.top();
}

QRectF ConfusionGrid::rectOf(const ConfusionCell& cell) const
{
    const int row = m_places[cell.truth];
    const int column = m_places[cell.predicted];
    return row < 0 || column < 0
               ? QRectF()
               : QRectF(m_grid.topLeft() + (m_step * QPointF(column, row)), QSizeF(m_step, m_step));
}

std::optional<ConfusionCell> ConfusionGrid::cellAt(const QPointF& point, double reach) const
{
    std::optional<ConfusionCell> nearest;
    double least = std::max(reach, m_step / 2);
    for (const ConfusionCell& cell :
         m_confusion == nullptr ? std::span<const ConfusionCell>() : m_confusion->cells) {
        const QRectF rect = rectOf(cell);
        const QPointF away = point - rect.center();
        if (const double distance = std::max(std::abs(away.x()), std::abs(away.y()));
            !rect.isEmpty() && distance <= least) {
            least = distance;
            nearest = cell;
        }
    }
    return nearest;
}

void ConfusionGrid::paint(QPainter& painter, const QPalette& palette) const
{
    if (m_names.isEmpty()) {
        return;
    }
    const QPainterStateGuard guard(&painter);
    const double line = QFontMetricsF(m_font).height();
    painter.setFont(m_font);
    paintCells(painter, palette);
    painter.setPen(palette.color(QPalette::Text));
    if (m_nameWidth > 0) {
        paintNames(painter);
    }
    painter.drawText(QRectF(m_grid.left(), m_area.top(), m_grid.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip,
                     QCoreApplication::translate("Confusion", "Predicted class"));
    painter.translate(m_area.left(), m_grid.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, m_grid.height(), line), Qt::AlignCenter | Qt::TextDontClip,
                     classCount() < m_confusion->classCount
                         ? QCoreApplication::translate("Confusion", "True class (%1 of %2)")
                               .arg(classCount())
                               .arg(m_confusion->classCount)
                         : QCoreApplication::translate("Confusion", "True class"));
}

void ConfusionGrid::paintCells(QPainter& painter, const QPalette& palette) const
{
    // Smaller, so that neighbouring counts do not run together.
    QFont small = m_font;
    small.setPixelSize(std::max(1, qRound(std::min(0.62 * m_step, 1.0 * QFontInfo(m_font).pixelSize()))));
    const QPainterStateGuard guard(&painter);
    painter.setFont(small);
    const QFontMetricsF metrics(small);
    const QColor ground = palette.color(QPalette::Base);
    const QColor stripe = mixed(ground, Qt::gray, 0.1F);
    const double smallest =
        QFontMetricsF(m_font).height() / 6; // so that one error among a thousand classes still shows
    painter.fillRect(m_grid, m_nameWidth > 0 ? ground : stripe);
    for (int row = 0; m_nameWidth > 0 && row < m_names.size(); row += 2) {
        painter.fillRect(QRectF(m_grid.left(), m_grid.top() + (row * m_step), m_grid.width(), m_step),
                         stripe);
    }
    painter.setPen(QPen(mixed(ground, Qt::gray, 0.5F), smallest / 3));
    painter.drawRect(m_grid);
    for (const ConfusionCell& cell : m_confusion->cells | std::views::reverse) {
        QRectF rect = rectOf(cell);
        if (rect.isEmpty()) {
            continue;
        }
        const auto strength = static_cast<float>((m_nameWidth > 0 ? 0.15 : 0.4) +
                                                 (0.85 * std::sqrt(m_confusion->shareOf(cell))));
        const double grown = std::max(0.0, smallest - m_step) / 2;
        rect.adjust(-grown, -grown, grown, grown);
        const QColor fill =
            mixed(ground, cell.truth == cell.predicted ? QColor(0x00, 0x72, 0xB2) : QColor(0xC4, 0x40, 0x00),
                  std::min(strength, 1.0F));
        painter.fillRect(rect, fill);
        if (const QString count = QString::number(cell.count);
            m_nameWidth > 0 && metrics.horizontalAdvance(count) <= 1.2 * m_step) {
            painter.setPen(qGray(fill.rgb()) < 140 ? Qt::white : Qt::black);
            painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, count);
        }
    }
}

void ConfusionGrid::paintNames(QPainter& painter) const
{
    const QFontMetricsF metrics(m_font);
    const double gap = metrics.height() / 5;
    const bool upright = metrics.horizontalAdvance(QString::number(classCount())) + gap <= m_step;
    for (int place = 0; place < m_names.size(); ++place) {
        const QString number = QString::number(place + 1);
        const QString end = u"  " + number;
        const double middle = (place + 0.5) * m_step;
        const QString name = metrics.elidedText(m_names[place], Qt::ElideMiddle,
                                                m_nameWidth - metrics.horizontalAdvance(end) - gap) +
                             end;
        const double drop = metrics.capHeight() / 2;
        painter.drawText(
            QPointF(m_grid.left() - gap - metrics.horizontalAdvance(name), m_grid.top() + middle + drop),
            name);
        const QPainterStateGuard guard(&painter);
        painter.translate(m_grid.left() + middle, m_grid.top() - gap);
        painter.rotate(upright ? 0 : -90);
        painter.drawText(upright ? QPointF(-metrics.horizontalAdvance(number) / 2, 0) : QPointF(0, drop),
                         number);
    }
}

Drawing drawConfusion(const std::shared_ptr<const Confusion>& confusion, std::size_t most, Page page)
{
    const double margin = page.em() / 8;
    const QRectF area(0, page.titleHeight(), page.width() - margin,
                      page.fixedHeight().value_or(page.width() + page.titleHeight()) - page.titleHeight() -
                          margin);
    if (std::min(area.width(), area.height()) < 8 * page.em()) {
        page.throwTooSmall();
    }
    const ConfusionGrid grid(*confusion, most, page.font(), area);
    page.wrap(grid.names().join(u' '), page.width()); // so that missing characters are noticed
    const double height = page.fixedHeight().value_or(area.top() + grid.height() + margin);
    return page.finish(height,
                       [confusion, grid, page, height](QPaintDevice& device, const QTransform& toDevice) {
                           QPainter painter(&device);
                           page.begin(painter, toDevice, height);
                           grid.paint(painter, paperPalette());
                       });
}

} // namespace apn
