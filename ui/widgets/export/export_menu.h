#pragma once

#include "ui/state/browse/browse_state.h"
#include "ui/state/inspect/inspector.h"
#include "ui/state/wiring/exports.h"

#include <QMenu>
#include <QSettings>

namespace apn {

/// Every figure and table that can be exported, the report, and the remembered figures.
class ExportMenu : public QMenu
{
    Q_OBJECT

public:
    struct Parts
    {
        Inspector& inspector;
        BrowseState& browse;
        Exports& exports;
        QSettings& settings;
    };

    /// `plots` and `tables` are the panels' own actions.
    ExportMenu(const Parts& parts, const QList<QAction*>& plots, const QList<QAction*>& tables,
               QWidget* parent);

    /// Those that export the selected images.
    const QList<QAction*>& pictureActions() const { return m_pictures; }

    /// Those that ask for one figure or table.
    const QList<QAction*>& kindActions() const { return m_kinds; }
    /// Those that write many files.
    QList<QAction*> batchActions() const { return actions().last(2); }

private:
    Parts m_parts;
    QList<QAction*> m_pictures;
    QList<QAction*> m_kinds;
};

} // namespace apn
