#pragma once

#include "core/sets/filter.h"
#include "ui/widgets/browse/label_menu.h"

#include <QMenu>

namespace apn {

/// The browser's commands: the one-click filters, the order, tags and exports. Its panel shows the same
/// actions.
class BrowseMenu : public QMenu
{
    Q_OBJECT

public:
    using Parts = SelectionParts;

    BrowseMenu(const Parts& parts, QWidget* parent);

    const QList<QAction*>& presets() const { return m_presets; }
    QMenu* sortMenu() const { return m_sort; }
    QMenu* tagMenu() const { return m_tags; }
    LabelMenu* labelMenu() const { return m_labels; }
    QMenu* exportMenu() const { return m_export; }

private:
    void addPreset(const QString& text, const QString& toolTip, const Filter& criteria, bool descending);
    void makeSortMenu();
    void makeTagMenu();
    void makeExportMenu();
    void askForTag();

    Parts m_parts;
    QList<QAction*> m_presets;
    QMenu* m_sort = nullptr;
    QMenu* m_tags = nullptr;
    LabelMenu* m_labels;
    QMenu* m_export = nullptr;
    QString m_lastTag;
};

} // namespace apn
