#include "ui/widgets/window/offer_banner.h"

#include "ui/state/wiring/app_state.h"

#include <QPushButton>

#include <ranges>

namespace apn {

OfferBanner::OfferBanner(AppState& state, QWidget* parent)
    : Banner(parent)
{
    setObjectName("offerBanner");
    QPushButton* learn = addButton(
        tr("Learn these classes"),
        tr("Discover prototypes in these images, and open the new model on those that it did not see"));
    QPushButton* import =
        addButton(tr("Import the classifier…"),
                  tr("Import the network that made these predictions, to see its heatmaps"));
    const QPushButton* dismiss = addButton(tr("Dismiss"), tr("Hide this offer"));
    learn->setObjectName("learnClasses");
    import->setObjectName("importClassifier");

    const auto dismissed = std::make_shared<QSet<QString>>();
    const auto offered = [&state, dismissed]() -> const OpenSet* {
        for (const OpenSet& set : state.openSets.sets() | std::views::reverse) {
            if (!dismissed->contains(set.request.path) &&
                (set.hasNewClasses || (set.hasLoaded() && set.source.modelHash.empty()))) {
                return &set;
            }
        }
        return nullptr;
    };
    const auto refresh = [=, this, &state] {
        const OpenSet* set = state.tasks.isRunning() ? nullptr : offered();
        if (set == nullptr) {
            setMessage({});
            return;
        }
        learn->setVisible(set->hasNewClasses);
        import->setVisible(!set->hasNewClasses);
        const QString unknown =
            set->source.set.ood
                ? tr("The model knows none of the classes of %1, so it is used as an OOD set.")
                : tr("The model does not know most classes of %1.");
        setMessage(
            (set->hasNewClasses
                 ? unknown
                 : tr("%1 holds another classifier's predictions. Heatmaps need that classifier itself."))
                .arg(QString::fromStdString(set->source.set.name)),
            Tone::Information);
    };
    connect(learn, &QPushButton::clicked, this, [&state, offered] {
        if (const OpenSet* set = offered()) {
            state.models.learn(set->request.path);
        }
    });
    connect(import, &QPushButton::clicked, this, [&state] { emit state.models.importRequested({}); });
    connect(dismiss, &QPushButton::clicked, this, [=] {
        if (const OpenSet* set = offered()) {
            dismissed->insert(set->request.path);
        }
        refresh();
    });
    connect(&state.openSets, &OpenSets::setsChanged, this, refresh);
    connect(&state.tasks, &TaskRunner::changed, this, refresh);
    refresh();
}

} // namespace apn
