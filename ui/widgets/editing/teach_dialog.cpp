#include "ui/widgets/editing/teach_dialog.h"

#include "core/editing/prototype_edits.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/patches.h"
#include "ui/state/common/plain_text.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/editing/pointing_view.h"

#include <QBoxLayout>
#include <QDialogButtonBox>

#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>
#include <QScrollBar>
#include <QStringListModel>

namespace apn {
namespace {

constexpr int pathRole = Qt::UserRole;
constexpr int pointRole = Qt::UserRole + 1;

/// Paths, shown as their thumbnails.
class PhotographList : public QStringListModel
{
public:
    PhotographList(const QStringList& paths, Thumbnails& thumbnails, QObject* parent)
        : QStringListModel(paths, parent)
        , m_thumbnails(&thumbnails)
    {
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const QString path = QStringListModel::data(index, Qt::DisplayRole).toString();
        if (role == Qt::DecorationRole) {
            const QImage* picture = m_thumbnails->find(path);
            return picture == nullptr ? QVariant() : QIcon(QPixmap::fromImage(*picture));
        }
        if (role == Qt::SizeHintRole) {
            return QSize(patchRowHeight + 4, patchRowHeight + 4);
        }
        if (role == Qt::ToolTipRole) {
            return plainToolTip(path);
        }
        return role == pathRole || role == Qt::AccessibleTextRole ? path : QVariant();
    }

private:
    Thumbnails* m_thumbnails;
};

void makeGrid(QListView& view, const char* objectName, const QString& name, int lines, int columns)
{
    const QSize cell(patchRowHeight + 8, patchRowHeight + 8 + (lines * view.fontMetrics().height()));
    introduce(&view, objectName, name);
    view.setViewMode(QListView::IconMode);
    view.setMovement(QListView::Static);
    view.setResizeMode(QListView::Adjust);
    view.setEditTriggers(QAbstractItemView::NoEditTriggers);
    view.setIconSize({patchRowHeight, patchRowHeight});
    view.setGridSize(cell);
    view.setUniformItemSizes(true);
    if (columns > 0) {
        view.setFixedWidth((columns * cell.width()) + view.verticalScrollBar()->sizeHint().width() + 8);
    }
}

QPushButton* actionButton(const QString& text, const char* objectName, const QString& toolTip,
                          QBoxLayout& row)
{
    auto* button = new QPushButton(text);
    button->setObjectName(objectName);
    button->setToolTip(toolTip);
    button->setAutoDefault(false);
    row.addWidget(button);
    return button;
}

QBoxLayout* bareColumn(QWidget* widget)
{
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    return column;
}

QIcon iconOf(const std::string& patch)
{
    return QPixmap::fromImage(patchStrip({.patches = {patch}}, patchRowHeight));
}

} // namespace

TeachDialog::TeachDialog(PrototypeDraft& draft, ModelRunner& runner, Thumbnails& thumbnails,
                         const QStringList& images, QWidget* parent)
    : QDialog(parent)
    , m_draft(&draft)
    , m_lesson(runner, images)
    , m_name(new QLineEdit(this))
    , m_hint(new QLabel(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Teach an Attribute"));
    introduce(m_name, "lessonName", tr("The attribute's name"));
    m_name->setPlaceholderText(tr("such as: yellow centre"));
    m_hint->setObjectName("lessonHint");
    m_hint->setTextFormat(Qt::PlainText);
    m_hint->setWordWrap(true);
    auto* label = new QLabel(tr("&Name"), this);
    label->setBuddy(m_name);
    auto* top = new QHBoxLayout;
    top->addWidget(label);
    top->addWidget(m_name, 1);
    top->addWidget(m_hint, 3);
    auto* middle = new QHBoxLayout;
    middle->addWidget(makePhotographs(thumbnails));
    middle->addWidget(makeCentre(), 1);
    middle->addWidget(makeMatches());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
    m_add = buttons->button(QDialogButtonBox::Ok);
    m_add->setText(tr("&Add the Prototype"));
    m_add->setAutoDefault(false);
    auto* column = new QVBoxLayout(this);
    column->addLayout(top);
    column->addLayout(middle, 1);
    column->addWidget(buttons);
    resize(QSize(1180, 680).boundedTo(parent->screen()->availableSize()));

    connect(buttons, &QDialogButtonBox::accepted, this, &TeachDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&m_lesson, &LessonDraft::marksChanged, this, &TeachDialog::showMarks);
    connect(&m_lesson, &LessonDraft::matchesChanged, this, &TeachDialog::showMatches);
    connect(&m_lesson, &LessonDraft::failed, m_hint, &QLabel::setText);
    if (!images.isEmpty()) {
        m_lesson.show(images.front());
    }
    showMarks();
    showMatches();
}

QWidget* TeachDialog::makePhotographs(Thumbnails& thumbnails)
{
    auto* side = new QWidget(this);
    auto* list = new QListView(side);
    makeGrid(*list, "lessonPhotographs", tr("Photographs to point in"), 0, 3);
    list->setModel(new PhotographList(m_lesson.images(), thumbnails, list));
    QBoxLayout* column = bareColumn(side);
    column->addWidget(new QLabel(tr("Photographs"), side));
    column->addWidget(list, 1);
    const QPushButton* other = actionButton(tr("&Open Another…"), "lessonOpen",
                                            tr("Point in a photograph that is not listed"), *column);
    connect(&thumbnails, &Thumbnails::ready, list->viewport(), qOverload<>(&QWidget::update));
    connect(list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { m_lesson.show(index.data(pathRole).toString()); });
    connect(other, &QPushButton::clicked, this, [this] {
        chooseFiles(this, tr("Open a Photograph"), imageFilter(),
                    [this](const QStringList& paths) { m_lesson.show(paths.front()); });
    });
    return side;
}

QWidget* TeachDialog::makeCentre()
{
    auto* centre = new QWidget(this);
    QBoxLayout* column = bareColumn(centre);
    column->addWidget(new PointingView(m_lesson, centre), 1);
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    QPushButton* lacks = actionButton(tr("This One &Lacks It"), "lessonLacks",
                                      tr("Mark the photograph as one without the attribute"), *row);
    const QPushButton* unmark =
        actionButton(tr("&Unmark"), "lessonUnmark", tr("Take back this photograph's mark"), *row);
    row->addStretch();
    m_marks = new QListWidget(centre);
    makeGrid(*m_marks, "lessonMarks", tr("The photographs that you have marked"), 1, 0);
    m_marks->setWrapping(false);
    m_marks->setFixedHeight(m_marks->gridSize().height() +
                            m_marks->horizontalScrollBar()->sizeHint().height() + 4);
    column->addWidget(m_marks);
    lacks->setEnabled(false);
    connect(&m_lesson, &LessonDraft::shownChanged, lacks, [lacks] { lacks->setEnabled(true); });
    connect(lacks, &QPushButton::clicked, this, [this] { m_lesson.mark({.path = m_lesson.shown().path}); });
    connect(unmark, &QPushButton::clicked, this, [this] { m_lesson.unmark(m_lesson.shown().path); });
    return centre;
}

QWidget* TeachDialog::makeMatches()
{
    auto* side = new QWidget(this);
    QBoxLayout* column = bareColumn(side);
    for (std::size_t index = 0;
         const auto& [objectName, title] :
         {std::pair("bestMatches", tr("Best matches")), std::pair("doubtfulMatches", tr("Most doubtful"))}) {
        QListWidget* list = m_matches.at(index++) = new QListWidget(side);
        makeGrid(*list, objectName, title, 1, 4);
        list->setSelectionMode(QAbstractItemView::ExtendedSelection);
        column->addWidget(new QLabel(title, side));
        column->addWidget(list, 1);
        connect(list, &QListWidget::itemSelectionChanged, this, [this, list] {
            if (!list->selectedItems().isEmpty()) {
                m_matches.at(list == m_matches.front() ? 1 : 0)->clearSelection();
            }
        });
    }
    for (const QListWidget* list : {m_marks, m_matches.front(), m_matches.back()}) {
        connect(list, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
            if (item != nullptr) {
                m_lesson.show(item->data(pathRole).toString());
            }
        });
    }
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    const QPushButton* confirm =
        actionButton(tr("Con&firm"), "lessonConfirm", tr("The selected matches show the attribute"), *row);
    const QPushButton* reject =
        actionButton(tr("&Reject"), "lessonReject",
                     tr("The photographs of the selected matches lack the attribute"), *row);
    connect(confirm, &QPushButton::clicked, this, [this] { judge(true); });
    connect(reject, &QPushButton::clicked, this, [this] { judge(false); });
    m_searched = new QLabel(side);
    column->addWidget(m_searched);
    return side;
}

void TeachDialog::showMarks()
{
    const QSignalBlocker blocker(m_marks);
    m_marks->clear();
    int pointed = 0;
    for (const auto& [pointing, sighting] : m_lesson.marks()) {
        pointed += pointing.at ? 1 : 0;
        auto* item = new QListWidgetItem(iconOf(sighting.patch),
                                         pointing.at ? tr("✓ has it") : tr("✕ lacks it"), m_marks);
        item->setData(pathRole, pointing.path);
    }
    m_marks->scrollToItem(m_marks->item(m_marks->count() - 1));
    m_hint->setText(
        tr("Click it in about five photographs (%1 so far), and mark about five that lack it (%2 so far).")
            .arg(pointed)
            .arg(m_marks->count() - pointed));
    m_add->setEnabled(m_lesson.isComplete());
}

void TeachDialog::showMatches()
{
    const FoundMatches& found = m_lesson.matches();
    m_searched->setText(
        found.searched == 0
            ? QString()
            : tr("Searched %1 of %2 images.").arg(found.searched).arg(m_lesson.images().size()));
    // What the user is about to judge must not change under their hand.
    if (std::ranges::any_of(m_matches,
                            [](const QListWidget* list) { return !list->selectedItems().isEmpty(); })) {
        return;
    }
    for (std::size_t index = 0; const std::vector<FoundMatch>* matches : {&found.best, &found.doubtful}) {
        QListWidget* list = m_matches.at(index++);
        const QSignalBlocker blocker(list);
        list->clear();
        for (const auto& [pointing, confidence, patch] : *matches) {
            const Point at = pointing.at.value_or(Point());
            auto* item = new QListWidgetItem(iconOf(patch), confidenceText(confidence), list);
            item->setData(pathRole, pointing.path);
            item->setData(pointRole, QPointF(at.x, at.y));
            item->setToolTip(plainToolTip(pointing.path));
        }
    }
}

void TeachDialog::judge(bool right)
{
    for (QListWidget* list : m_matches) {
        for (const QListWidgetItem* item : list->selectedItems()) {
            const QPointF at = item->data(pointRole).toPointF();
            m_lesson.mark({.path = item->data(pathRole).toString(),
                           .at = right ? std::optional(Point{.x = at.x(), .y = at.y()}) : std::nullopt});
        }
        list->clearSelection();
    }
}

void TeachDialog::accept()
{
    const std::string name = m_name->text().simplified().toStdString();
    try {
        requireFreeName(m_draft->edited(), name);
    } catch (const Error& error) {
        m_hint->setText(tr("⚠ It cannot be added yet: %1").arg(QString::fromUtf8(error.what())));
        m_name->setFocus();
        return;
    }
    if (m_lesson.isComplete()) {
        m_draft->teach(name, m_lesson.sightings());
        QDialog::accept();
    }
}

} // namespace apn
