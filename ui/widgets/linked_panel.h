#pragma once

#include "ui/widgets/exportable_panel.h"

namespace apn {

class ThemedPlot;

/// A panel of numbers that follow the filter, with the filter's label under its controls.
class LinkedPanel : public ExportablePanel
{
    Q_OBJECT

public:
    explicit LinkedPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    /// Adds the plot, and makes what is chosen in it the filter's range of confidence.
    void addPlot(ThemedPlot* plot);
    /// Why there are no labelled images to draw.
    QString whyUnlabelled() const;
};

} // namespace apn
