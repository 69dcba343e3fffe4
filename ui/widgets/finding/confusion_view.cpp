#include "ui/widgets/finding/confusion_view.h"

#include "ui/state/common/plain_text.h"
#include "ui/state/finding/leads.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace apn {
namespace {

constexpr double cellReach = 6;

} // namespace

ConfusionView::ConfusionView(QWidget* parent)
    : QWidget(parent)
{
    setObjectName("confusionView");
    setAccessibleName(tr("Confusion matrix"));
    setMouseTracking(true);
    setMinimumHeight(160);
}

void ConfusionView::setConfusion(const std::shared_ptr<const Confusion>& confusion, bool allClasses)
{
    if (std::exchange(m_confusion, confusion) != confusion) {
        m_marked.reset();
    }
    m_allClasses = allClasses;
    arrange();
}

void ConfusionView::mark(std::size_t cell)
{
    m_marked = m_confusion ? std::optional(m_confusion->cells[cell]) : std::nullopt;
    update();
}

void ConfusionView::arrange()
{
    QFont small = font();
    small.setPointSizeF(0.9 * small.pointSizeF());
    m_grid = m_confusion ? ConfusionGrid(*m_confusion, m_allClasses ? m_confusion->classCount : 0, small,
                                         rect().adjusted(0, 0, -2, -2))
                         : ConfusionGrid();
    update();
}

void ConfusionView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    m_grid.paint(painter, palette());
    if (const QRectF cell = m_marked ? m_grid.rectOf(*m_marked) : QRectF(); !cell.isEmpty()) {
        painter.setPen(QPen(palette().color(QPalette::Text), 2));
        painter.drawRect(cell.adjusted(-1, -1, 1, 1));
    }
}

void ConfusionView::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void ConfusionView::mouseMoveEvent(QMouseEvent* event)
{
    const std::optional<ConfusionCell> cell = m_grid.cellAt(event->position(), cellReach);
    QToolTip::showText(event->globalPosition().toPoint(),
                       cell ? plainToolTip(cellInWords(*m_confusion, *cell)) : QString(), this);
}

void ConfusionView::mousePressEvent(QMouseEvent* event)
{
    if (const std::optional<ConfusionCell> cell = m_grid.cellAt(event->position(), cellReach);
        cell && event->button() == Qt::LeftButton) {
        emit chosen(std::ranges::find(m_confusion->cells, *cell) - m_confusion->cells.begin());
    }
}

} // namespace apn
