#include "ui/widgets/browse/browse_menu.h"

#include "ui/state/browse/browser_model.h"
#include "ui/state/common/plain_text.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/common/filter_label.h"

#include <QInputDialog>

namespace apn {

BrowseMenu::BrowseMenu(const Parts& parts, QWidget* parent)
    : QMenu(tr("&Browse"), parent)
    , m_parts(parts)
    , m_labels(new LabelMenu(parts, parent))
{
    addPreset(tr("Confident and wrong"),
              tr("Images that τ accepts although their predicted class is wrong, the most confident first"),
              {.verdict = VerdictChoice::Accepted, .outcome = OutcomeChoice::Wrong}, true);
    addPreset(tr("Near τ"), tr("Images whose confidence is within %1 of τ").arg(nearTau),
              {.verdict = VerdictChoice::NearTau}, true);
    addPreset(tr("Rejected"), tr("Images whose confidence is below τ, the lowest first"),
              {.verdict = VerdictChoice::Rejected}, false);
    addPreset(tr("OOD that got through"), tr("Images of OOD sets that τ accepts"),
              {.verdict = VerdictChoice::Accepted, .role = RoleChoice::Ood}, true);
    BrowseState& browse = m_parts.browse;
    QAction* training = addAction(tr("Include T&raining Images"), this, [&browse](bool included) {
        browse.narrow(&Filter::split, included ? SplitChoice::Any : SplitChoice::Test);
    });
    training->setCheckable(true);
    training->setToolTip(tr("Also list and count the images that trained or calibrated the model"));
    const auto check = [&browse, training] {
        training->setChecked(browse.filter().split != SplitChoice::Test);
    };
    connect(&browse, &BrowseState::filterChanged, training, check);
    check();
    addAction(tr("C&lear the Filter"), Qt::CTRL | Qt::Key_L, this, [this] { clearFilter(m_parts.browse); });
    addSeparator();
    makeSortMenu();
    makeTagMenu();
    addMenu(m_labels);
    makeExportMenu();
    addSeparator();

    const auto refresh = [this] {
        for (QAction* preset : std::as_const(m_presets)) {
            preset->setEnabled(!m_parts.openSets.sets().empty());
        }
        m_export->menuAction()->setEnabled(m_parts.browse.listing().size() > 0);
        m_tags->menuAction()->setEnabled(m_parts.selection.count() > 0);
    };
    connect(&m_parts.selection, &Selection::changed, this, refresh);
    refresh();
}

void BrowseMenu::addPreset(const QString& text, const QString& toolTip, const Filter& criteria,
                           bool descending)
{
    BrowseState& browse = m_parts.browse;
    const auto isActive = [&browse, criteria] {
        const Filter& now = browse.filter();
        return now.verdict == criteria.verdict && now.outcome == criteria.outcome &&
               now.role == criteria.role;
    };
    const QKeySequence key(Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + m_presets.size()));
    QAction* action = addAction(text, key, this, [&browse, criteria, descending, isActive] {
        // It starts afresh but for the split, so that one click always gives what it says.
        Filter filter = isActive() ? Filter() : criteria;
        filter.split = browse.filter().split;
        browse.setSorting({.descending = descending || isActive()});
        browse.setFilter(filter);
    });
    action->setCheckable(true);
    action->setToolTip(tr("%1 (%2)").arg(toolTip, key.toString(QKeySequence::NativeText)));
    connect(&browse, &BrowseState::filterChanged, action,
            [action, isActive] { action->setChecked(isActive()); });
    action->setChecked(isActive());
    m_presets.append(action);
}

void BrowseMenu::makeSortMenu()
{
    m_sort = addMenu(tr("&Sort"));
    connect(m_sort, &QMenu::aboutToShow, this, [this] {
        BrowseState& browse = m_parts.browse;
        const auto addOption = [&](const QString& text, Sorting sorting, bool checked) {
            QAction* action =
                m_sort->addAction(text, this, [&browse, sorting] { browse.setSorting(sorting); });
            action->setCheckable(true);
            action->setChecked(checked);
        };
        const Sorting now = browse.sorting();
        m_sort->clear();
        for (const Choice<SortKey>& choice : choicesOf<SortKey>()) {
            const SortKey key = choice.value;
            addOption(choice.label(), {.key = key, .descending = key == SortKey::Confidence}, key == now.key);
        }
        m_sort->addSeparator();
        addOption(tr("&Descending"), {.key = now.key, .descending = !now.descending}, now.descending);
    });
}

void BrowseMenu::makeTagMenu()
{
    m_tags = addMenu(tr("&Tag"));
    m_tags->addAction(tr("&New Tag…"), Qt::CTRL | Qt::SHIFT | Qt::Key_T, this, &BrowseMenu::askForTag);
    m_tags->addAction(tr("Add or Remove the &Last Tag"), Qt::CTRL | Qt::Key_T, this, [this] {
        if (m_lastTag.isEmpty()) {
            askForTag();
        } else {
            toggleTag(m_parts, m_lastTag);
        }
    });
    const QAction* separator = m_tags->addSection(tr("Add or remove"));
    connect(m_tags, &QMenu::aboutToShow, this, [this, separator] {
        qDeleteAll(m_tags->actions().sliced(m_tags->actions().indexOf(separator) + 1));
        for (const QString& tag : m_parts.tags.names()) {
            m_tags->addAction(plainMenuText(tag), this, [this, tag] { toggleTag(m_parts, m_lastTag = tag); });
        }
    });
}

void BrowseMenu::askForTag()
{
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Tag"));
    dialog->setLabelText(tr("A tag for the selected images (%1):").arg(m_parts.selection.count()));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this](const QString& tag) { toggleTag(m_parts, m_lastTag = tag.simplified()); });
    dialog->open();
}

void BrowseMenu::makeExportMenu()
{
    m_export = addMenu(tr("&Export"));
    const auto table = [this](bool selectedOnly) {
        return [this, selectedOnly] {
            chooseNewFile(
                parentWidget(), tr("Export as CSV"), QStringLiteral("images.csv"),
                [this, selectedOnly](const QString& path) { exportTable(m_parts, path, selectedOnly); });
        };
    };
    const auto copies = [this](bool selectedOnly) {
        return [this, selectedOnly] {
            chooseFolder(
                parentWidget(), tr("Copy the Images into a Folder"),
                [this, selectedOnly](const QString& folder) { exportCopies(m_parts, folder, selectedOnly); });
        };
    };
    const QList<QAction*> ofSelection{
        m_export->addAction(tr("&Selection as CSV…"), Qt::CTRL | Qt::Key_E, this, table(true)),
        m_export->addAction(tr("Selection as &Copies…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                            copies(true))};
    m_export->addSeparator();
    m_export->addAction(tr("&All Listed as CSV…"), this, table(false));
    m_export->addAction(tr("All &Listed as Copies…"), this, copies(false));
    connect(&m_parts.selection, &Selection::changed, this, [this, ofSelection] {
        for (QAction* action : ofSelection) {
            action->setEnabled(m_parts.selection.count() > 0);
        }
    });
}

} // namespace apn
