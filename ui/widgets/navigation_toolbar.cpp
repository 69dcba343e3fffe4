#include "ui/widgets/navigation_toolbar.h"

#include "ui/state/inspector.h"
#include "ui/widgets/elided_label.h"

#include <QPushButton>
#include <QToolButton>

namespace apn {

NavigationToolBar::NavigationToolBar(Inspector& inspector, QMenu* openMenu, QWidget* parent)
    : QToolBar(tr("Navigation"), parent)
    , m_inspector(&inspector)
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
    m_title->setContentsMargins(6, 0, 6, 0);
    addWidget(m_title);

    connect(m_inspector, &Inspector::sequenceChanged, this, &NavigationToolBar::refresh);
    connect(m_inspector, &Inspector::currentChanged, this, &NavigationToolBar::refresh);
    refresh();
}

QAction* NavigationToolBar::addStep(int steps, const QString& text, Qt::Key key, Qt::ArrowType arrow)
{
    QAction* action = addAction(text, QKeySequence(key), this, [this, steps] { m_inspector->step(steps); });
    action->setToolTip(tr("%1 (%2 arrow key)")
                           .arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
    qobject_cast<QToolButton*>(widgetForAction(action))->setArrowType(arrow);
    return action;
}

void NavigationToolBar::refresh()
{
    const ImageSequence& sequence = m_inspector->sequence();
    m_previous->setEnabled(sequence.canStep(-1));
    m_next->setEnabled(sequence.canStep(1));
    m_position->setText(sequence.paths.isEmpty()
                            ? QString()
                            : tr("%1 of %2").arg(sequence.index + 1).arg(sequence.paths.size()));
    m_title->setText(m_inspector->current().title);
}

} // namespace apn
