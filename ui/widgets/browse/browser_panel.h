#pragma once

#include "ui/widgets/browse/browser_view.h"

#include <QWidget>

class QBoxLayout;

namespace apn {

class BrowseMenu;
class SetCard;

/// The open sets, the filter's controls, and the images that pass it. Its actions() go into the Browse menu.
class BrowserPanel : public QWidget
{
    Q_OBJECT

public:
    using Parts = BrowserView::Parts;

    BrowserPanel(const Parts& parts, const BrowseMenu& menu, QWidget* parent = nullptr);

    /// They go into the images' context menu, and their keys work while the images have the focus.
    void addImageActions(const QList<QAction*>& actions)
    {
        m_view->insertActions(m_view->actions().front(), actions);
    }
    const BrowserView& view() const { return *m_view; }

private:
    QBoxLayout* makeSearchRow(const BrowseMenu& menu, QWidget* editor);
    QBoxLayout* makeFooter(const BrowseMenu& menu);
    void followSets();
    /// Shows the panel's dock, and gives the widget the focus.
    void reveal(QWidget* widget);

    Parts m_parts;
    QBoxLayout* m_cardColumn;
    BrowserView* m_view;
    QList<SetCard*> m_cards;
};

} // namespace apn
