#include "ui/widgets/model_menu.h"

#include "ui/state/plain_text.h"
#include "ui/state/workspace.h"
#include "ui/widgets/class_dialog.h"
#include "ui/widgets/comparison_dialog.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/import_dialog.h"
#include "ui/widgets/model_card_dialog.h"
#include "ui/widgets/training_wizard.h"

namespace apn {

ModelMenu::ModelMenu(Workspace& workspace, QWidget* parent)
    : QMenu(tr("&Model"), parent)
    , m_workspace(&workspace)
{
    setToolTipsVisible(true);
    const auto addChooser = [this](const QString& title, bool withCurrent,
                                   const std::function<void(const QString&)>& onChosen) {
        QMenu* menu = addMenu(title);
        menu->setToolTipsVisible(true);
        connect(menu, &QMenu::aboutToShow, this, [=, this] { fill(*menu, onChosen, withCurrent); });
        return menu;
    };
    addChooser(tr("&Use"), true, [&workspace](const QString& path) {
        workspace.models.open(path);
    })->setObjectName("useModel");
    addAction(tr("Model &Cards…"), this, [&workspace, parent] {
        (new ModelCardDialog(workspace, parent))->open();
    })->setToolTip(tr("What each model knows, and where its τ came from"));
    QMenu* compare = addChooser(tr("Com&pare With"), false, [&workspace, parent](const QString& path) {
        (new ComparisonDialog(workspace, path, parent))->show();
    });
    compare->setObjectName("compareModel");
    compare->menuAction()->setToolTip(tr("Score the open datasets with another model too"));
    addSeparator();
    addAction(tr("&Train on Your Data…"), this, [&workspace, parent] {
        (new TrainingWizard(workspace, parent))->show();
    })->setToolTip(tr("From class folders and a table of their attributes, or from CUB, AWA2 or SUN"));
    const auto import = [&workspace, parent](const QString& checkpoint) {
        (new ImportDialog(workspace.models, checkpoint, parent))->open();
    };
    addAction(tr("&Import a Checkpoint…"), this, [import] {
        import({});
    })->setToolTip(tr("A .pth file of the published code. You can also drop it on the window"));
    QAction* newClass = addAction(tr("Describe a &New Class…"), this,
                                  [&workspace, parent] { (new ClassDialog(workspace, parent))->open(); });
    newClass->setToolTip(tr("Add a class by its attributes, with no training"));

    connect(&workspace.models, &ModelShelf::importRequested, this, import, Qt::QueuedConnection);
    const auto refresh = [&workspace, newClass] {
        newClass->setEnabled(workspace.engine.status() == Engine::Status::Ready);
    };
    connect(&workspace.engine, &Engine::statusChanged, this, refresh);
    refresh();
}

void ModelMenu::fill(QMenu& menu, const std::function<void(const QString&)>& onChosen, bool withCurrent)
{
    menu.clear();
    for (const QString& path : m_workspace->models.paths()) {
        const bool current = path == m_workspace->engine.modelPath();
        if (withCurrent || !current) {
            QAction* action = menu.addAction(plainMenuText(ModelShelf::titleOf(path)), this,
                                             [onChosen, path] { onChosen(path); });
            action->setToolTip(plainToolTip(path));
            action->setCheckable(withCurrent);
            action->setChecked(current);
        }
    }
    menu.addSeparator();
    menu.addAction(tr("&Another File…"), this, [this, onChosen] {
        chooseFiles(parentWidget(), tr("Open a Model"), tr("Models (*.safetensors)"),
                    [onChosen](const QStringList& paths) { onChosen(paths.front()); });
    });
}

} // namespace apn
