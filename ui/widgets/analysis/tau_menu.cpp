#include "ui/widgets/analysis/tau_menu.h"

#include "core/model_files/model_file.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/widgets/common/file_dialogs.h"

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
        action->setVisible(infoOf(score).needs != Needs::Comparison);
        QObject::connect(action, &QAction::triggered, &browse, [&browse, score] { browse.setScore(score); });
        QObject::connect(&browse, &BrowseState::listingChanged, action, [&browse, action, score] {
            action->setEnabled(browse.listing().ranking->has(score));
            action->setVisible(browse.listing().ranking->has(score) ||
                               infoOf(score).needs != Needs::Comparison);
            action->setChecked(browse.score() == score);
        });
    }
    menu->addActions(group->actions());
    return menu;
}

} // namespace

TauMenu::TauMenu(const Parts& parts, QWidget* parent)
    : QMenu(tr("&Threshold"), parent)
    , m_parts(parts)
{
    setToolTipsVisible(true);
    ThresholdState& threshold = m_parts.threshold;
    QAction* own =
        addAction(tr("The &Model's Own τ"), Qt::CTRL | Qt::Key_R, &threshold, &ThresholdState::resetTau);
    addSection(tr("Fit on the images shown"));
    for (const double rate : {0.01, 0.05, 0.1}) {
        addAction(tr("Reject %1 of In-Distribution Images").arg(percentText(rate, 0)), this,
                  [this, rate] { report(m_parts.threshold.fitFalseRejection(rate)); })
            ->setToolTip(tr("Set τ so that it rejects this share of the in-distribution images shown, and of "
                            "new images like them"));
    }
    addAction(tr("Reject Another &Share…"), this, &TauMenu::askForRate);
    addAction(tr("Best &Balanced Accuracy"), this,
              [this] { report(m_parts.threshold.fitBalancedAccuracy()); })
        ->setToolTip(
            tr("Set τ where the mean of the two error rates is lowest, with all OOD sets taken together"));
    addSeparator();
    addMenu(makeScoreMenu(m_parts.browse, this));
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
        m_parts.tasks.tell(problem, true);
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
            [this](double percent) { report(m_parts.threshold.fitFalseRejection(percent / 100)); });
    dialog->open();
}

void TauMenu::save()
{
    // A copy is offered for the built-in model, which cannot be changed, and for a τ that was fitted on
    // images, on which the model could never be judged again.
    const QString current = m_parts.runner.modelPath();
    const QFileInfo file(current);
    const QString own = m_parts.threshold.modelTauImages().empty()
                            ? current
                            : file.dir().filePath(file.completeBaseName() + u"-fitted.safetensors");
    chooseNewFile(
        parentWidget(), tr("Save τ to the Model"), isBuiltInModel(current) ? file.fileName() : own,
        [this](const QString& path) {
            m_parts.threshold.saveToModel(path, [&tasks = m_parts.tasks, path](const QString& problem) {
                tasks.tell(problem.isEmpty() ? tr("The model in %1 now has this τ. Any images that it was "
                                                  "fitted on are left out of the results from now on.")
                                                   .arg(path)
                                             : problem,
                           !problem.isEmpty());
            });
        });
}

} // namespace apn
