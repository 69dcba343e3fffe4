#include "ui/widgets/window/navigation_toolbar.h"

#include "ui/state/wiring/app_state.h"
#include "ui/widgets/common/elided_label.h"

#include <QPushButton>
#include <QToolButton>

namespace apn {

NavigationToolBar::NavigationToolBar(AppState& state, QMenu* openMenu, QWidget* parent)
    : QToolBar(tr("Navigation"), parent)
    , m_state(&state)
    , m_position(new QLabel(this))
    , m_title(new ElidedLabel(this))
{
    setObjectName("navigationToolBar");
    setMovable(false);
    setIconSize({16, 16});
    toggleViewAction()->setVisible(false);

    auto* open = new QPushButton(tr("Open"), this);
    open->setToolTip(
        tr("Open images, a folder or a sample. You can also drop or paste them into the window"));
    open->setFocusPolicy(Qt::TabFocus);
    open->setMenu(openMenu);
    addWidget(open);
    m_previous = addStep(-1, tr("&Previous Image"), Qt::Key_Left, Qt::LeftArrow);
    addWidget(m_position);
    m_next = addStep(1, tr("&Next Image"), Qt::Key_Right, Qt::RightArrow);
    m_position->setObjectName("position");
    m_position->setAlignment(Qt::AlignCenter);
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance(tr("%1 of %2").arg(888).arg(888)));

    m_title->setObjectName("imageTitle");
    m_title->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_title->setContentsMargins(6, 0, 6, 0);
    addWidget(m_title);

    connect(&state.inspector, &Inspector::sequenceChanged, this, &NavigationToolBar::refresh);
    connect(&state.inspector, &Inspector::currentChanged, this, &NavigationToolBar::refresh);
    connect(&state.selection, &Selection::changed, this, &NavigationToolBar::refresh);
    refresh();
}

void NavigationToolBar::addActivities(const QList<QAction*>& activities)
{
    QFont bold = font();
    bold.setBold(true);
    insertSeparator(m_previous);
    for (QAction* activity : activities) {
        insertAction(m_previous, activity);
        QWidget* button = widgetForAction(activity);
        button->setFont(bold);
        button->setMinimumWidth(fontMetrics().horizontalAdvance(u'0') * 8);
    }
    insertSeparator(m_previous);
}

QList<QAction*> NavigationToolBar::addButtons(const QList<QAction*>& actions)
{
    QList<QAction*> holders;
    for (QAction* action : actions) {
        auto* button = new QToolButton(this);
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        holders.append(addWidget(button));
    }
    return holders << addSeparator();
}

QAction* NavigationToolBar::addStep(int steps, const QString& text, Qt::Key key, Qt::ArrowType arrow)
{
    QAction* action = addAction(text, QKeySequence(key), this, [this, steps] { m_state->step(steps); });
    action->setToolTip(tr("%1 (%2 arrow key)")
                           .arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
    qobject_cast<QToolButton*>(widgetForAction(action))->setArrowType(arrow);
    return action;
}

void NavigationToolBar::refresh()
{
    const ImageSequence& sequence = m_state->inspector.sequence();
    qsizetype count = sequence.paths.size();
    qsizetype number = sequence.index + 1;
    if (m_state->stepsThroughBrowser()) {
        const std::optional<std::size_t> position = m_state->selection.currentPosition();
        count = static_cast<qsizetype>(m_state->browse.listing().size());
        number = position ? static_cast<qsizetype>(*position) + 1 : 0;
    }
    m_previous->setEnabled(count > 0 && number > 1);
    m_next->setEnabled(number < count);
    m_position->setText(count == 0 || number == 0 ? QString() : tr("%1 of %2").arg(number).arg(count));
    m_title->setText(m_state->inspector.current().title);
}

} // namespace apn
