#pragma once

#include <QMenu>

namespace apn {

struct Workspace;

/// Every figure and table that can be exported, the report, and the remembered figures. It opens the export
/// dialog when anything asks for it.
class ExportMenu : public QMenu
{
    Q_OBJECT

public:
    /// `plots` and `tables` are the panels' own actions.
    ExportMenu(Workspace& workspace, const QList<QAction*>& plots, const QList<QAction*>& tables,
               QWidget* parent);

    /// Those that export the selected images.
    const QList<QAction*>& pictureActions() const { return m_pictures; }

private:
    QList<QAction*> m_pictures;
};

} // namespace apn
