#pragma once

#include "ui/drawing/page.h"
#include "ui/state/common/latest_task.h"

#include <QImage>
#include <QWidget>

namespace apn {

/// A figure as its file will have it, as large as fits or at its size on paper. It is faint while disabled.
class DrawingView : public QWidget
{
    Q_OBJECT

public:
    explicit DrawingView(QWidget* parent = nullptr);

    void setDrawing(std::optional<Drawing> drawing);
    void setActualSize(bool actual);
    bool isBusy() const { return m_painting.isBusy(); }
    /// What is on the screen.
    const QImage& image() const { return m_image; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    std::optional<Drawing> m_drawing;
    QImage m_image;
    bool m_actualSize = false;
    LatestTask m_painting;
};

} // namespace apn
