#pragma once

#include "ui/state/inspect/model_runner.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QListWidget;

namespace apn {

class PlainSpinBox;

/// Sets γ and the candidate classes. Each change applies at once, to the image and to the open sets.
class CandidatesDialog : public QDialog
{
    Q_OBJECT

public:
    /// The runner has a model. The dialog deletes itself when it closes.
    CandidatesDialog(ModelRunner& runner, QWidget* parent);

private:
    enum Scope : std::uint8_t { All, Seen, OwnList };

    void addButtons();
    /// Puts the runner's options into the controls.
    void showOptions();
    void apply();
    void loadList(const QString& path);

    ModelRunner* m_runner;
    PlainSpinBox* m_gamma;
    QComboBox* m_scope;
    QListWidget* m_list;
    QLabel* m_note;
};

} // namespace apn
