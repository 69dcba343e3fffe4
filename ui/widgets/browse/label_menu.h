#pragma once

#include "ui/state/browse/selection_commands.h"

#include <QMenu>

namespace apn {

/// Relabels, accepts and excludes the selected images.
class LabelMenu : public QMenu
{
    Q_OBJECT

public:
    LabelMenu(const SelectionParts& parts, QWidget* parent);

    /// The edits. Their keys are plain letters, so they work only inside a widget that has these actions.
    const QList<QAction*>& edits() const { return m_edits; }
    /// Undo and Redo, for labels and tags alike.
    const QList<QAction*>& history() const { return m_history; }

private:
    void askForLabel();

    SelectionParts m_parts;
    QList<QAction*> m_edits;
    QList<QAction*> m_history;
};

} // namespace apn
