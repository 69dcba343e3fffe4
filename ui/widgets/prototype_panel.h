#pragma once

#include "ui/state/score_reviews.h"
#include "ui/widgets/linked_panel.h"

class QLabel;
class QListWidget;
class QSortFilterProxyModel;
class QTableView;

namespace apn {

class ElidedLabel;
class ReportTableModel;

/// The audit: a row for each prototype, and the selected one's best-matching patches. Clicking a patch opens
/// its image.
class PrototypePanel : public LinkedPanel
{
    Q_OBJECT

public:
    explicit PrototypePanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    void showAudit(const std::shared_ptr<const Audit>& audit);
    void choose(const QModelIndex& row);
    void showPatches(const std::shared_ptr<const Audit>& audit, const std::vector<PatchPicture>& pictures);
    void openPatch(int place);

    ElidedLabel* m_hint;
    QLabel* m_summary;
    ReportTableModel* m_model;
    QSortFilterProxyModel* m_sorted;
    QTableView* m_table;
    QListWidget* m_patches;
    std::shared_ptr<const Audit> m_audit;
    std::string m_chosen; ///< by name, so that it stays while scores stream in
    std::shared_ptr<const Audit> m_picturedAudit;
    std::vector<PatchPicture> m_pictures;
};

} // namespace apn
