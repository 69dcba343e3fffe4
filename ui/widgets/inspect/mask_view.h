#pragma once

#include "ui/state/inspect/inspector.h"
#include "ui/state/inspect/what_if_state.h"

#include <QWidget>

#include <optional>

namespace apn {

/// The crop with the what-if masks, and the peak of the attribute that then supplies the confidence. Dragging
/// masks a rectangle.
class MaskView : public QWidget
{
    Q_OBJECT

public:
    MaskView(Inspector& inspector, WhatIfState& whatIf, QWidget* parent = nullptr);

    /// Where the crop is drawn.
    QRectF pictureRect() const;

    QSize minimumSizeHint() const override { return {96, 96}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    Inspector& m_inspector;
    WhatIfState& m_whatIf;
    std::optional<QRectF> m_dragged;
};

} // namespace apn
