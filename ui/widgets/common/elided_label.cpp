#include "ui/widgets/common/elided_label.h"

#include "ui/drawing/colours.h"
#include "ui/state/common/plain_text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace apn {

ElidedLabel::ElidedLabel(QWidget* parent)
    : QLabel(parent)
{
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ElidedLabel::setSecondary(bool secondary)
{
    m_secondary = secondary;
    update();
}

QSize ElidedLabel::minimumSizeHint() const
{
    return {0, fontMetrics().height()};
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(m_secondary ? secondaryText(palette()) : palette().color(QPalette::WindowText));
    const QRect area = contentsRect();
    painter.drawText(area, static_cast<int>(alignment()) | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
}

bool ElidedLabel::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (help != nullptr && fontMetrics().horizontalAdvance(text()) > contentsRect().width()) {
        const QString more = toolTip().isEmpty() ? QString() : u"<p>" + toolTip() + u"</p>";
        QToolTip::showText(help->globalPos(), plainToolTip(text()) + more, this);
        return true;
    }
    return QLabel::event(event);
}

} // namespace apn
