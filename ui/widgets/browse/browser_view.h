#pragma once

#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/selection.h"
#include "ui/state/browse/tag_store.h"
#include "ui/state/browse/threshold_state.h"
#include "ui/state/common/thumbnails.h"
#include "ui/state/wiring/workspace_keeper.h"

#include <QTableView>

namespace apn {

class BrowserModel;

/// The listing as a grid of thumbnails or as a table. Both are a table view with cells of a fixed size, which
/// lays out a million images as fast as ten. The selection is the workspace's, and not Qt's.
class BrowserView : public QTableView
{
    Q_OBJECT

public:
    struct Parts
    {
        OpenSets& openSets;
        TagStore& tags;
        BrowseState& browse;
        Selection& selection;
        ThresholdState& threshold;
        Thumbnails& thumbnails;
        WorkspaceKeeper& keeper;
        QSettings& settings;
    };

    explicit BrowserView(const Parts& parts, QWidget* parent = nullptr);

    /// Selects the first image past τ, sorting by confidence if need be.
    void goToTau();

    /// The least width of a tile, in digits of the font. It is kept in the settings.
    int tileSize() const;
    void setTileSize(int digits);
    static constexpr int smallestTile = 12;
    static constexpr int largestTile = 48;

    QSize sizeHint() const override { return {400, 400}; }

signals:
    void tileSizeChanged(int digits);
    /// The user wants a closer look at the current image.
    void inspectionRequested();

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* /*event*/) override {}
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    void arrange();
    void showSorting();
    void followListing();
    void showCurrent();

    Parts m_parts;
    BrowserModel* m_model;
    bool m_shortlisted = false;
    bool m_reordered = false; ///< the next listing is of another filter or order, and not only of more scores
    bool m_seekingTau = false;
    bool m_tableArranged = false;
};

} // namespace apn
