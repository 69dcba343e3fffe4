#include "ui/widgets/browse/browser_view.h"

#include "ui/drawing/colours.h"
#include "ui/state/browse/browser_model.h"
#include "ui/widgets/browse/browser_delegate.h"
#include "ui/widgets/common/plain_table.h"

#include <QKeyEvent>
#include <QPainter>
#include <QSettings>

namespace apn {
namespace {

constexpr const char* tileSizeKey = "browser/tileSize";

} // namespace

BrowserView::BrowserView(const Parts& parts, QWidget* parent)
    : QTableView(parent)
    , m_parts(parts)
    , m_model(
          new BrowserModel({.tags = parts.tags, .browse = parts.browse, .threshold = parts.threshold}, this))
{
    setAccessibleName(tr("Images"));
    setToolTip(tr("Select an image to see it, and double-click for a closer look. Right-click to tag or "
                  "export the selection"));
    setModel(m_model);
    setItemDelegate(new BrowserDelegate({.browse = m_parts.browse,
                                         .selection = m_parts.selection,
                                         .threshold = m_parts.threshold,
                                         .thumbnails = m_parts.thumbnails},
                                        *m_model, this));
    makePlain(*this);
    setSelectionMode(NoSelection);
    setVerticalScrollBarPolicy(
        Qt::ScrollBarAlwaysOn); // or the tiles' width would decide whether it is needed
    setHorizontalScrollMode(ScrollPerPixel);
    setAutoScroll(false);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSortIndicatorShown(true);

    const auto repaint = [this] { viewport()->update(); };
    const auto reorder = [this] { m_reordered = true; };
    BrowseState& browse = m_parts.browse;
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [&browse](int section) {
        const auto key = BrowserModel::keyAt(section);
        browse.setSorting({.key = key,
                           .descending = key == browse.sorting().key ? !browse.sorting().descending
                                                                     : key == SortKey::Confidence});
    });
    connect(&browse, &BrowseState::sortingChanged, this, &BrowserView::showSorting);
    connect(&browse, &BrowseState::sortingChanged, this, reorder);
    connect(&browse, &BrowseState::filterChanged, this, reorder);
    connect(&browse, &BrowseState::listingChanged, this, &BrowserView::followListing);
    connect(&m_parts.selection, &Selection::picked, this, &BrowserView::showCurrent);
    connect(&m_parts.selection, &Selection::changed, this, repaint);
    connect(&m_parts.threshold, &ThresholdState::tauChanged, this, repaint);
    connect(&m_parts.thumbnails, &Thumbnails::ready, this, repaint);
    connect(&m_parts.keeper, &WorkspaceKeeper::tableViewChanged, this, [this] {
        arrange();
        showCurrent();
    });
    arrange();
}

int BrowserView::tileSize() const
{
    constexpr int usual = 17;
    return std::clamp(m_parts.settings.value(tileSizeKey, usual).toInt(), smallestTile, largestTile);
}

void BrowserView::setTileSize(int digits)
{
    if (digits != tileSize()) {
        m_parts.settings.setValue(tileSizeKey, std::clamp(digits, smallestTile, largestTile));
        arrange();
        emit tileSizeChanged(tileSize());
    }
}

void BrowserView::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers().testFlag(Qt::ControlModifier) && event->angleDelta().y() != 0) {
        setTileSize(tileSize() + (event->angleDelta().y() > 0 ? 2 : -2));
    } else {
        QTableView::wheelEvent(event);
    }
}

void BrowserView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->modifiers() == Qt::NoModifier && event->button() == Qt::LeftButton &&
        m_model->positionAt(indexAt(event->pos()))) {
        emit inspectionRequested();
    } else {
        mousePressEvent(event);
    }
}

