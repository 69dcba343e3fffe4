#include "ui/widgets/tau_menu.h"

#include "core/pipeline/models/model_file.h"
#include "ui/figures/number_text.h"
#include "ui/figures/score_text.h"
#include "ui/state/workspace.h"
#include "ui/widgets/file_dialogs.h"

#include <QActionGroup>
#include <QDir>
#include <QFileInfo>
#include <QInputDialog>

namespace apn {
namespace {

QMenu* makeScoreMenu(BrowseState& browse, QWidget* parent)
{
    auto* menu = new QMenu(TauMenu::tr("&Apply τ and Rank By"), parent);
    menu->setToolTipsVisible(true);
    auto* group = new QActionGroup(menu);
    for (const Score score : comparedScores()) {
        QAction* action = group->addAction(scoreName(score));
        action->setToolTip(scoreToolTip(score));
        action->setCheckable(true);
        QObject::connect(action, &QAction::triggered, &browse, [&browse, score] { browse.setScore(score); });
        QObject::connect(&browse, &BrowseState::listingChanged, action, [&browse, action, score] {
            action->setEnabled(browse.listing().catalogue->has(score));
            action->setChecked(browse.score() == score);
        });
    }
    menu->addActions(group->actions());
    return menu;
}

} // namespace

TauMenu::TauMenu(Workspace& workspace, QWidget* parent)
    : QMenu(tr("&Threshold"), parent)
    , m_workspace(&workspace)
{
    setToolTipsVisible(true);
    ThresholdState& threshold = workspace.threshold;
    QAction* own =
        addAction(tr("The &Model's Own τ"), Qt::CTRL | Qt::Key_R, &threshold, &ThresholdState::resetTau);
    addSection(tr("Fit on the images shown"));
    for (const double rate : {0.01, 0.05, 0.1}) {
        addAction(tr("Reject %1 of In-Distribution").arg(percentText(rate, 0)), this,
                  [this, rate] { report(m_workspace->threshold.fitFalseRejection(rate)); })
            ->setToolTip(
                tr("The floor(α(n+1))-th smallest confidence. The rate holds for new images like these"));
    }
    addAction(tr("Reject Another &Share…"), this, &TauMenu::askForRate);
    addAction(tr("Best &Balanced Accuracy"), this, [this] {
        report(m_workspace->threshold.fitBalancedAccuracy());
    })->setToolTip(tr("The τ with the lowest mean of the two error rates, with the OOD sets pooled"));
    addSeparator();
    addMenu(makeScoreMenu(workspace.browse, this));
    QAction* saving = addAction(tr("Sa&ve τ to the Model…"), this, &TauMenu::save);

    const auto refresh = [&threshold, own, saving] {
        own->setEnabled(threshold.defaultTau() && threshold.tau() != threshold.defaultTau());
        saving->setEnabled(threshold.canSaveToModel());
    };
    connect(&threshold, &ThresholdState::tauChanged, this, refresh);
    refresh();
}

void TauMenu::report(const QString& problem)
{
    if (!problem.isEmpty()) {
        m_workspace->tasks.tell(problem, true);
    }
}

void TauMenu::askForRate()
{
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("False-Rejection Rate"));
    dialog->setLabelText(tr("The percentage of in-distribution images to reject:"));
    dialog->setDoubleRange(0.01, 99);
    dialog->setDoubleValue(2);
    connect(dialog, &QInputDialog::doubleValueSelected, this,
            [this](double percent) { report(m_workspace->threshold.fitFalseRejection(percent / 100)); });
    dialog->open();
}

void TauMenu::save()
{
    // The built-in model cannot be changed, so a copy of it is offered. So it is for a τ that uses up images,
    // which the model
    // could then never be judged on again.
    const QString current = m_workspace->engine.modelPath();
    const QFileInfo file(current);
    const QString own = m_workspace->threshold.modelTauImages().empty()
                            ? current
                            : file.dir().filePath(file.completeBaseName() + u"-fitted.safetensors");
    chooseNewFile(
        parentWidget(), tr("Save τ to the Model"), current == defaultModelPath() ? file.fileName() : own,
        [this](const QString& path) {
            m_workspace->threshold.saveToModel(path, [workspace = m_workspace, path](const QString& problem) {
                workspace->tasks.tell(problem.isEmpty()
                                          ? tr("The model in %1 now has this τ. Any images that it was "
                                               "fitted on are left out of the figures from now on.")
                                                .arg(path)
                                          : problem,
                                      !problem.isEmpty());
            });
        });
}

} // namespace apn
