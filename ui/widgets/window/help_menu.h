#pragma once

#include <QMenu>

class QMainWindow;

namespace apn {

/// The manual, the keys, and who made what.
class HelpMenu : public QMenu
{
    Q_OBJECT

public:
    explicit HelpMenu(QMainWindow& window);

private:
    void showManual();
    void showKeys();
    void showAbout();

    QMainWindow* m_window;
};

} // namespace apn
