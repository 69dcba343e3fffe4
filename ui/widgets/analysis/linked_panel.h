#pragma once

#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/threshold_state.h"
#include "ui/widgets/common/exportable_panel.h"

namespace apn {

class ThemedPlot;

/// A panel of numbers that follow the filter, with the filter's label under its controls.
class LinkedPanel : public ExportablePanel
{
    Q_OBJECT

public:
    struct Parts
    {
        OpenSets& openSets;
        BrowseState& browse;
        ThresholdState& threshold;
        TaskRunner& tasks;
        Exports& exports;
    };

    explicit LinkedPanel(const Parts& parts, QWidget* parent = nullptr);

protected:
    const Parts& parts() const { return m_parts; }
    /// Adds the plot, and makes what is chosen in it the filter's range of confidence.
    void addPlot(ThemedPlot* plot);
    /// Why there are no labelled images to draw.
    QString whyUnlabelled() const;

private:
    Parts m_parts;
};

} // namespace apn
