#include "ui/widgets/window/columns_banner.h"

#include "ui/state/browse/open_sets.h"
#include "ui/state/common/plain_text.h"
#include "ui/widgets/browse/columns_dialog.h"

#include <QFileInfo>
#include <QMenu>
#include <QPushButton>

namespace apn {
namespace {

bool lacksLabels(const OpenSet& set)
{
    const ScoreSet& scores = set.source.set;
    return set.hasLoaded() && !scores.ood &&
           (set.source.labelFault ||
            (scores.classColumns && std::ranges::all_of(*scores.chunks.front(), [](const ScoredImage& row) {
                 return row.trueClass == noIndex;
             })));
}

} // namespace

ColumnsBanner::ColumnsBanner(OpenSets& openSets, QWidget* parent)
    : Banner(parent)
{
    setObjectName("columnsBanner");
    QPushButton* map =
        addButton(tr("Map its columns…"), tr("Say which column is which, or name a file of labels"));
    const QPushButton* dismiss = addButton(tr("Dismiss"), tr("Hide this offer"));
    map->setObjectName("mapColumns");

    const auto dismissed = std::make_shared<QSet<QString>>();
    const auto offered = [&openSets, dismissed]() -> const OpenSet* {
        const auto found = std::ranges::find_if(openSets.sets(), [&](const OpenSet& set) {
            return isTablePath(set.request.path) && set.source.modelHash.empty() &&
                   !dismissed->contains(set.request.path) &&
                   (set.status == OpenSet::Status::Failed ? QFileInfo::exists(set.request.path)
                                                          : lacksLabels(set));
        });
        return found == openSets.sets().end() ? nullptr : &*found;
    };
    const auto refresh = [this, offered] {
        const OpenSet* set = offered();
        if (set == nullptr) {
            setMessage({});
            return;
        }
        setMessage((set->status == OpenSet::Status::Failed
                        ? tr("%1 was not opened. Its card says why.")
                        : tr("%1 has no true labels that fit its predictions."))
                       .arg(QFileInfo(set->request.path).fileName()),
                   Tone::Information);
    };
    connect(map, &QPushButton::clicked, this, [this, &openSets, offered] {
        if (const OpenSet* set = offered()) {
            (new ColumnsDialog(openSets, *set, window()))->open();
        }
    });
    connect(dismiss, &QPushButton::clicked, this, [=] {
        if (const OpenSet* set = offered()) {
            dismissed->insert(set->request.path);
        }
        refresh();
    });
    connect(&openSets, &OpenSets::setsChanged, this, refresh);
    refresh();
}

void addColumnsMenu(QMenu& menu, OpenSets& openSets, QWidget* window)
{
    QMenu* tables = menu.addMenu(ColumnsBanner::tr("&Map Columns of"));
    tables->setObjectName("columnsMenu");
    const auto fill = [tables, &openSets, window] {
        std::map<QString, std::uint32_t> ids; // both parts of a table are one entry
        for (const OpenSet& set : openSets.sets()) {
            if (isTablePath(set.request.path)) {
                ids.emplace(set.request.path, set.id());
            }
        }
        tables->clear();
        for (const auto& table : ids) {
            tables->addAction(plainMenuText(QFileInfo(table.first).fileName()), window,
                              [&openSets, window, id = table.second] {
                                  if (const OpenSet* set = openSets.find(id)) {
                                      (new ColumnsDialog(openSets, *set, window))->open();
                                  }
                              });
        }
    };
    const auto enable = [tables, &openSets] {
        tables->setEnabled(std::ranges::any_of(
            openSets.sets(), [](const OpenSet& set) { return isTablePath(set.request.path); }));
    };
    QObject::connect(tables, &QMenu::aboutToShow, tables, fill);
    QObject::connect(&openSets, &OpenSets::setsChanged, tables, enable);
    enable();
}

} // namespace apn
