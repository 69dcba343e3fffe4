#pragma once

#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"

#include <QAbstractButton>

namespace apn {

struct HeatmapLayer;

/// The crop under the heatmap of one of the top attributes. Clicking it puts that map on the large
/// photograph.
class HeatmapPanel : public QAbstractButton
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        HeatmapState& heatmaps;
    };

    HeatmapPanel(const Parts& parts, std::size_t rank, QWidget* parent = nullptr);

    /// Where the crop is drawn.
    QRectF pictureRect() const;
    /// The line under the picture: the peak, or the value under the pointer.
    QString valueText() const;
    /// What the name and the value take of the height.
    int captionHeight() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// Null while there is no explanation, or if the model has fewer attributes.
    const HeatmapLayer* layer() const;
    void refresh();

    Parts m_parts;
    std::size_t m_rank;
    std::vector<QImage> m_patches; ///< of training images, which stand beside the crop
};

} // namespace apn
