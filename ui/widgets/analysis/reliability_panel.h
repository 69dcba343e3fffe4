#pragma once

#include "ui/state/browse/score_reviews.h"
#include "ui/widgets/analysis/linked_panel.h"

class QAction;
class QSpinBox;

namespace apn {

class ReliabilityPlot;
struct ReliabilityBin;

/// The reliability diagram and its settings. Clicking a bin lists its images.
class ReliabilityPanel : public LinkedPanel
{
    Q_OBJECT

public:
    ReliabilityPanel(const Parts& linked, ScoreReviews& reviews, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    bool showsRecalibration() const;
    DiagramStyle diagramStyle() const;
    QString whyEmpty() const;
    void markImage();
    void showBinning();
    void listBin(const ReliabilityBin& bin, std::size_t series);

    ScoreReviews& m_reviews;
    ReliabilityPlot* m_plot;
    QSpinBox* m_bins;
    QComboBox* m_spacing = nullptr;
    QAction* m_acceptedOnly = nullptr;
    QAction* m_bySeen = nullptr;
    QAction* m_recalibrated = nullptr;
    QAction* m_dots = nullptr;
};

} // namespace apn
