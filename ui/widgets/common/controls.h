#pragma once

#include <QList>
#include <QString>

class QWidget;

namespace apn {

/// Gives a control its name for tests, and one text for its tooltip and for screen readers.
void introduce(QWidget* control, const char* objectName, const QString& text);

/// What the user can operate inside a widget, hidden or not, in the order of making. The parts of a control,
/// such as a table's scroll bars, are left out, and so are other windows.
QList<QWidget*> controlsIn(const QWidget& parent);

/// What a screen reader calls it: its own accessible name, or else its text or its label's.
QString accessibleNameOf(QWidget& control);

/// Brings a panel's dock to the front, if it has one.
void raisePanel(const QWidget* panel);

} // namespace apn
