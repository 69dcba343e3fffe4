#include "ui/widgets/browse/browser_delegate.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/drawing/number_text.h"
#include "ui/state/browse/browser_model.h"
#include "ui/state/browse/open_sets.h"

#include <QPainter>
#include <QPainterStateGuard>

namespace apn {
namespace {

constexpr int margin = 4;
constexpr int captionLines = 3;

/// A word on a coloured ground, in a corner of `area`.
void paintFlag(QPainter& painter, const QRect& area, Qt::Alignment corner, const QString& text,
               const QColor& ground, const QColor& ink = Qt::white)
{
    const QFontMetrics metrics = painter.fontMetrics();
    const QString shown = metrics.elidedText(text, Qt::ElideRight, area.width() - 6);
    const QRect flag = QStyle::alignedRect(Qt::LeftToRight, corner,
                                           {metrics.horizontalAdvance(shown) + 6, metrics.height()}, area);
    painter.fillRect(flag, ground);
    painter.setPen(ink);
    painter.drawText(flag, Qt::AlignCenter | Qt::TextSingleLine, shown);
}

} // namespace

BrowserDelegate::BrowserDelegate(const Parts& parts, const BrowserModel& model, QObject* parent)
    : QStyledItemDelegate(parent)
    , m_parts(parts)
    , m_model(&model)
{
}

int BrowserDelegate::tileHeight(int width, const QFontMetrics& metrics)
{
    return (3 * width / 4) + (captionLines * metrics.height()) + margin;
}

void BrowserDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const
{
    const std::optional<std::size_t> position = m_model->positionAt(index);
    if (!position) {
        return;
    }
    const QPainterStateGuard guard(painter);
    const Listing& listing = m_parts.browse.listing();
    QStyleOptionViewItem item = option;
    item.state.setFlag(QStyle::State_Selected, m_parts.selection.contains(listing.keyAt(*position)));
    item.state.setFlag(QStyle::State_HasFocus, false);
    const bool tiles = m_model->tilesPerRow() > 0;
    if (tiles) {
        paintTile(*painter, item, listing.at(*position), listing.remarkAt(*position));
    } else {
        // The end of a path says the most.
        item.textElideMode = index.column() == 0 ? Qt::ElideLeft : Qt::ElideRight;
        QStyledItemDelegate::paint(painter, item, index);
    }
    if (position == m_parts.selection.currentPosition() && (tiles || index.column() == 0) &&
        option.widget->hasFocus()) {
        painter->setPen(QPen(option.palette.text(), 1, Qt::DotLine));
        painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
    }
    const std::optional<double> tau = m_parts.threshold.tau();
    const std::optional<std::size_t> place = tau ? listing.placeOf(*tau) : std::nullopt;
    if (place == position || (place == listing.size() && *position + 1 == listing.size())) {
        paintTauMark(*painter, option, place != position, tiles || index.column() == 0);
    }
}

void BrowserDelegate::paintTile(QPainter& painter, const QStyleOptionViewItem& option, const RankedRow& entry,
                                const Remark& remark) const
{
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    if (selected) {
        painter.fillRect(option.rect.adjusted(1, 1, -1, -1),
                         mixed(option.palette.color(QPalette::Base),
                               option.palette.color(QPalette::Active, QPalette::Highlight), 0.45F));
    }
    const int lineHeight = option.fontMetrics.height();
    const QRect picture =
        option.rect.adjusted(margin, margin, -margin, -(captionLines * lineHeight) - margin);
    paintPicture(painter, option, picture, entry, remark.place);

    QRect line(picture.left(), picture.bottom() + 2, picture.width(), lineHeight);
    const auto write = [&](const QString& text, const QColor& colour, Qt::Alignment side,
                           Qt::TextElideMode elide = Qt::ElideRight) {
        painter.setPen(colour);
        painter.drawText(line, static_cast<int>(side) | Qt::AlignVCenter | Qt::TextSingleLine,
                         option.fontMetrics.elidedText(text, elide, line.width()));
    };
    const QColor ink = option.palette.color(QPalette::Text);
    if (entry.readable) {
        const bool right = entry.correctness == Correctness::Right;
        write(confidenceText(entry.unitScore), ink, Qt::AlignLeft);
        const QColor verdict = right ? acceptedColour(option.palette) : rejectedColour(option.palette);
        write(m_model->text(entry, SortKey::Outcome), selected ? ink : verdict, Qt::AlignRight);
    } else {
        write(m_model->text(entry, SortKey::Name), ink, Qt::AlignLeft, Qt::ElideLeft);
    }
    line.translate(0, lineHeight);
    // A rejected image's class is not to be trusted, so it is quieter.
    const QString second = m_model->text(entry, entry.readable ? SortKey::PredictedClass : SortKey::Outcome);
    write(remark.text.empty() ? second : QString::fromStdString(remark.text),
          m_model->isRejected(entry) && !selected ? secondaryText(option.palette) : ink, Qt::AlignLeft);
    line.translate(0, lineHeight);
    if (const QString truth = m_model->text(entry, SortKey::TrueClass); !truth.isEmpty()) {
        write(tr("true: %1").arg(truth), selected ? ink : secondaryText(option.palette), Qt::AlignLeft);
    }
}

void BrowserDelegate::paintPicture(QPainter& painter, const QStyleOptionViewItem& option, const QRect& area,
                                   const RankedRow& entry, std::optional<Point> place) const
{
    painter.fillRect(area, mixed(option.palette.color(QPalette::Base), Qt::gray, 0.15F));
    const OpenSet* set = m_parts.browse.setOf(entry);
    const bool hasFile = set != nullptr && entry.readable && !entry.image->name.empty();
    const QImage* image = hasFile ? m_parts.thumbnails.find(set->source.pathOf(*entry.image)) : nullptr;
    if (image != nullptr && !image->isNull()) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        const QRectF shown = QStyle::alignedRect(
            Qt::LeftToRight, Qt::AlignCenter, image->size().scaled(area.size(), Qt::KeepAspectRatio), area);
        painter.setOpacity(entry.edit == Edit::Excluded ? 0.3 : 1);
        painter.drawImage(shown, *image);
        painter.setOpacity(1);
        if (place) {
            paintPointerRing(painter,
                             shown.topLeft() + QPointF(place->x * shown.width(), place->y * shown.height()));
        }
    } else if (image != nullptr || !hasFile) {
        painter.setPen(secondaryText(option.palette));
        painter.drawText(area, Qt::AlignCenter, entry.readable ? tr("no image") : tr("unreadable"));
    }
    paintFlags(painter, area, entry);
}

