#include "ui/widgets/common/filter_label.h"

#include "core/reporting/caveats.h"
#include "ui/drawing/colours.h"
#include "ui/state/browse/browse_state.h"
#include "ui/state/browse/filter_text.h"
#include "ui/state/common/plain_text.h"
#include "ui/widgets/common/elided_label.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace apn {

void clearFilter(BrowseState& browse)
{
    const Filter splitOnly{.split = browse.filter().split};
    browse.setFilter(browse.filter() == splitOnly ? Filter() : splitOnly);
}

FilterLabel::FilterLabel(BrowseState& browse, Subject subject, QWidget* parent)
    : QWidget(parent)
    , m_text(new ElidedLabel(this))
    , m_clear(new QToolButton(this))
{
    m_clear->setText(QStringLiteral("✕"));
    m_clear->setAutoRaise(true);
    m_clear->setFocusPolicy(Qt::TabFocus);
    m_clear->setAccessibleName(tr("Clear the filter"));
    m_clear->setToolTip(tr("Clear the filter (Ctrl+L). A second click also resets the split"));
    m_clear->setFixedSize(fontMetrics().height() + 6, fontMetrics().height() + 6);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_clear);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();

    connect(m_clear, &QToolButton::clicked, this, [&browse] { clearFilter(browse); });
    const auto refresh = [this, &browse, subject] {
        const bool listing = subject == Subject::Listing;
        const QStringList criteria =
            describeFilter(listing ? browse.filter() : browse.analysis()->filter, browse.score());
        // A search that lists training images leaves none out.
        const std::shared_ptr<const Shortlist>& found = browse.listing().shortlist;
        const std::vector<Caveat> caveats =
            listing && found && found->ofAllSplits ? std::vector<Caveat>() : caveatsOn(browse.input());
        QStringList parts{criteria.isEmpty() ? QString() : tr("Filter: %1").arg(criteria.join(u", ")),
                          QString::fromStdString(briefOf(caveats))};
        parts.removeAll(QString());
        QStringList texts;
        std::ranges::transform(textsOf(caveats), std::back_inserter(texts), QString::fromStdString);
        m_text->setText(parts.join(u"; "));
        m_text->setToolTip(texts.isEmpty() ? QString() : plainToolTip(texts.join(u'\n')));
        m_clear->setVisible(!criteria.isEmpty());
        setVisible(!parts.isEmpty());
    };
    connect(&browse, &BrowseState::analysisChanged, this, refresh);
    if (subject == Subject::Listing) {
        connect(&browse, &BrowseState::filterChanged, this, refresh);
        connect(&browse, &BrowseState::settled, this, refresh);
    }
}

QString FilterLabel::text() const
{
    return isHidden() ? QString() : m_text->text();
}

void FilterLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(
        rect(), mixed(palette().color(QPalette::Window), palette().color(QPalette::Highlight), 0.25F));
}

} // namespace apn
