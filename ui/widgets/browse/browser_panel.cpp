#include "ui/widgets/browse/browser_panel.h"

#include "ui/widgets/browse/browse_menu.h"
#include "ui/widgets/browse/filter_editor.h"
#include "ui/widgets/browse/set_card.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/filter_label.h"
#include "ui/widgets/common/slider.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QToolButton>

namespace apn {
namespace {

QToolButton* buttonFor(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

/// Says that the browser lists only what was found, and ends that.
QWidget* makeShortlistBar(BrowseState& browse)
{
    auto* bar = new QWidget;
    auto* title = new ElidedLabel(bar);
    title->setObjectName("shortlistTitle");
    QFont bold = title->font();
    bold.setBold(true);
    title->setFont(bold);
    auto* all = new QToolButton(bar);
    all->setObjectName("listAll");
    all->setText(BrowserPanel::tr("List All"));
    all->setToolTip(BrowserPanel::tr("List all images again, and not only those that were found"));
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    row->addWidget(title, 1);
    row->addWidget(all);
    bar->hide();
    QObject::connect(all, &QToolButton::clicked, &browse, [&browse] { browse.setShortlist(nullptr); });
    QObject::connect(&browse, &BrowseState::listingChanged, bar, [&browse, bar, title] {
        const std::shared_ptr<const Shortlist>& shortlist = browse.listing().shortlist;
        title->setText(shortlist ? QString::fromStdString(shortlist->title) : QString());
        bar->setVisible(shortlist != nullptr);
    });
    return bar;
}

} // namespace

BrowserPanel::BrowserPanel(const Parts& parts, const BrowseMenu& menu, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
    , m_cardColumn(new QVBoxLayout)
    , m_view(new BrowserView(parts, this))
{
    auto* presets = new QHBoxLayout;
    presets->setSpacing(2);
    for (QAction* preset : menu.presets()) {
        QToolButton* button = buttonFor(preset);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        presets->addWidget(button);
    }
    auto* editor = new FilterEditor(
        {.openSets = m_parts.openSets, .tags = m_parts.tags, .browse = m_parts.browse}, this);
    editor->hide();
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_view->addActions({menu.tagMenu()->menuAction(), menu.exportMenu()->menuAction()});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 2, 2, 0);
    layout->setSpacing(3);
    layout->addLayout(m_cardColumn);
    layout->addLayout(presets);
    layout->addLayout(makeSearchRow(menu, editor));
    layout->addWidget(editor);
    layout->addWidget(new FilterLabel(m_parts.browse, FilterLabel::Subject::Listing, this));
    layout->addWidget(makeShortlistBar(m_parts.browse));
    layout->addWidget(m_view, 1);
    layout->addLayout(makeFooter(menu));

    addAction(tr("Go to the &Images"), Qt::CTRL | Qt::Key_B, this, [this] { reveal(m_view); });
    connect(&m_parts.openSets, &OpenSets::setsChanged, this, &BrowserPanel::followSets);
    connect(&m_parts.browse, &BrowseState::listingChanged, this,
            [this, last = std::weak_ptr<const Shortlist>()]() mutable {
                const std::shared_ptr<const Shortlist>& shortlist = m_parts.browse.listing().shortlist;
                for (SetCard* card : shortlist ? m_cards : QList<SetCard*>()) {
                    card->setExpanded(false);
                }
                // It may be behind the tab that asked for the list.
                if (shortlist && std::exchange(last, shortlist).lock() != shortlist && isVisible() &&
                    visibleRegion().isEmpty()) {
                    reveal(m_view);
                }
            });
    followSets();
}

QBoxLayout* BrowserPanel::makeSearchRow(const BrowseMenu& menu, QWidget* editor)
{
    BrowseState& browse = m_parts.browse;
    auto* search = new QLineEdit(QString::fromStdString(browse.filter().name), this);
    search->setObjectName("nameSearch");
    search->setPlaceholderText(tr("File name"));
    search->setAccessibleName(tr("Filter by file name"));
    search->setToolTip(tr("Lists the images whose path has this text (Ctrl+Shift+F)"));
    search->setClearButtonEnabled(true);
    connect(search, &QLineEdit::textChanged, this,
            [&browse](const QString& text) { browse.narrow(&Filter::name, text.toStdString()); });
    connect(search, &QLineEdit::returnPressed, this, [this] { reveal(m_view); });
    connect(&browse, &BrowseState::filterChanged, search, [&browse, search] {
        if (const QString name = QString::fromStdString(browse.filter().name); name != search->text()) {
            search->setText(name);
        }
    });
    addAction(tr("Find by File &Name"), Qt::CTRL | Qt::SHIFT | Qt::Key_F, this,
              [this, search] { reveal(search); });

    QAction* filters =
        addAction(tr("&Filters"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, this, [this, editor](bool shown) {
            editor->setVisible(shown);
            reveal(shown ? editor->findChild<QWidget*>("filterLow") : m_view);
        });
    filters->setCheckable(true);
    filters->setToolTip(tr("Show all the filters (Ctrl+Shift+L)"));
    QAction* table = addAction(tr("T&able"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, &m_parts.keeper,
                               &WorkspaceKeeper::setTableView);
    table->setCheckable(true);
    table->setChecked(m_parts.keeper.isTableView());
    table->setToolTip(tr("Show a table in place of the thumbnails (Ctrl+Shift+B)"));

    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    row->addWidget(search, 1);
    for (QAction* action : {filters, menu.sortMenu()->menuAction(), table}) {
        row->addWidget(buttonFor(action));
    }
    return row;
}

QBoxLayout* BrowserPanel::makeFooter(const BrowseMenu& menu)
{
    auto* count = new ElidedLabel(this);
    count->setObjectName("listedCount");
    connect(&m_parts.selection, &Selection::changed, count, [this, count] {
        count->setText(
            tr("%1 listed, %2 selected").arg(m_parts.browse.listing().size()).arg(m_parts.selection.count()));
    });
    QAction* toTau = addAction(tr("&Go to τ"), Qt::CTRL | Qt::Key_G, m_view, &BrowserView::goToTau);
    toTau->setToolTip(tr("Scroll to the place where the confidences cross τ (Ctrl+G)"));

    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    row->addWidget(count, 1);
    auto* size = new Slider(this);
    introduce(size, "tileSize", tr("Size of the tiles (Ctrl+wheel)"));
    size->setRange(BrowserView::smallestTile, BrowserView::largestTile);
    size->setValue(m_view->tileSize());
    size->setFixedWidth(80);
    connect(size, &QSlider::valueChanged, m_view, &BrowserView::setTileSize);
    connect(m_view, &BrowserView::tileSizeChanged, size, &QSlider::setValue);
    row->addWidget(size);
    for (QAction* action : {toTau, menu.tagMenu()->menuAction(), menu.exportMenu()->menuAction()}) {
        row->addWidget(buttonFor(action));
    }
    return row;
}

void BrowserPanel::reveal(QWidget* widget)
{
    raisePanel(this);
    widget->setFocus();
}

void BrowserPanel::followSets()
{
    OpenSets& openSets = m_parts.openSets;
    m_cards.removeIf([&](SetCard* card) {
        const bool closed = openSets.find(card->id()) == nullptr;
        if (closed) {
            card->hide();
            card->deleteLater(); // its own menu may be what closed it
        }
        return closed;
    });
    for (const OpenSet& set : openSets.sets()) {
        if (std::ranges::count(m_cards, set.id(), &SetCard::id) > 0) {
            continue;
        }
        // Only the newest tells what was found in it, which leaves room for the images.
        for (SetCard* card : std::as_const(m_cards)) {
            card->setExpanded(false);
        }
        m_cards.append(new SetCard(openSets, set.id(), this));
        m_cards.back()->setExpanded(true);
        m_cardColumn->addWidget(m_cards.back());
    }
}

} // namespace apn
