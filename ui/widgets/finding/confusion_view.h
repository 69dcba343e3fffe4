#pragma once

#include "ui/plots/confusion_painting.h"

#include <QWidget>

namespace apn {

/// The confusion matrix. A cell tells its classes under the pointer, and a click chooses it.
class ConfusionView : public QWidget
{
    Q_OBJECT

public:
    explicit ConfusionView(QWidget* parent = nullptr);

    /// With all its classes, or with as many of the most confused ones as can be named.
    void setConfusion(const std::shared_ptr<const Confusion>& confusion, bool allClasses);
    /// By its place among the confusion's cells.
    void mark(std::size_t cell);
    const ConfusionGrid& grid() const { return m_grid; }

signals:
    void chosen(std::size_t cell);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void arrange();

    std::shared_ptr<const Confusion> m_confusion;
    bool m_allClasses = false;
    ConfusionGrid m_grid;
    std::optional<ConfusionCell> m_marked;
};

} // namespace apn
