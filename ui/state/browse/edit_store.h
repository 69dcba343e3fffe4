#pragma once

#include "core/datasets/edit_table.h"

#include <QUndoStack>

namespace apn {

class TagStore;

/// The user's edits of labels, and the one history that they share with the tags.
class EditStore : public QObject
{
    Q_OBJECT

public:
    struct Change
    {
        QString dataset; ///< a ScoreSource's editedPath()
        std::string image;
        LabelEdit edit;
    };

    explicit EditStore(TagStore& tags, QObject* parent = nullptr);

    /// A snapshot that never changes, so a worker may hold it.
    std::shared_ptr<const Edits> all() const { return m_edits; }
    LabelEdit of(const QString& dataset, const std::string& image) const;
    QUndoStack& history() { return m_history; }

    // Each is one step of the history.
    void edit(const QString& title, std::vector<Change> changes);
    /// As TagStore::setTag(). Each image must be changed by it.
    void tag(const QString& title, const std::map<QString, std::vector<std::string>>& images,
             const std::string& tag, bool present);

    // These end the history, whose steps would no longer fit.
    void replace(Edits edits);
    void moveSet(const QString& from, const QString& to);

signals:
    void changed();

private:
    /// Each change is left as the one that undoes it.
    void swap(std::vector<Change>& changes);

    TagStore* m_tags;
    std::shared_ptr<const Edits> m_edits = std::make_shared<const Edits>();
    QUndoStack m_history;
};

} // namespace apn
