#include "ui/widgets/browse/set_card.h"

#include "ui/state/browse/open_sets.h"
#include "ui/widgets/common/duration_text.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/file_dialogs.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QProgressBar>
#include <QToolButton>

namespace apn {
namespace {

using Status = OpenSet::Status;

QString progressText(const OpenSet& set)
{
    const std::size_t done = set.source.set.size();
    const QString count = SetCard::tr("%1 of %2").arg(done).arg(set.source.expectedImages);
    if (set.status == Status::Scoring && set.imagesPerSecond > 0) {
        const double seconds = static_cast<double>(set.source.expectedImages - done) / set.imagesPerSecond;
        return SetCard::tr("%1 · %2/s · %3 left")
            .arg(count, QString::number(set.imagesPerSecond, 'f', 1), durationText(seconds));
    }
    // In the order of the statuses.
    const QStringList words{SetCard::tr("opening"), SetCard::tr("waiting"),    SetCard::tr("starting"),
                            SetCard::tr("paused"),  SetCard::tr("unfinished"), SetCard::tr("stopped")};
    const QString& word = words.at(static_cast<int>(set.status));
    return set.source.expectedImages == 0 ? word : count + u" · " + word;
}

} // namespace

SetCard::SetCard(OpenSets& openSets, std::uint32_t id, QWidget* parent)
    : QWidget(parent)
    , m_openSets(&openSets)
    , m_id(id)
    , m_expand(addButton("setExpand", {}, tr("Show or hide what was found")))
    , m_title(new ElidedLabel(this))
    , m_role(new QComboBox(this))
    , m_details(new QLabel(this))
    , m_progress(new QProgressBar(this))
    , m_pause(addButton("setPause", {}, tr("Pause or resume scoring")))
    , m_cancel(addButton("setCancel", tr("Cancel"), tr("Stop scoring. What is scored is kept")))
{
    QToolButton* more =
        addButton("setMenu", QStringLiteral("⋯"), tr("Update this set, find its images or close it"));
    more->setMenu(new QMenu(more));
    more->setPopupMode(QToolButton::InstantPopup);
    more->setAutoRaise(true);
    more->setStyleSheet(QStringLiteral("QToolButton::menu-indicator { image: none; }"));
    m_expand->setAutoRaise(true);
    m_expand->setCheckable(true);
    m_expand->setIconSize({10, 10});
    QFont bold = font();
    bold.setBold(true);
    m_title->setFont(bold);
    m_title->setObjectName("setTitle");
    m_role->setObjectName("setRole");
    m_role->setToolTip(tr("The set's role: whether τ ought to accept these images or reject them. All "
                          "in-distribution sets are measured together"));
    m_role->addItems({tr("In distribution"), tr("OOD set")});
    m_details->setObjectName("setDetails");
    m_details->setTextFormat(Qt::PlainText);
    m_details->setWordWrap(true);
    m_details->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_details->setMinimumWidth(100);
    m_progress->setAccessibleName(tr("Scoring progress"));

    auto* heading = new QHBoxLayout;
    heading->addWidget(m_expand);
    heading->addWidget(m_title, 1);
    heading->addWidget(m_role);
    heading->addWidget(more);
    auto* work = new QHBoxLayout;
    work->addWidget(m_progress, 1);
    work->addWidget(m_pause);
    work->addWidget(m_cancel);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(heading);
    layout->addWidget(m_details);
    layout->addLayout(work);

    connect(more->menu(), &QMenu::aboutToShow, this, [this, more] { fillMenu(*more->menu()); });
    connect(m_role, &QComboBox::activated, this, [this](int index) { m_openSets->setOod(m_id, index == 1); });
    connect(m_expand, &QToolButton::toggled, this, &SetCard::refresh);
    connect(m_cancel, &QToolButton::clicked, this, [this] { m_openSets->cancel(m_id); });
    connect(m_pause, &QToolButton::clicked, this, [this] {
        if (const OpenSet* set = m_openSets->find(m_id);
            set != nullptr && (set->status == Status::Scoring || set->status == Status::Waiting)) {
            m_openSets->pause(m_id);
        } else {
            m_openSets->resume(m_id);
        }
    });
    connect(m_openSets, &OpenSets::setsChanged, this, &SetCard::refresh);
    refresh();
}

QToolButton* SetCard::addButton(const char* objectName, const QString& text, const QString& toolTip)
{
    auto* button = new QToolButton(this);
    button->setObjectName(objectName);
    button->setText(text);
    button->setToolTip(toolTip);
    return button;
}

void SetCard::setExpanded(bool expanded)
{
    m_expand->setChecked(expanded);
}

void SetCard::fillMenu(QMenu& menu)
{
    const OpenSet* set = m_openSets->find(m_id);
    menu.clear();
    menu.addAction(tr("Look for Changed &Files"), this, [this] { m_openSets->resume(m_id); })
        ->setEnabled(set != nullptr && set->status == Status::Idle);
    menu.addAction(tr("&Locate Its Images…"), this, [this] {
        chooseFolder(this, tr("Where the Images Are Now"),
                     [this](const QString& folder) { m_openSets->locate(m_id, folder); });
    });
    if (set != nullptr && set->source.depth.bits > 0 && !m_openSets->isForeign()) {
        QMenu* depths = menu.addMenu(tr("&Bit Depth"));
        for (const int bits : {8, 10, 12, 14, 16}) {
            QAction* action = depths->addAction(tr("%1 Bits").arg(bits), this,
                                                [this, bits] { m_openSets->setBitDepth(m_id, bits); });
            action->setCheckable(true);
            action->setChecked(bits == set->source.depth.bits);
        }
    }
    menu.addSeparator();
    menu.addAction(tr("&Close"), this, [this] { m_openSets->close(m_id); });
}

void SetCard::refresh()
{
    const OpenSet* set = m_openSets->find(m_id);
    if (set == nullptr) {
        return;
    }
    const ScoreSource& source = set->source;
    const bool failed = set->status == Status::Failed;
    const QString name = QString::fromStdString(source.set.name);
    m_title->setText(name);
    m_expand->setAccessibleName(tr("%1: details").arg(name));
    m_role->setAccessibleName(tr("%1: role").arg(name));
    m_cancel->setAccessibleName(tr("%1: cancel scoring").arg(name));
    m_pause->setAccessibleName(tr("%1: pause or resume").arg(name));
    findChild<QToolButton*>("setMenu")->setAccessibleName(tr("%1: more").arg(name));
    m_role->setVisible(set->hasLoaded());
    // A table with both kinds of rows has their roles in it.
    m_role->setEnabled(std::ranges::count(m_openSets->sets(), set->request.path,
                                          [](const OpenSet& other) { return other.request.path; }) == 1);
    m_role->setCurrentIndex(source.set.ood ? 1 : 0);
    QString details = QString::fromStdString(source.summary);
    if (m_openSets->isForeign() && set->hasLoaded()) {
        details +=
            u' ' +
            tr("These scores come from another classifier, so the loaded model does not explain its images.");
    }
    m_details->setText(failed ? u"⚠ " + set->problem : details);
    m_details->setVisible(failed || (m_expand->isChecked() && !details.isEmpty()));
    m_expand->setArrowType(m_expand->isChecked() ? Qt::DownArrow : Qt::RightArrow);

    const bool active = set->status == Status::Scoring || set->status == Status::Waiting;
    const bool unsettled = set->status != Status::Idle || source.isUnfinished();
    m_progress->setVisible(unsettled);
    m_progress->setMaximum(
        set->status == Status::Opening ? 0 : std::max(1, static_cast<int>(source.expectedImages)));
    m_progress->setValue(static_cast<int>(std::min(source.set.size(), source.expectedImages)));
    m_progress->setFormat(progressText(*set));
    m_pause->setVisible(unsettled && set->status != Status::Opening);
    const QString goOn = failed ? tr("Try again") : tr("Resume");
    m_pause->setText(active ? tr("Pause") : goOn);
    m_cancel->setVisible(active || set->status == Status::Paused);
}

} // namespace apn
