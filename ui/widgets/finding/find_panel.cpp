#include "ui/widgets/finding/find_panel.h"

#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/filter_label.h"
#include "ui/widgets/finding/confusion_view.h"
#include "ui/widgets/finding/evidence_view.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace apn {
namespace {

struct QuestionRow
{
    Question question;
    ExportKind kind;
    const char* text;
    const char* toolTip;
};

constexpr auto questionRows = std::to_array<QuestionRow>({
    {.question = Question::Similar,
     .kind = ExportKind::Similar,
     .text = QT_TRANSLATE_NOOP("apn::FindPanel", "&Similar"),
     .toolTip = QT_TRANSLATE_NOOP("apn::FindPanel", "Images that look like one image, or like a part of it")},
    {.question = Question::Duplicates,
     .kind = ExportKind::Duplicates,
     .text = QT_TRANSLATE_NOOP("apn::FindPanel", "&Duplicates"),
     .toolTip = QT_TRANSLATE_NOOP("apn::FindPanel",
                                  "Exact and near copies, with those across training and test first")},
    {.question = Question::Suspects,
     .kind = ExportKind::Suspects,
     .text = QT_TRANSLATE_NOOP("apn::FindPanel", "Wrong &Labels"),
     .toolTip = QT_TRANSLATE_NOOP("apn::FindPanel", "The images whose label is likeliest to be wrong")},
    {.question = Question::WeakSpots,
     .kind = ExportKind::WeakSpots,
     .text = QT_TRANSLATE_NOOP("apn::FindPanel", "&Weak Spots"),
     .toolTip = QT_TRANSLATE_NOOP("apn::FindPanel", "The prototypes that go with errors or overconfidence")},
    {.question = Question::Confusion,
     .kind = ExportKind::Confusion,
     .text = QT_TRANSLATE_NOOP("apn::FindPanel", "&Confusion"),
     .toolTip = QT_TRANSLATE_NOOP("apn::FindPanel", "Which classes are taken for which")},
    {.question = Question::Map,
     .kind = ExportKind::Map,
     .text = QT_TRANSLATE_NOOP("apn::FindPanel", "&Map"),
     .toolTip =
         QT_TRANSLATE_NOOP("apn::FindPanel", "All images in one picture, with look-alikes near each other")},
});

QToolButton* wideButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return button;
}

} // namespace

FindPanel::FindPanel(const Parts& parts, const QList<QAction*>& edits, QWidget* parent)
    : ExportablePanel(parts.tasks, parts.exports, parent)
    , m_find(parts.find)
    , m_exports(parts.exports)
    , m_menu(new QMenu(tr("F&ind"), this))
    , m_questions(new QActionGroup(this))
    , m_allClasses(new QCheckBox(tr("All classes"), this))
    , m_filter(new QWidget(this))
    , m_summary(new QLabel(this))
    , m_map(new MapView({.find = parts.find,
                         .browse = parts.browse,
                         .selection = parts.selection,
                         .thumbnails = parts.thumbnails,
                         .inspect = parts.inspect},
                        this))
    , m_matrix(new ConfusionView(this))
    , m_rows(new QListWidget(this))
    , m_evidence(new EvidenceView(parts.find, this))
    , m_edits(new QWidget(this))
{
    column().insertLayout(0, makeQuestions());
    makeControls();
    auto* filter = new QHBoxLayout(m_filter);
    filter->setContentsMargins({});
    filter->addWidget(new FilterLabel(parts.browse, FilterLabel::Subject::Analysis));
    m_summary->setObjectName("findSummary");
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setWordWrap(true);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    introduce(m_rows, "findRows", tr("What was found. Choose a row to list its images"));
    m_rows->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_rows->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_rows->setMinimumHeight(3 * fontMetrics().height());
    m_rows->setAlternatingRowColors(true);
    m_rows->setTextElideMode(Qt::ElideMiddle);
    auto* buttons = new QHBoxLayout(m_edits);
    buttons->setContentsMargins({});
    buttons->setSpacing(2);
    for (QAction* edit : edits) {
        buttons->addWidget(wideButton(edit));
    }
    for (QWidget* view : {m_evidence, static_cast<QWidget*>(m_map), m_edits}) {
        view->addActions(edits);
    }
    m_evidence->setFocusPolicy(Qt::ClickFocus);
    column().addWidget(m_filter);
    column().addWidget(m_summary);
    column().addWidget(m_map, 1);
    column().addWidget(m_matrix, 12);
    column().addWidget(m_rows, 2);
    column().addWidget(m_evidence, 5);
    column().addWidget(m_edits);

    connect(m_rows, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0) {
            m_matrix->mark(row);
            m_find.chooseRow(row);
        }
    });
    connect(m_matrix, &ConfusionView::chosen, this, [this](std::size_t cell) {
        const QSignalBlocker blocker(m_rows);
        m_rows->setCurrentRow(static_cast<int>(cell));
        m_matrix->mark(cell);
        m_find.chooseRow(cell);
    });
    // So that the keys of the edits work at once. Later, when the panel has been shown.
    connect(
        &m_find, &FindState::asked, this,
        [this] {
            if (m_edits->isVisible()) {
                m_evidence->setFocus();
            }
        },
        Qt::QueuedConnection);
    connect(&m_find, &FindState::outdated, this, &FindPanel::invalidate);
    connect(&m_find, &FindState::findingChanged, this, &FindPanel::showFinding);
    connect(&m_find, &FindState::statusChanged, this, &FindPanel::showStatus);
    showFinding();
}

