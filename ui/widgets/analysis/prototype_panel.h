#pragma once

#include "ui/state/browse/score_reviews.h"
#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/model_runner.h"
#include "ui/widgets/analysis/linked_panel.h"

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
    PrototypePanel(const Parts& linked, ModelRunner& runner, HeatmapState& heatmaps, ScoreReviews& reviews,
                   std::function<void(const RankedImages&, const RankedRow&)> inspect,
                   QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    void showAudit(const std::shared_ptr<const Audit>& audit);
    void choose(const QModelIndex& row);
    void showPatches(const std::shared_ptr<const Audit>& audit, const std::vector<PatchPicture>& pictures);
    void openPatch(int place);

    ModelRunner& m_runner;
    HeatmapState& m_heatmaps;
    ScoreReviews& m_reviews;
    std::function<void(const RankedImages&, const RankedRow&)> m_inspect;
    ElidedLabel* m_hint;
    QLabel* m_summary;
    ReportTableModel* m_model;
    QSortFilterProxyModel* m_sorted;
    QTableView* m_table;
    QListWidget* m_patches;
    std::shared_ptr<const Audit> m_audit;
    std::string m_chosen;                 ///< by name, so that it stays while scores stream in
    std::optional<int> m_patchesAskedFor; ///< of this analysis. A new τ leaves them as they are
    std::shared_ptr<const Audit> m_picturedAudit;
    std::vector<PatchPicture> m_pictures;
};

} // namespace apn
