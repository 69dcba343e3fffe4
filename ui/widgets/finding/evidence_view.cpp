#include "ui/widgets/finding/evidence_view.h"

#include "ui/drawing/colours.h"
#include "ui/state/common/plain_text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyle>

namespace apn {

EvidenceView::EvidenceView(const FindState& find, QWidget* parent)
    : QWidget(parent)
    , m_find(&find)
{
    setObjectName("evidence");
    setAccessibleName(tr("Evidence"));
    connect(m_find, &FindState::evidenceChanged, this, [this] {
        QStringList words{m_find->evidence().heading};
        std::ranges::transform(m_find->evidence().exhibits, std::back_inserter(words), &Exhibit::caption);
        setAccessibleDescription(words.join(u'\n'));
        update();
    });
}

QRect EvidenceView::headingRect() const
{
    return fontMetrics().boundingRect(rect(), Qt::TextWordWrap, m_find->evidence().heading);
}

QList<QRect> EvidenceView::tiles() const
{
    const int count = static_cast<int>(m_find->evidence().exhibits.size());
    const QRect room = rect().adjusted(0, headingRect().height() + 4, 0, 0);
    const int captions = (2 * fontMetrics().height()) + 4;
    const auto sideWith = [&](int columns) {
        return std::min(room.width() / columns,
                        (room.height() / ((count + columns - 1) / columns)) - captions);
    };
    const int columns = count > 0 && sideWith(count) > sideWith(2) ? count : 2;
    QList<QRect> all;
    for (int index = 0; index < count; ++index) {
        const QSize size(room.width() / columns, sideWith(columns) + captions);
        all.append({room.topLeft() + QPoint(index % columns * size.width(), index / columns * size.height()),
                    size - QSize(4, 4)});
    }
    return all;
}

void EvidenceView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawText(rect(), Qt::TextWordWrap, m_find->evidence().heading);
    const int line = fontMetrics().height();
    for (auto exhibit = m_find->evidence().exhibits.begin(); const QRect& tile : tiles()) {
        const auto& [picture, caption] = *exhibit++;
        const QRect above = tile.adjusted(0, 0, 0, -2 * line);
        painter.drawImage(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignHCenter | Qt::AlignBottom,
                                              picture.size().scaled(above.size(), Qt::KeepAspectRatio),
                                              above),
                          picture);
        for (const int row : {0, 1}) {
            painter.setPen(row == 0 ? palette().color(QPalette::WindowText) : secondaryText(palette()));
            painter.drawText(
                QRect(tile.left(), above.bottom() + (row * line) + 1, tile.width(), line),
                Qt::AlignCenter | Qt::TextSingleLine,
                fontMetrics().elidedText(caption.section(u'\n', row, row), Qt::ElideMiddle, tile.width()));
        }
    }
}

bool EvidenceView::event(QEvent* event)
{
    if (const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr) {
        const QList<QRect> all = tiles();
        const auto tile =
            std::ranges::find_if(all, [&](const QRect& one) { return one.contains(help->pos()); });
        setToolTip(tile == all.end() ? QString()
                                     : plainToolTip(m_find->evidence().exhibits[tile - all.begin()].caption));
    }
    return QWidget::event(event);
}

} // namespace apn
