#include "ui/widgets/common/slider.h"

#include <QKeyEvent>

namespace apn {

Slider::Slider(QWidget* parent)
    : QSlider(Qt::Horizontal, parent)
{
}

bool Slider::event(QEvent* event)
{
    const auto* key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key != nullptr && (key->key() == Qt::Key_Left || key->key() == Qt::Key_Right)) {
        event->accept();
        return true;
    }
    return QSlider::event(event);
}

} // namespace apn
