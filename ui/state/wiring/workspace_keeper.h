#pragma once

#include "ui/document/starting_point.h"
#include "ui/document/workspace_merge.h"
#include "ui/state/common/worker.h"

#include <QTimer>

namespace apn {

struct AppState;

/// Restores a workspace, and then saves it soon after each change and when it ends. One that never had a set
/// open or a figure made is not saved, so that a look at one photograph does not replace the last.
class WorkspaceKeeper : public QObject
{
    Q_OBJECT

public:
    WorkspaceKeeper(AppState& state, StartingPoint start, QObject* parent = nullptr);
    ~WorkspaceKeeper() override;
    Q_DISABLE_COPY_MOVE(WorkspaceKeeper)

    const QString& path() const { return m_start.path; }
    /// What would be saved now.
    SavedWorkspace snapshot() const;
    /// Saves it there now, and from now on.
    void saveAs(const QString& path);
    /// Saves what is unsaved and waits for that. Returns why it failed; empty if it did not.
    QString flush();
    /// Saves a named workspace, and goes on as a new, unnamed one. False if it cannot be saved, and then it
    /// stays.
    bool leaveNamed();
    /// Asks for a window on another workspace, if that one can be read.
    void requestOpen(const QString& path);

    // The window's part of what is saved.
    const QByteArray& layout() const { return m_start.saved.layout; }
    void setLayout(const QByteArray& layout);
    bool isTableView() const { return m_start.saved.tableView; }
    void setTableView(bool table);

signals:
    void openRequested(const QString& path);
    void tableViewChanged(bool table);

private:
    void restoreTau();
    void scheduleSave();
    void save(const QString& doneMessage = {});
    /// On the writer's thread. Throws Error.
    void write(const QString& path, const SavedWorkspace& saved, bool named, bool replace);
    bool isNamed() const { return !m_start.path.isEmpty() && m_start.path != m_start.unnamedPath; }

    AppState* m_state;
    StartingPoint m_start;
    KnownWorkspace m_known;  ///< touched only by the writer, or while that is idle
    QString m_saveProblem;   ///< of the last save; touched only by the writer
    bool m_restoring = true; ///< τ is still to come, once the sets are open
    bool m_worthSaving = false;
    QTimer m_timer;
    Worker m_writer;
};

} // namespace apn
