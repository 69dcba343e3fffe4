#pragma once

#include "ui/state/browse/open_sets.h"
#include "ui/state/wiring/method_session.h"
#include "ui/state/wiring/model_shelf.h"

#include <QDialog>

class QPlainTextEdit;
class QProgressBar;
class QTabWidget;

namespace apn {

class Banner;
class MethodForm;

/// Compares the methods on a dataset, and shows their table and curves. It leaves the main window free, and
/// deletes itself when it closes.
class MethodDialog : public QDialog
{
    Q_OBJECT

public:
    struct Parts
    {
        const ModelRunner& runner;
        const ModelShelf& models;
        OpenSets& openSets;
    };

    MethodDialog(const Parts& parts, QWidget* parent);

    const MethodSession& session() const { return m_session; }
    /// While it runs, this only stops it.
    void reject() override;

private:
    void addSetUpTab();
    void addTableTab();
    void addCurvesTab();
    void startOrStop();
    void browse();
    void refresh();

    Parts m_parts;
    MethodSession m_session;
    Banner* m_message;
    QTabWidget* m_tabs;
    MethodForm* m_form = nullptr;
    QPlainTextEdit* m_notices = nullptr;
    QProgressBar* m_progress;
    QPushButton* m_start = nullptr;
    QPushButton* m_browse = nullptr;
    QPushButton* m_showFolder = nullptr;
};

} // namespace apn
