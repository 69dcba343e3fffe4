#include "ui/widgets/common/drawing_view.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/drawing_file.h"

#include <QPainter>
#include <QStyle>

namespace apn {

DrawingView::DrawingView(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Preview"));
    setMinimumSize(320, 240);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void DrawingView::setDrawing(std::optional<Drawing> drawing)
{
    m_drawing = std::move(drawing);
    refresh();
}

void DrawingView::setActualSize(bool actual)
{
    m_actualSize = actual;
    refresh();
}

void DrawingView::refresh()
{
    if (!m_drawing) {
        m_painting.cancel();
        m_image = {};
        update();
        return;
    }
    constexpr int margin = 24;
    const QSizeF inches = m_drawing->size / (pointsPerInch * unitsPerPoint);
    const double fitting =
        std::min((width() - margin) / inches.width(), (height() - margin) / inches.height());
    const double dpi = m_actualSize ? std::min<double>(physicalDpiX(), fitting) : fitting;
    m_painting.start([this, drawing = *m_drawing, dpi, ratio = devicePixelRatio()](const Job&) {
        QImage image = rasterise(drawing, dpi * ratio);
        image.setDevicePixelRatio(ratio);
        return [this, image] {
            m_image = image;
            update();
        };
    });
}

void DrawingView::resizeEvent(QResizeEvent* /*event*/)
{
    refresh();
}

void DrawingView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), mixed(palette().color(QPalette::Window), Qt::black, 0.2F));
    painter.setOpacity(isEnabled() ? 1 : 0.3);
    painter.drawImage(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                          m_image.deviceIndependentSize().toSize(), rect())
                          .topLeft(),
                      m_image);
}

} // namespace apn
