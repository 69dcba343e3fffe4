#pragma once

#include "ui/state/editing/lesson_draft.h"

#include <QWidget>

namespace apn {

/// The lesson's photograph under its map. A click marks where the attribute is; so does Space, at a ring that
/// the arrow keys move.
class PointingView : public QWidget
{
    Q_OBJECT

public:
    explicit PointingView(LessonDraft& lesson, QWidget* parent = nullptr);

    /// From the photograph's pixels to this widget's.
    QTransform photoToView() const;
    QSize minimumSizeHint() const override { return {280, 240}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void markAt(const QPointF& onPhoto);

    LessonDraft* m_lesson;
    std::optional<QPointF> m_ring; ///< in fractions of the photograph, once a key has moved it
};

} // namespace apn
