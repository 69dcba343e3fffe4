#include "ui/widgets/window/panel_menu.h"

#include "ui/state/common/plain_text.h"
#include "ui/widgets/common/controls.h"

#include <QComboBox>
#include <QDockWidget>
#include <QMainWindow>
#include <QPushButton>
#include <QToolBar>
#include <QToolButton>

namespace apn {
namespace {

QMenu* menuOf(QWidget* control)
{
    if (const auto* push = qobject_cast<QPushButton*>(control)) {
        return push->menu();
    }
    const auto* tool = qobject_cast<QToolButton*>(control);
    if (tool == nullptr) {
        return nullptr;
    }
    return tool->defaultAction() != nullptr ? tool->defaultAction()->menu() : tool->menu();
}

void addChoices(QMenu& menu, QComboBox* box, QWidget* panel)
{
    for (int index = 0; index < box->count(); ++index) {
        QAction* action = menu.addAction(plainMenuText(box->itemText(index)), box, [box, index, panel] {
            raisePanel(panel);
            box->setCurrentIndex(index);
            emit box->activated(index);
        });
        action->setCheckable(true);
        action->setChecked(index == box->currentIndex());
        action->setEnabled(box->model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled));
    }
}

QAction* addEntry(QMenu& menu, QWidget* control, QWidget* panel)
{
    constexpr int mostChoices = 20;
    const QString name = plainMenuText(accessibleNameOf(*control));
    if (QMenu* own = menuOf(control)) {
        QMenu* mirror = menu.addMenu(name);
        mirror->setToolTipsVisible(true);
        QObject::connect(mirror, &QMenu::aboutToShow, own, [own, mirror] {
            emit own->aboutToShow(); // some are filled only then
            mirror->clear();
            mirror->addActions(own->actions());
        });
        return mirror->menuAction();
    }
    if (auto* box = qobject_cast<QComboBox*>(control); box != nullptr && box->count() <= mostChoices) {
        QMenu* choices = menu.addMenu(name);
        addChoices(*choices, box, panel);
        return choices->menuAction();
    }
    if (auto* button = qobject_cast<QAbstractButton*>(control)) {
        QAction* action = menu.addAction(name, button, [button, panel] {
            raisePanel(panel);
            button->click();
        });
        action->setCheckable(button->isCheckable());
        action->setChecked(button->isChecked());
        return action;
    }
    return menu.addAction(PanelMenu::tr("Go to: %1").arg(name), control, [control, panel] {
        raisePanel(panel);
        control->setFocus(Qt::ShortcutFocusReason);
    });
}

void fill(QMenu& menu, QWidget* panel)
{
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
    for (QWidget* control : controlsIn(*panel)) {
        if (control->isVisibleTo(panel)) {
            QAction* entry = addEntry(menu, control, panel);
            entry->setToolTip(control->toolTip());
            entry->setEnabled(control->isEnabled());
        }
    }
    if (panel->contextMenuPolicy() == Qt::ActionsContextMenu) {
        menu.addSeparator();
        for (QAction* action : panel->actions()) {
            if (!std::ranges::any_of(action->associatedObjects(),
                                     [](QObject* user) { return user->inherits("QToolButton"); })) {
                menu.addAction(action);
            }
        }
    }
}

} // namespace

PanelMenu::PanelMenu(QMainWindow& window)
    : QMenu(tr("&Panels"), &window)
{
    setObjectName("panelMenu");
    addPanel(tr("Image and messages"), window.centralWidget());
    addPanel(tr("Toolbar"), window.findChild<QToolBar*>());
    addSeparator();
    QList<QDockWidget*> docks = window.findChildren<QDockWidget*>();
    std::ranges::sort(docks, {}, &QWidget::windowTitle);
    for (const QDockWidget* dock : std::as_const(docks)) {
        addPanel(dock->windowTitle(), dock->widget());
    }
}

void PanelMenu::addPanel(const QString& title, QWidget* panel)
{
    QMenu* menu = addMenu(title);
    menu->setToolTipsVisible(true);
    connect(menu, &QMenu::aboutToShow, panel, [menu, panel] { fill(*menu, panel); });
}

} // namespace apn
