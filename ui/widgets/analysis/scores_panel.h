#pragma once

#include "core/reporting/table.h"
#include "ui/state/browse/score_reviews.h"
#include "ui/state/inspect/inspector.h"
#include "ui/widgets/analysis/linked_panel.h"

class QLabel;
class QTableWidget;
class QToolButton;

namespace apn {

class CurvePlot;

/// Every score's curve and figures, for errors and for each OOD set, and the recalibrations. Activating a row
/// makes its score drive τ and the browser.
class ScoresPanel : public LinkedPanel
{
    Q_OBJECT

public:
    ScoresPanel(const Parts& linked, Inspector& inspector, ScoreReviews& reviews, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    /// Absent for errors.
    std::optional<std::size_t> oodSet() const;
    std::optional<double> inspectedValue(Score score) const;
    bool showsRecalibrations() const;
    void showTable();
    /// That of the selected row, unless it is the chosen one or there are no images to list.
    std::optional<Score> otherScore() const;

    Inspector& m_inspector;
    ScoreReviews& m_reviews;
    QComboBox* m_target;
    QComboBox* m_view;
    CurvePlot* m_plot;
    QTableWidget* m_table;
    QLabel* m_note;
    QToolButton* m_disagreements;
    Table m_scores;
    Table m_recalibrations;
};

} // namespace apn
