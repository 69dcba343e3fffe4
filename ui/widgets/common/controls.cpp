#include "ui/widgets/common/controls.h"

#include <QAccessible>
#include <QDockWidget>

#include <algorithm>

namespace apn {
namespace {

bool isControl(const QWidget& widget)
{
    const auto isA = [&](const char* type) { return widget.inherits(type); };
    if (std::ranges::any_of(std::array{"QScrollArea", "QTabWidget", "QLabel"}, isA) ||
        widget.focusProxy() != nullptr) {
        return isA("QAbstractSpinBox");
    }
    return isA("QAbstractButton") || isA("QAbstractScrollArea") || (widget.focusPolicy() & Qt::TabFocus) != 0;
}

} // namespace

void introduce(QWidget* control, const char* objectName, const QString& text)
{
    control->setObjectName(objectName);
    control->setAccessibleName(text);
    control->setToolTip(text);
}

QList<QWidget*> controlsIn(const QWidget& parent)
{
    QList<QWidget*> controls;
    for (QList<QWidget*> pending = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
         !pending.isEmpty();) {
        QWidget* widget = pending.takeFirst();
        const bool isQtsOwn = widget->objectName().startsWith(u"qt_") && widget->inherits("QAbstractButton");
        if (widget->isWindow() || isQtsOwn) {
            continue;
        }
        if (isControl(*widget)) {
            controls.append(widget);
        } else {
            pending = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly) + pending;
        }
    }
    return controls;
}

QString accessibleNameOf(QWidget& control)
{
    // For a combo box, the interface would give the current choice.
    return control.accessibleName().isEmpty()
               ? QAccessible::queryAccessibleInterface(&control)->text(QAccessible::Name)
               : control.accessibleName();
}

void raisePanel(const QWidget* panel)
{
    if (auto* dock = qobject_cast<QDockWidget*>(panel->parentWidget())) {
        dock->show();
        dock->raise();
        dock->activateWindow();
    }
}

} // namespace apn
