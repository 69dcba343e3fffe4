#pragma once

#include <QMenu>

class QMainWindow;

namespace apn {

/// A submenu for each dock, the toolbar and the centre, with an entry for each control that is there at the
/// moment. So whatever the mouse can do in a panel has a menu entry, and a way by keyboard.
class PanelMenu : public QMenu
{
    Q_OBJECT

public:
    /// The window must have its docks, toolbar and centre.
    explicit PanelMenu(QMainWindow& window);

private:
    void addPanel(const QString& title, QWidget* panel);
};

} // namespace apn