void BrowserView::arrange()
{
    const int digit = fontMetrics().horizontalAdvance(u'0');
    const bool table = m_parts.keeper.isTableView();
    const int tiles = table ? 0 : std::max(1, viewport()->width() / (tileSize() * digit));
    if (table && m_model->tilesPerRow() == 0 && m_tableArranged) {
        return; // the user may have resized its columns
    }
    const std::optional<std::size_t> top = m_model->positionAt(indexAt({1, 1}));
    m_model->setTilesPerRow(tiles);
    m_tableArranged = table;
    horizontalHeader()->setVisible(table);
    setHorizontalScrollBarPolicy(table ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
    if (table) {
        verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        int section = 0;
        for (const int digits : {20, 13, 11, 22, 22, 24, 10, 12, 16}) {
            horizontalHeader()->resizeSection(section++, digits * digit);
        }
        showSorting();
    } else {
        const int width = viewport()->width() / tiles;
        verticalHeader()->setDefaultSectionSize(BrowserDelegate::tileHeight(width, fontMetrics()));
        for (int section = 0; section < tiles; ++section) {
            horizontalHeader()->resizeSection(section, width);
        }
    }
    if (top) {
        scrollTo(m_model->indexAt(*top), PositionAtTop);
    }
}

void BrowserView::showSorting()
{
    const Sorting sorting = m_parts.browse.sorting();
    horizontalHeader()->setSortIndicator(BrowserModel::columnOf(sorting.key),
                                         sorting.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void BrowserView::followListing()
{
    if (std::exchange(m_seekingTau, false)) {
        goToTau();
    } else if (std::exchange(m_shortlisted, m_parts.browse.listing().shortlist != nullptr) &&
               !m_shortlisted) {
        showCurrent();
    } else if (std::exchange(m_reordered, false)) {
        scrollToTop();
        // The photograph should be one of those that are listed.
        if (!m_parts.selection.currentPosition() && m_parts.browse.listing().size() > 0) {
            m_parts.selection.pick(0);
        }
    }
    viewport()->update();
}

void BrowserView::showCurrent()
{
    if (const std::optional<std::size_t> position = m_parts.selection.currentPosition()) {
        const QModelIndex cell = m_model->indexAt(*position);
        scrollTo(m_model->tilesPerRow() > 0
                     ? cell
                     : cell.siblingAtColumn(std::max(0, columnAt(viewport()->width() / 2))));
    }
}

void BrowserView::goToTau()
{
    const Listing& listing = m_parts.browse.listing();
    const std::optional<double> tau = m_parts.threshold.tau();
    if (!tau || listing.size() == 0) {
        return;
    }
    if (const std::optional<std::size_t> place = listing.placeOf(*tau)) {
        const std::size_t position = std::min(*place, listing.size() - 1);
        m_reordered = false;
        m_parts.selection.pick(position);
        scrollTo(m_model->indexAt(position), PositionAtCenter);
    } else {
        m_seekingTau = true;
        m_parts.browse.setSorting({});
    }
}

void BrowserView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        arrange();
    }
}

void BrowserView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (m_model->rowCount() > 0) {
        return;
    }
    QString hint = tr("No image passes the filter.\nCtrl+L clears it.");
    if (m_parts.openSets.sets().empty()) {
        hint = tr("Drop a dataset or a folder of images here, or use Open ▸ Open Dataset or Folder.");
    } else if (m_parts.browse.filter() == Filter() && !m_parts.openSets.isBusy() &&
               m_parts.browse.analysis()->leftOut.all() > 0) {
        hint = tr(
            "All these images trained or calibrated the model. Browse ▸ Include Training Images shows them.");
    } else if (m_parts.browse.filter() == Filter() || m_parts.openSets.isBusy()) {
        hint = tr("Images appear here as they are scored.");
    }
    QPainter painter(viewport());
    painter.setPen(secondaryText(palette()));
    painter.drawText(viewport()->rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, hint);
}

void BrowserView::mousePressEvent(QMouseEvent* event)
{
    const std::optional<std::size_t> position = m_model->positionAt(indexAt(event->pos()));
    Selection& selection = m_parts.selection;
    // A right click on the selection is for its menu.
    if (!position || (event->button() == Qt::RightButton &&
                      selection.contains(m_parts.browse.listing().keyAt(*position)))) {
        return;
    }
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        selection.pick(*position, Selection::Mode::Toggle);
    } else {
        selection.pick(*position, event->modifiers().testFlag(Qt::ShiftModifier) ? Selection::Mode::Extend
                                                                                 : Selection::Mode::Replace);
    }
}

void BrowserView::keyPressEvent(QKeyEvent* event)
{
    const std::ptrdiff_t row = std::max(1, m_model->tilesPerRow());
    const std::ptrdiff_t page =
        row * std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
    const auto all = static_cast<std::ptrdiff_t>(m_parts.browse.listing().size());
    const std::map<int, std::ptrdiff_t> steps{
        {Qt::Key_Left, -1},      {Qt::Key_Right, 1},       {Qt::Key_Up, -row},   {Qt::Key_Down, row},
        {Qt::Key_PageUp, -page}, {Qt::Key_PageDown, page}, {Qt::Key_Home, -all}, {Qt::Key_End, all}};
    if (const auto step = steps.find(event->key()); step != steps.end()) {
        m_parts.selection.step(step->second, event->modifiers().testFlag(Qt::ShiftModifier)
                                                 ? Selection::Mode::Extend
                                                 : Selection::Mode::Replace);
    } else if (event->matches(QKeySequence::SelectAll)) {
        m_parts.selection.selectAll();
    } else {
        event->ignore();
    }
}

bool BrowserView::event(QEvent* event)
{
    // Elsewhere in the window, these keys are shortcuts.
    const auto* key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key != nullptr && (key->key() == Qt::Key_Left || key->key() == Qt::Key_Right)) {
        event->accept();
        return true;
    }
    return QTableView::event(event);
}

} // namespace apn
