#pragma once

#include "ui/widgets/inspect/verdict_panel.h"

class QSplitter;

namespace apn {

class HeatmapState;
class HeatmapStrip;
class PhotoView;

/// One image: its verdict, its photograph, and its three heatmaps on whichever side leaves the photograph
/// larger.
class ImageView : public QWidget
{
    Q_OBJECT

public:
    ImageView(const VerdictPanel::Parts& parts, HeatmapState& heatmaps, QWidget* parent = nullptr);

    const VerdictPanel& verdict() const { return *m_verdict; }
    PhotoView& photo() const { return *m_photo; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    VerdictPanel* m_verdict;
    QSplitter* m_splitter;
    PhotoView* m_photo;
    HeatmapStrip* m_strip;
    bool m_splitByUser = false;
};

} // namespace apn
