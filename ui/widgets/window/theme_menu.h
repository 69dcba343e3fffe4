#pragma once

#include <QMenu>

class QSettings;

namespace apn {

/// Light, dark or the desktop's colours. It applies the saved choice when it is made.
class ThemeMenu : public QMenu
{
    Q_OBJECT

public:
    ThemeMenu(QSettings& settings, QWidget* parent);

private:
    QActionGroup* m_group;
};

} // namespace apn
