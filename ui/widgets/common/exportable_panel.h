#pragma once

#include "ui/state/common/task_runner.h"
#include "ui/state/wiring/exports.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QVBoxLayout;

namespace apn {

struct ExportSpec;

/// A row of controls above some content. It redraws only while it can be seen. Its first action exports it.
class ExportablePanel : public QWidget
{
    Q_OBJECT

public:
    ExportablePanel(TaskRunner& tasks, Exports& exports, QWidget* parent = nullptr);

    /// Hides or shows the controls. Its context menu still exports it.
    void setCompact(bool compact);

protected:
    virtual void redraw() = 0;
    /// What the panel shows now, as an export.
    virtual ExportSpec exportSpec() const = 0;
    /// Adds the actions, and a button for the first at the end of the controls.
    void addExport(const QString& text, const QKeySequence& key = {});
    /// Calls redraw() now, or when the panel next shows.
    void invalidate();
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    QHBoxLayout& controls() const { return *m_controls; }
    QVBoxLayout& column() const { return *m_column; }
    /// Among the controls. Each choice redraws the panel.
    QComboBox* addChoice(const char* objectName, const QString& name, const QStringList& choices);

private:
    TaskRunner& m_tasks;
    Exports& m_exports;
    QVBoxLayout* m_column;
    QHBoxLayout* m_controls;
    bool m_stale = true;
};

} // namespace apn
