#include "ui/widgets/analysis/error_rates.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"

#include <QPainter>

namespace apn {
namespace {

QStringList rowOf(const std::string& name, bool stored, const ScoreDistribution& scores, bool ood,
                  std::optional<double> tau)
{
    const QString own = QString::fromStdString(name);
    const QString shown = stored ? ErrorRates::tr("%1 (stored)").arg(own) : own;
    if (!tau || scores.size() == 0) {
        return {shown, QString::number(scores.size()), {}, {}};
    }
    const std::size_t rejected = scores.rejectedCount(*tau);
    const double share = scores.rejectedShare(*tau);
    return {shown, QString::number(scores.size() - rejected), QString::number(rejected),
            percentText(ood ? 1 - share : share)};
}

} // namespace

ErrorRates::ErrorRates(const BrowseState& browse, const ThresholdState& threshold, QWidget* parent)
    : QWidget(parent)
    , m_browse(browse)
    , m_threshold(threshold)
{
    setAccessibleName(tr("Counts and error rates at τ"));
    setToolTip(tr("<p>The first row is in distribution, so rejecting one of its images is an error. The "
                  "other rows are out "
                  "of distribution, so accepting one is an error. The errors are in bold.</p><p>A "
                  "<i>stored</i> set has the "
                  "scores that were saved in the model. It is shown until you open a set of that kind.</p>"));
    connect(&m_browse, &BrowseState::analysisChanged, this, &ErrorRates::refresh);
    connect(&m_threshold, &ThresholdState::tauChanged, this, &ErrorRates::refresh);
    refresh();
}

void ErrorRates::refresh()
{
    const Analysis& analysis = *m_browse.analysis();
    const std::optional<double> tau = m_threshold.tau();
    m_rows.clear();
    if (!analysis.ranking->sets.empty()) {
        m_rows.append(rowOf(analysis.inName.empty() ? tr("in distribution").toStdString() : analysis.inName,
                            analysis.inStored, analysis.inDistribution, false, tau));
    }
    for (const OodDistribution& set : analysis.ood) {
        m_rows.append(rowOf(set.name, set.stored, set.scores, true, tau));
    }
    QStringList spoken;
    for (const QStringList& row : std::as_const(m_rows)) {
        spoken.append(tr("%1: %2 accepted, %3 rejected, %4 wrong").arg(row[0], row[1], row[2], row[3]));
    }
    setAccessibleDescription(spoken.join(u'\n'));
    setFixedHeight(m_rows.isEmpty() ? 0 : static_cast<int>(m_rows.size() + 1) * rowHeight());
    update();
}

void ErrorRates::paintEvent(QPaintEvent* /*event*/)
{
    constexpr int swatch = 22;
    constexpr int gap = 6;
    const QStringList header{{}, tr("accepted"), tr("rejected"), tr("wrong")};
    const int column = fontMetrics().horizontalAdvance(header[1]) + gap;
    QPainter painter(this);
    QFont bold = font();
    bold.setBold(true);
    const auto paintRow = [&](const QStringList& cells, int top, int errors) {
        const QRect name(swatch + gap, top, width() - swatch - gap - (3 * column), rowHeight());
        painter.setFont(font());
        painter.drawText(name, Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(cells[0], Qt::ElideMiddle, name.width()));
        for (int index = 1; index < cells.size(); ++index) {
            painter.setFont(errors > 0 && (index == errors || index == 3) ? bold : font());
            painter.drawText(QRect(name.right() + ((index - 1) * column), top, column, rowHeight()),
                             Qt::AlignVCenter | Qt::AlignRight | Qt::TextDontClip, cells[index]);
        }
    };
    painter.setPen(secondaryText(palette()));
    paintRow(header, 0, 0);
    for (int set = 0; set < m_rows.size(); ++set) {
        const int top = (set + 1) * rowHeight();
        const SeriesStyle style = imageSetStyle(set, palette());
        painter.setPen(QPen(style.colour, 2, style.dash, Qt::FlatCap));
        painter.drawLine(0, top + (rowHeight() / 2), swatch, top + (rowHeight() / 2));
        painter.setPen(palette().color(QPalette::WindowText));
        paintRow(m_rows[set], top, set == 0 ? 2 : 1);
    }
}

} // namespace apn