void BrowserDelegate::paintFlags(QPainter& painter, const QRect& area, const RankedRow& entry) const
{
    if (entry.edit != Edit::None) {
        paintFlag(painter, area.adjusted(0, 0, 0, -painter.fontMetrics().height()),
                  Qt::AlignBottom | Qt::AlignLeft, BrowserModel::editText(entry), QColor(0x00, 0x6B, 0x4F));
    }
    if (m_model->isRejected(entry)) {
        paintFlag(painter, area, Qt::AlignTop | Qt::AlignRight, tr("OOD"), QColor(0xB0, 0x4A, 0x00));
    } else if (entry.image->likeNoClass) {
        paintFlag(painter, area, Qt::AlignTop | Qt::AlignRight, tr("no class"), QColor(0x55, 0x55, 0x55));
    }
    if (entry.use != Use::Reporting) {
        // Below the other flag, since a tile has no room for both in a row.
        paintFlag(
            painter,
            area.adjusted(
                0,
                m_model->isRejected(entry) || entry.image->likeNoClass ? painter.fontMetrics().height() : 0,
                0, 0),
            Qt::AlignTop | Qt::AlignRight, m_model->text(entry, SortKey::Split), QColor(0x5B, 0x3A, 0x8C));
    }
    const bool fromOodSet = m_parts.browse.listing().ranking->sets[entry.set].ood;
    const QString tags = m_model->text(entry, SortKey::Tags);
    if (!tags.isEmpty()) {
        paintFlag(painter, area, Qt::AlignBottom | Qt::AlignLeft, tags, QColor(0x00, 0x5A, 0x8C));
    } else if (fromOodSet) {
        paintFlag(painter, area, Qt::AlignBottom | Qt::AlignLeft, m_model->text(entry, SortKey::Set),
                  QColor(0, 0, 0, 160));
    }
}

void BrowserDelegate::paintTauMark(QPainter& painter, const QStyleOptionViewItem& option, bool after,
                                   bool labelled) const
{
    constexpr int thickness = 3;
    const QRect cell = option.rect;
    const QColor ink = option.palette.color(QPalette::Text);
    const bool tiles = m_model->tilesPerRow() > 0;
    const Qt::Alignment corner = tiles ? Qt::AlignTop | (after ? Qt::AlignRight : Qt::AlignLeft)
                                       : Qt::AlignLeft | (after ? Qt::AlignBottom : Qt::AlignTop);
    painter.fillRect(
        QStyle::alignedRect(Qt::LeftToRight, corner,
                            tiles ? QSize(thickness, cell.height()) : QSize(cell.width(), thickness), cell),
        ink);
    if (labelled) {
        paintFlag(painter, cell, corner, QStringLiteral(" τ "), ink, option.palette.color(QPalette::Base));
    }
}

} // namespace apn
