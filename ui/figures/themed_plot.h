#pragma once

#include <qcustomplot.h>

#include <optional>

namespace apn {

/// A plot over confidence that follows the widget's palette and font, and can mark the current image.
class ThemedPlot : public QCustomPlot
{
    Q_OBJECT

public:
    explicit ThemedPlot(QWidget* parent = nullptr);

    /// Draws a labelled line at this confidence, or takes it away.
    void markImage(std::optional<double> confidence);
    std::optional<double> markedImage() const { return m_marked; }

    QSize minimumSizeHint() const override { return {240, 150}; }
    QSize sizeHint() const override { return {360, 240}; }

protected:
    /// Colours what the subclass added. Subclasses call restyle() once they have added it.
    virtual void styleContent() = 0;
    void restyle();
    void changeEvent(QEvent* event) override;

    /// Text in the plot's font, which restyle() keeps so.
    QCPItemText* addText(const QString& layerName = QStringLiteral("overlay"));
    /// A vertical line, for placeVertical().
    QCPItemStraightLine* addVertical(const QString& layerName);
    static void placeVertical(QCPItemStraightLine* line, double x);

    /// Shows a sentence in the middle of a plot that has nothing to draw; empty hides it.
    void setPlaceholder(const QString& text);

private:
    std::optional<double> m_marked;
    QCPItemStraightLine* m_markLine;
    QCPItemText* m_markLabel;
    QCPItemText* m_placeholder;
};

} // namespace apn
