#pragma once

#include "ui/state/common/thumbnails.h"
#include "ui/state/editing/prototype_draft.h"

#include <QDialog>

class QSortFilterProxyModel;
class QTableView;

namespace apn {

class ModelShelf;
class PathField;

/// Renames, mutes, merges, deletes and teaches the loaded model's prototypes, and saves the result as a new
/// model. It deletes itself when it closes.
class PrototypeDialog : public QDialog
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner; ///< which must be Ready
        Thumbnails& thumbnails;
        ModelShelf& models;
    };

    PrototypeDialog(const Parts& parts, QWidget* parent);
    ~PrototypeDialog() override;
    Q_DISABLE_COPY_MOVE(PrototypeDialog)

    PrototypeDraft& draft() { return m_draft; }
    void select(std::size_t prototype);
    /// Opens the dialog that teaches one.
    void teach();

    void accept() override;
    /// It asks before it drops any edits.
    void reject() override;

protected:
    /// Enter in the search field must not save.
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* makeCommands();
    PrototypeDraft::Rows selectedRows() const;

    Parts m_parts;
    PrototypeDraft m_draft;
    QSortFilterProxyModel* m_found;
    QTableView* m_table;
    PathField* m_output = nullptr;
};

} // namespace apn
