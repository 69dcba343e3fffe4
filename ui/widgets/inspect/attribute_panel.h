#pragma once

#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QSortFilterProxyModel;
class QTableView;

namespace apn {

class AttributeTableModel;

/// The table of every attribute, with its search field. The selected row's heatmap goes on the photograph.
/// Its actions() are the find and copy commands.
class AttributePanel : public QWidget
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        HeatmapState& heatmaps;
    };

    explicit AttributePanel(const Parts& parts, QWidget* parent = nullptr);

    QSize sizeHint() const override { return {340, 400}; }

private:
    void setUpTable();
    void search(const QString& words);
    void selectFromTable();
    void followSelection();
    /// The selected rows or, with none, all that the search leaves.
    void copyRows() const;

    Parts m_parts;
    AttributeTableModel* m_model;
    QSortFilterProxyModel* m_proxy;
    QLineEdit* m_search;
    QTableView* m_table;
    QLabel* m_count;
    bool m_syncing = false; ///< the table's selection is being changed by this class, not by the user
};

} // namespace apn
