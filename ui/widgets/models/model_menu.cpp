#include "ui/widgets/models/model_menu.h"

#include "ui/state/common/plain_text.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/models/class_dialog.h"
#include "ui/widgets/models/comparison_dialog.h"
#include "ui/widgets/models/import_dialog.h"
#include "ui/widgets/models/method_dialog.h"
#include "ui/widgets/models/model_card_dialog.h"
#include "ui/widgets/models/training_wizard.h"

namespace apn {

ModelMenu::ModelMenu(Parts parts, QWidget* parent)
    : QMenu(tr("&Model"), parent)
    , m_parts(std::move(parts))
{
    setToolTipsVisible(true);
    const auto addChooser = [this](const QString& title, bool withCurrent,
                                   const std::function<void(const QString&)>& onChosen) {
        QMenu* menu = addMenu(title);
        menu->setToolTipsVisible(true);
        connect(menu, &QMenu::aboutToShow, this, [=, this] { fill(*menu, onChosen, withCurrent); });
        return menu;
    };
    addChooser(tr("&Use"), true, [this](const QString& path) {
        m_parts.models.open(path);
    })->setObjectName("useModel");
    addAction(tr("Model &Cards…"), this, [this, parent] {
        (new ModelCardDialog(m_parts.runner, m_parts.models, parent))->open();
    })->setToolTip(tr("What each model knows, and where its τ came from"));
    QMenu* compare = addChooser(tr("Com&pare With"), false, [this, parent](const QString& path) {
        (new ComparisonDialog({.runner = m_parts.runner,
                               .threshold = m_parts.threshold,
                               .thumbnails = m_parts.thumbnails,
                               .exports = m_parts.exports,
                               .open = m_parts.open},
                              path, parent))
            ->show();
    });
    compare->setObjectName("compareModel");
    compare->menuAction()->setToolTip(tr("Score the open datasets with another model too"));
    addAction(
        tr("Compare &Methods…"), this,
        [this, parent] {
            (new MethodDialog(
                 {.runner = m_parts.runner, .models = m_parts.models, .openSets = m_parts.openSets}, parent))
                ->show();
        })
        ->setToolTip(
            tr("Measure p(x) against DUQ, LDU, a deep ensemble, MC dropout and others, on your dataset"));
    QAction* fast = addAction(tr("Score &Faster, With Fewer Bits"));
    fast->setObjectName("fastPrecision");
    fast->setToolTip(tr("Score datasets with integers on the CPU. Explanations and training stay exact"));
    fast->setCheckable(true);
    fast->setChecked(m_parts.runner.precision() == NetworkPrecision::Fast);
    connect(fast, &QAction::toggled, &m_parts.runner, &ModelRunner::setFast);
    addSeparator();
    addAction(tr("&Train on Your Data…"), this,
              [this, parent] {
                  (new TrainingWizard(
                       {.runner = m_parts.runner, .tasks = m_parts.tasks, .models = m_parts.models}, parent))
                      ->show();
              })
        ->setToolTip(
            tr("Train from class folders, with or without an attribute table, or from CUB, AWA2 or SUN"));
    const auto import = [this, parent](const QString& checkpoint) {
        (new ImportDialog(m_parts.models, checkpoint, parent))->open();
    };
    addAction(tr("&Import a Classifier…"), this, [import] { import({}); })
        ->setToolTip(tr("Your own PyTorch, safetensors or ONNX file, or a checkpoint of the published code. "
                        "You can also drop it on the window"));
    QAction* newClass = addAction(tr("Describe a &New Class…"), this, [this, parent] {
        (new ClassDialog({.runner = m_parts.runner,
                          .inspector = m_parts.inspector,
                          .tasks = m_parts.tasks,
                          .models = m_parts.models},
                         parent))
            ->open();
    });
    newClass->setToolTip(tr("Add a class by its attributes, with no training"));

    connect(&m_parts.models, &ModelShelf::importRequested, this, import, Qt::QueuedConnection);
    connect(&m_parts.models, &ModelShelf::trainingImagesAsked, this,
            [this, parent](const ImportOptions& options, const QString& output) {
                askWhatTrained(m_parts.models, options, output, parent);
            });
    const auto refresh = [this, newClass] { newClass->setEnabled(m_parts.runner.capabilities().attributes); };
    connect(&m_parts.runner, &ModelRunner::statusChanged, this, refresh);
    refresh();
}

void ModelMenu::fill(QMenu& menu, const std::function<void(const QString&)>& onChosen, bool withCurrent)
{
    menu.clear();
    for (const QString& path : m_parts.models.paths()) {
        const bool current = path == m_parts.runner.modelPath();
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
