#pragma once

#include "ui/state/common/task_runner.h"
#include "ui/state/wiring/model_shelf.h"
#include "ui/state/wiring/training_session.h"

#include <QTimer>
#include <QWizard>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace apn {

class GammaSpinBox;
class PathField;

/// From a dataset to a trained model, open on its held-out images. It leaves the main window free, and
/// deletes itself when it closes.
class TrainingWizard : public QWizard
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        TaskRunner& tasks;
        ModelShelf& models;
    };

    TrainingWizard(const Parts& parts, QWidget* parent);

    const TrainingSession& session() const { return m_session; }
    /// During a training, it stops that and stays open.
    void reject() override;

private:
    QWizardPage* makeDataPage();
    QWizardPage* makeRecipePage();
    TrainingOptions chosenOptions() const;
    void scheduleCheck();

    Parts m_parts;
    TrainingSession m_session;
    QTimer m_checkSoon;
    PathField* m_dataset = nullptr;
    PathField* m_table = nullptr;
    PathField* m_ood = nullptr;
    PathField* m_output = nullptr;
    PathField* m_backbone = nullptr;
    QComboBox* m_recipe = nullptr;
    QComboBox* m_preset = nullptr;
    GammaSpinBox* m_gamma = nullptr;
    QSpinBox* m_seed = nullptr;
    QCheckBox* m_restart = nullptr;
};

} // namespace apn
