#pragma once

#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"

#include <QWidget>

class QPushButton;

namespace apn {

class ElidedLabel;

/// Says what is drawn on the photograph, and offers the way back from one attribute to the top ones.
class PhotoCaption : public QWidget
{
    Q_OBJECT

public:
    PhotoCaption(ModelRunner& runner, Inspector& inspector, HeatmapState& heatmaps,
                 QWidget* parent = nullptr);

private:
    void refresh();

    ModelRunner& m_runner;
    Inspector& m_inspector;
    HeatmapState& m_heatmaps;
    ElidedLabel* m_text;
    QPushButton* m_back;
    QPushButton* m_resetCrop;
};

} // namespace apn
