#include "ui/widgets/export_preview.h"

#include "ui/figures/colours.h"
#include "ui/figures/drawing_file.h"
#include "ui/state/export_draft.h"

#include <QPainter>
#include <QStyle>

namespace apn {

ExportPreview::ExportPreview(const ExportDraft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(&draft)
{
    setAccessibleName(tr("Preview"));
    setMinimumSize(320, 240);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&draft, &ExportDraft::changed, this, [this] {
        if (!m_draft->isBusy()) {
            refresh();
        }
    });
}

void ExportPreview::setActualSize(bool actual)
{
    m_actualSize = actual;
    refresh();
}

void ExportPreview::refresh()
{
    if (const std::optional<Drawing>& drawing = m_draft->drawing()) {
        constexpr int margin = 24;
        const QSizeF inches = drawing->size / (pointsPerInch * unitsPerPoint);
        const double fitting =
            std::min((width() - margin) / inches.width(), (height() - margin) / inches.height());
        const double dpi = m_actualSize ? std::min<double>(physicalDpiX(), fitting) : fitting;
        m_image = rasterise(*drawing, dpi * devicePixelRatio());
        m_image.setDevicePixelRatio(devicePixelRatio());
    }
    update();
}

void ExportPreview::resizeEvent(QResizeEvent* /*event*/)
{
    refresh();
}

void ExportPreview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), mixed(palette().color(QPalette::Window), Qt::black, 0.2F));
    painter.setOpacity(m_draft->problem().isEmpty() ? 1 : 0.3); // it is no longer what was asked for
    painter.drawImage(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                          m_image.deviceIndependentSize().toSize(), rect())
                          .topLeft(),
                      m_image);
}

} // namespace apn
