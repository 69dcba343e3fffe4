#pragma once

#include "core/editing/teaching.h"
#include "core/editing/workshop.h"
#include "ui/state/common/latest_task.h"
#include "ui/state/inspect/model_runner.h"

#include <QAbstractTableModel>
#include <QUndoStack>

namespace apn {

/// The loaded model's prototypes while they are being edited, as a table. An edit shows at once, and what
/// follows from it is fitted in the background.
class PrototypeDraft : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t { PatchColumn, NameColumn, ClassColumn, UseColumn, ColumnCount };
    using Rows = std::vector<std::size_t>;

    /// The runner must be Ready. `datasets` are where the model's images may be.
    PrototypeDraft(ModelRunner& runner, const QStringList& datasets, QObject* parent = nullptr);

    // An edit that is not allowed changes nothing, and says why in status().
    void setMuted(const Rows& rows, bool muted);
    void merge(const Rows& rows);
    void remove(const Rows& rows);
    void teach(const std::string& name, const std::vector<Sighting>& sightings);

    QUndoStack& edits() { return m_edits; }
    /// As edited, without its network, and perhaps not fitted yet.
    const Model& edited() const { return *m_edited; }
    /// Whether there is an edit, and it has been fitted.
    bool canSave() const { return m_fitted && !m_edits.isClean(); }
    /// Whether the edits change p(x), and so τ.
    bool changesScores() const;
    /// The whole model. It needs canSave().
    Model result() const;
    /// What the edits do to the held-out images, or what is being done. Plain text.
    const QString& status() const { return m_status; }
    bool isBusy() const { return m_task.isBusy(); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void statusChanged();

private:
    class Edit;
    using Snapshot = std::shared_ptr<const Model>;

    bool apply(const QString& title, const std::function<void(Model&)>& change);
    void show(const Snapshot& model);
    void fit();
    /// On the worker.
    std::function<void()> fitted(const Snapshot& model, const Job& job);
    void setStatus(const QString& text);

    Snapshot m_source;
    Snapshot m_original; ///< without its network
    Snapshot m_edited;
    Snapshot m_fitted;                     ///< null while it is not of m_edited
    std::optional<std::string> m_obstacle; ///< as in Workshop, once that is known
    QString m_status;
    QUndoStack m_edits;

    // Touched only on the worker.
    std::function<std::unique_ptr<Workshop>(const Job&)> m_makeWorkshop;
    std::unique_ptr<Workshop> m_workshop;
    std::optional<Refit> m_before;

    LatestTask m_task{LatestTask::Running::IsCancelled};
};

} // namespace apn
