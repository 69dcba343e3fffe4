#pragma once

#include <QWidget>

class QBoxLayout;

namespace apn {

class BrowseMenu;
class BrowserView;
class SetCard;
struct Workspace;

/// The open sets, the filter's controls, and the images that pass it. Its actions() go into the Browse menu.
class BrowserPanel : public QWidget
{
    Q_OBJECT

public:
    BrowserPanel(Workspace& workspace, const BrowseMenu& menu, QWidget* parent = nullptr);

private:
    QBoxLayout* makeSearchRow(const BrowseMenu& menu, QWidget* editor);
    QBoxLayout* makeFooter(const BrowseMenu& menu);
    void followSets();
    /// Shows the panel's dock, and gives the widget the focus.
    void reveal(QWidget* widget);

    Workspace* m_workspace;
    QBoxLayout* m_cardColumn;
    BrowserView* m_view;
    QList<SetCard*> m_cards;
};

} // namespace apn
