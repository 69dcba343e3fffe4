#include "ui/widgets/common/banner.h"

#include "ui/drawing/colours.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace apn {

Banner::Banner(QWidget* parent)
    : QWidget(parent)
    , m_layout(new QHBoxLayout(this))
    , m_text(new QLabel(this))
{
    m_text->setTextFormat(Qt::PlainText);
    m_text->setWordWrap(true);
    // Selectable text also wraps inside a long path, and with this width the path cannot widen the window.
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    m_layout->setContentsMargins(12, 6, 6, 6);
    m_layout->addWidget(m_text, 1);
    hide();
}

void Banner::setMessage(const QString& text, Tone tone)
{
    m_tone = tone;
    m_text->setText(text);
    setVisible(!text.isEmpty());
    update();
}

QString Banner::message() const
{
    return m_text->text();
}

void Banner::addControl(QWidget* control)
{
    m_layout->addWidget(control);
}

QPushButton* Banner::addButton(const QString& text, const QString& toolTip)
{
    auto* button = new QPushButton(text, this);
    button->setToolTip(toolTip);
    addControl(button);
    return button;
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    const QColor accent =
        m_tone == Tone::Problem ? rejectedColour(palette()) : imageSetStyle(0, palette()).colour;
    QPainter painter(this);
    painter.fillRect(rect(), mixed(palette().color(QPalette::Window), accent, 0.15F));
    painter.fillRect(0, 0, 4, height(), accent);
}

} // namespace apn
