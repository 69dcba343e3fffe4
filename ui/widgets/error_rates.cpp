#include "ui/widgets/error_rates.h"

#include "ui/figures/colours.h"
#include "ui/figures/number_text.h"
#include "ui/state/threshold_state.h"

#include <QPainter>

namespace apn {

ErrorRates::ErrorRates(const ThresholdState& threshold, QWidget* parent)
    : QWidget(parent)
    , m_threshold(&threshold)
{
    setAccessibleName(tr("Error rates at τ"));
    setToolTip(tr(
        "<p>The two kinds of error at τ, on scores that are stored in the model. Held-out images are in "
        "distribution, so rejecting one is an error. The other sets are out of distribution, so accepting "
        "one "
        "is an error.</p><p>The model's own τ was set on these held-out images, which are of seen classes. "
        "Images of other classes may be rejected more often.</p>"));
    connect(m_threshold, &ThresholdState::scoresChanged, this, &ErrorRates::refresh);
    connect(m_threshold, &ThresholdState::tauChanged, this, &ErrorRates::refresh);
    refresh();
}

void ErrorRates::refresh()
{
    m_rows.clear();
    const Calibration* calibration = m_threshold->calibration();
    const std::optional<double> tau = m_threshold->tau();
    if (calibration != nullptr && tau) {
        const std::span<const ScoreDistribution> sets = m_threshold->distributions();
        m_rows.append({.set = tr("held-out, n = %1").arg(sets.front().size()),
                       .rate = tr("%1 wrongly rejected").arg(percentText(sets.front().rejectedShare(*tau)))});
        for (std::size_t index = 0; index < calibration->ood.size(); ++index) {
            const ScoreDistribution& set = sets[index + 1];
            m_rows.append({.set = tr("%1, n = %2")
                                      .arg(QString::fromStdString(calibration->ood[index].name),
                                           QString::number(set.size())),
                           .rate = tr("%1 wrongly accepted").arg(percentText(1 - set.rejectedShare(*tau)))});
        }
    }
    QStringList spoken;
    for (const Row& row : std::as_const(m_rows)) {
        spoken.append(row.set + u": " + row.rate);
    }
    setAccessibleDescription(spoken.join(u'\n'));
    setFixedHeight(static_cast<int>(m_rows.size()) * rowHeight());
    update();
}

void ErrorRates::paintEvent(QPaintEvent* /*event*/)
{
    constexpr int swatch = 22;
    constexpr int gap = 6;
    QPainter painter(this);
    QRect line(swatch + gap, 0, width() - swatch - gap, rowHeight());
    std::size_t set = 0;
    for (const Row& row : std::as_const(m_rows)) {
        const SeriesStyle style = imageSetStyle(set++, palette());
        painter.setPen(QPen(style.colour, 2, style.dash, Qt::FlatCap));
        painter.drawLine(0, line.center().y() + 1, swatch, line.center().y() + 1);
        painter.setPen(palette().color(QPalette::WindowText));
        const int room = line.width() - fontMetrics().horizontalAdvance(row.rate) - gap;
        painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(row.set, Qt::ElideMiddle, room));
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, row.rate);
        line.translate(0, rowHeight());
    }
}

} // namespace apn
