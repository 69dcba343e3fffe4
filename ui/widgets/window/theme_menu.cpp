#include "ui/widgets/window/theme_menu.h"

#include <QActionGroup>
#include <QApplication>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* themeKey = "window/theme";

/// Our own palettes, since most desktops ignore a program's wish for a colour scheme.
QPalette themePalette(bool dark)
{
    QPalette palette =
        dark ? QPalette(QColor(58, 58, 58), QColor(46, 46, 46)) : QPalette(QColor(239, 239, 239));
    palette.setColor(QPalette::Base, dark ? QColor(32, 32, 32) : QColor(Qt::white));
    palette.setColor(QPalette::AlternateBase, dark ? QColor(42, 42, 42) : QColor(247, 247, 247));
    palette.setColor(QPalette::PlaceholderText, dark ? QColor(150, 150, 150) : QColor(120, 120, 120));
    palette.setColor(QPalette::Link, dark ? QColor(120, 190, 255) : QColor(0, 90, 180));
    palette.setColor(QPalette::Highlight, QColor(40, 120, 185));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, dark ? QColor(232, 232, 232) : QColor(Qt::black));
        palette.setColor(QPalette::Disabled, role, dark ? QColor(125, 125, 125) : QColor(160, 160, 160));
    }
    palette.setResolveMask(
        ~QPalette::ResolveMask()); // or the desktop would fill in the roles that were not named
    return palette;
}

} // namespace

ThemeMenu::ThemeMenu(QSettings& settings, QWidget* parent)
    : QMenu(tr("T&heme"), parent)
    , m_group(new QActionGroup(this))
{
    const QString saved = settings.value(themeKey, u"system"_s).toString();
    for (const auto& [key, text] :
         {std::pair{u"system"_s, tr("&System")}, {u"light"_s, tr("&Light")}, {u"dark"_s, tr("&Dark")}}) {
        QAction* action = addAction(text, this, [&settings, name = key] {
            settings.setValue(themeKey, name);
            QApplication::setPalette(name == u"system" ? QPalette() : themePalette(name == u"dark"));
        });
        action->setCheckable(true);
        action->setChecked(key == saved);
        action->setActionGroup(m_group);
    }
    if (saved == u"light" || saved == u"dark") {
        QApplication::setPalette(themePalette(saved == u"dark"));
    }
}

} // namespace apn
