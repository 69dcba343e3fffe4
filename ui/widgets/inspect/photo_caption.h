#pragma once

#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/model_runner.h"

#include <QWidget>

class QPushButton;

namespace apn {

class ElidedLabel;

/// Says what is drawn on the photograph, and offers the way back from one attribute to the top ones.
class PhotoCaption : public QWidget
{
    Q_OBJECT

public:
    PhotoCaption(ModelRunner& runner, HeatmapState& heatmaps, QWidget* parent = nullptr);

private:
    void refresh();

    ModelRunner& m_runner;
    HeatmapState& m_heatmaps;
    ElidedLabel* m_text;
    QPushButton* m_back;
};

} // namespace apn
