#pragma once

#include "ui/widgets/linked_panel.h"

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
    explicit ReliabilityPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    bool showsRecalibration() const;
    QString whyEmpty() const;
    void markImage();
    void showBinning();
    void listBin(const ReliabilityBin& bin, std::size_t series);

    ReliabilityPlot* m_plot;
    QSpinBox* m_bins;
    QComboBox* m_spacing = nullptr;
    QAction* m_acceptedOnly = nullptr;
    QAction* m_bySeen = nullptr;
    QAction* m_recalibrated = nullptr;
};

} // namespace apn