QLayout* FindPanel::makeQuestions()
{
    m_menu->setToolTipsVisible(true);
    m_like = m_menu->addAction(tr("Images Like &This One"), Qt::CTRL | Qt::Key_K, this,
                               [this] { m_find.askLikeInspected(); });
    m_like->setIconText(tr("Like This Image"));
    m_like->setToolTip(tr("List the images that look most like the one that is shown (Ctrl+K)"));
    m_menu->addSeparator();
    auto* grid = new QGridLayout;
    grid->setSpacing(2);
    for (const QuestionRow& row : questionRows) {
        QAction* action =
            m_menu->addAction(tr(row.text), this, [this, question = row.question] { m_find.ask(question); });
        action->setToolTip(tr(row.toolTip));
        action->setCheckable(true);
        const auto place = static_cast<int>(m_questions->actions().size());
        m_questions->addAction(action);
        grid->addWidget(wideButton(action), place / 3, place % 3);
    }
    return grid;
}

void FindPanel::makeControls()
{
    m_likeButton = wideButton(m_like);
    auto* again = new QAction(tr("Search Again"), this);
    again->setToolTip(tr("Search again, with the edits that you have made since"));
    connect(again, &QAction::triggered, &m_find, &FindState::askAgain);
    m_again = wideButton(again);
    m_allClasses->setObjectName("allClasses");
    m_allClasses->setToolTip(
        tr("Show every class, and not only the most confused ones that have room for a name"));
    connect(m_allClasses, &QCheckBox::toggled, this,
            [this](bool all) { m_matrix->setConfusion(m_find.finding().confusion, all); });
    for (QWidget* control : {m_likeButton, m_again, static_cast<QWidget*>(m_allClasses)}) {
        controls().addWidget(control);
    }
    m_colour = addChoice("mapColour", tr("What the map's colours show"), {});
    addChoices<MapColour>(*m_colour);
    connect(m_colour, &QComboBox::currentIndexChanged, this,
            [this] { m_find.setMapColour(chosenIn<MapColour>(*m_colour)); });
    controls().addStretch();
    addExport(tr("&Export What Was Found…"));
    m_menu->addSeparator();
    m_menu->addAction(actions().front());
}

void FindPanel::redraw()
{
    m_find.update(palette());
}

void FindPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        invalidate();
    }
}

void FindPanel::showFinding()
{
    const Question question = m_find.question();
    const Finding& finding = m_find.finding();
    const bool measures = question == Question::WeakSpots || question == Question::Confusion;
    const bool repairs = question == Question::Duplicates || question == Question::Suspects;
    m_questions->actions().at(static_cast<int>(question))->setChecked(true);
    m_likeButton->setVisible(question == Question::Similar);
    m_again->setVisible(repairs);
    m_allClasses->setVisible(question == Question::Confusion);
    m_colour->setVisible(question == Question::Map);
    m_filter->setVisible(measures);
    m_map->setVisible(question == Question::Map);
    m_matrix->setVisible(question == Question::Confusion);
    m_rows->setVisible(!finding.rows.isEmpty());
    m_evidence->setVisible(question != Question::Map);
    m_edits->setVisible(repairs);
    column().setStretchFactor(m_rows, question == Question::Confusion ? 2 : 3);
    m_map->setScene(finding.map);
    m_matrix->setConfusion(finding.confusion, m_allClasses->isChecked());
    actions().front()->setEnabled(finding.lead || !finding.rows.isEmpty() || finding.map);
    m_rows->clear();
    m_rows->addItems(finding.rows);
    showStatus();
}

void FindPanel::showStatus()
{
    m_summary->setText(m_find.status().isEmpty() ? m_find.finding().summary : m_find.status());
    m_summary->setHidden(m_summary->text().isEmpty());
}

ExportSpec FindPanel::exportSpec() const
{
    ExportSpec spec =
        m_exports.specFor(std::ranges::find(questionRows, m_find.question(), &QuestionRow::question)->kind);
    if (spec.kind == ExportKind::Confusion && m_allClasses->isChecked()) {
        spec.top = static_cast<int>(m_matrix->grid().classCount());
    }
    return spec;
}

} // namespace apn
