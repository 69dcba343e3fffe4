#pragma once

#include <QWizardPage>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QProgressBar;

namespace apn {

class TrainingPlot;
class TrainingSession;

/// A training while it runs: its stage, the time left, its curves and its messages.
class TrainingPage : public QWizardPage
{
    Q_OBJECT

public:
    explicit TrainingPage(const TrainingSession& session, QWidget* parent = nullptr);

    bool isComplete() const override;
    void initializePage() override;

private:
    void refresh();
    void followPoints();
    void drawCurves();

    const TrainingSession* m_session;
    QLabel* m_status;
    QProgressBar* m_progress;
    QComboBox* m_stage;
    TrainingPlot* m_loss;
    TrainingPlot* m_accuracy;
    QPlainTextEdit* m_messages;
};

} // namespace apn
