#pragma once

#include "core/sets/confusion.h"
#include "ui/drawing/page.h"

#include <QPalette>

namespace apn {

/// A confusion matrix laid out in an area, for the screen and for paper. Classes are named where their rows
/// have room. A right answer is blue and an error red, the stronger the larger its share of the true class.
class ConfusionGrid
{
public:
    ConfusionGrid() = default;
    /// With `most` at 0 it has as many of the most confused classes as can be named. The confusion must
    /// outlive it.
    ConfusionGrid(const Confusion& confusion, std::size_t most, const QFont& font, const QRectF& area);

    std::size_t classCount() const { return m_names.size(); }
    const QStringList& names() const { return m_names; }
    /// What it fills of the area.
    double height() const { return m_height; }
    /// That with an image which lies nearest to the point, within `reach`.
    std::optional<ConfusionCell> cellAt(const QPointF& point, double reach) const;
    /// Empty if it is not shown.
    QRectF rectOf(const ConfusionCell& cell) const;

    void paint(QPainter& painter, const QPalette& palette) const;

private:
    void paintCells(QPainter& painter, const QPalette& palette) const;
    void paintNames(QPainter& painter) const;

    const Confusion* m_confusion = nullptr;
    QFont m_font;
    QStringList m_names;
    std::vector<int> m_places; ///< per class of the ranking: its row and column, or −1
    QRectF m_area;
    QRectF m_grid;
    double m_step = 0;
    double m_nameWidth = 0; ///< 0 if there is no room for names
    double m_height = 0;
};

/// Throws Error if it does not fit.
Drawing drawConfusion(const std::shared_ptr<const Confusion>& confusion, std::size_t most, Page page);

} // namespace apn
