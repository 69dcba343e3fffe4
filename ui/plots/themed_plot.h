#pragma once

#include <qcustomplot.h>

#include <optional>

namespace apn {

/// Nothing that is plotted is below 0, so that part of an axis is free for other things.
template <typename Ticker>
class TicksFromZero : public Ticker
{
protected:
    QVector<double> createTickVector(double step, const QCPRange& range) override
    {
        QVector<double> ticks = Ticker::createTickVector(step, range);
        ticks.removeIf([step](double tick) { return tick < -step / 2; });
        return ticks;
    }
};

/// A plot that follows the widget's palette and font. It tells a click from a drag, and where its x axis is
/// confidence it can mark the current image.
class ThemedPlot : public QCustomPlot
{
    Q_OBJECT

public:
    explicit ThemedPlot(QWidget* parent = nullptr);

    /// Draws a labelled line at this confidence, or takes it away.
    void markImage(std::optional<double> confidence);
    std::optional<double> markedImage() const { return m_marked; }

    /// Without this, the plot takes no click or drag as a choice of images.
    void setChoosing(bool choosing) { m_choosing = choosing; }

    /// Black on white, in this font, which has a size in pixels. Lines and marks grow with it. Call it first.
    void putOnPaper(const QFont& paperFont);
    /// A length that suits the screen, in this plot's own pixels.
    double scaled(double length) const { return length * m_scale; }
    int rounded(double length) const { return qRound(scaled(length)); }
    /// Applies palette, font and scale. Subclasses call it once they have added content.
    void restyle();
    /// A legend for the plottables that are added to it, inside the axes.
    void showLegend(bool shown, Qt::Alignment place);

    QSize minimumSizeHint() const override { return {240, 130}; }
    QSize sizeHint() const override { return {360, 240}; }

signals:
    /// The user chose the images with a confidence in (low, high].
    void rangeChosen(double low, double high);

protected:
    bool isChoosing() const { return m_choosing; }
    virtual void clicked(const QPointF& /*position*/) {}
    /// By default, it chooses the confidences between the two.
    virtual void dragged(const QPointF& from, const QPointF& to);
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}

    /// Styles what the subclass added.
    virtual void styleContent() = 0;
    bool isOnPaper() const { return m_onPaper; }
    /// Soon, and only on the screen: paper is drawn when it is asked for.
    void redraw();
    void changeEvent(QEvent* event) override;

    /// Text in the plot's font, which restyle() keeps so.
    QCPItemText* addText(const QString& layerName = QStringLiteral("overlay"));
    /// A vertical line, for placeVertical().
    QCPItemStraightLine* addVertical(const QString& layerName);
    static void placeVertical(QCPItemStraightLine* line, double x);

    /// Shows a sentence in the middle of a plot that has nothing to draw; empty hides it.
    void setPlaceholder(const QString& text);

    /// For a plot that has other text where the mark's label would be.
    void dropMarkLabel() { m_markLabel->setText({}); }

private:
    void alignMarkLabel();

    std::optional<double> m_marked;
    QCPItemStraightLine* m_markLine;
    QCPItemText* m_markLabel;
    QCPItemText* m_placeholder;
    QCPItemRect* m_band;
    std::optional<QPointF> m_pressed;
    bool m_choosing = false;
    bool m_onPaper = false;
    double m_scale = 1;
};

} // namespace apn
