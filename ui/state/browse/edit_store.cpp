#include "ui/state/browse/edit_store.h"

#include "ui/state/browse/tag_store.h"

namespace apn {
namespace {

class HistoryStep : public QUndoCommand
{
public:
    /// `apply` is told whether to do it or to undo it.
    HistoryStep(const QString& title, std::function<void(bool)> apply)
        : QUndoCommand(title)
        , m_apply(std::move(apply))
    {
    }

    void redo() override { m_apply(true); }
    void undo() override { m_apply(false); }

private:
    std::function<void(bool)> m_apply;
};

} // namespace

EditStore::EditStore(TagStore& tags, QObject* parent)
    : QObject(parent)
    , m_tags(&tags)
{
}

LabelEdit EditStore::of(const QString& dataset, const std::string& image) const
{
    const auto set = m_edits->sets.find(dataset);
    return set != m_edits->sets.end() && set->second.contains(image) ? set->second.at(image) : LabelEdit();
}

void EditStore::edit(const QString& title, std::vector<Change> changes)
{
    std::erase_if(changes,
                  [this](const Change& change) { return of(change.dataset, change.image) == change.edit; });
    if (!changes.empty()) {
        m_history.push(
            new HistoryStep(title, [this, changes = std::move(changes)](bool) mutable { swap(changes); }));
    }
}

void EditStore::tag(const QString& title, const std::map<QString, std::vector<std::string>>& images,
                    const std::string& tag, bool present)
{
    m_history.push(new HistoryStep(
        title, [=, this](bool forwards) { m_tags->setTag(images, tag, present == forwards); }));
}

void EditStore::swap(std::vector<Change>& changes)
{
    Edits edits = *m_edits;
    for (Change& change : changes) {
        edits.set(change.dataset, change.image, std::exchange(change.edit, of(change.dataset, change.image)));
    }
    m_edits = std::make_shared<const Edits>(std::move(edits));
    emit changed();
}

void EditStore::replace(Edits edits)
{
    m_history.clear();
    m_edits = std::make_shared<const Edits>(std::move(edits));
    emit changed();
}

void EditStore::moveSet(const QString& from, const QString& to)
{
    Edits edits = *m_edits;
    if (auto moved = edits.sets.extract(from)) {
        edits.sets[to].merge(moved.mapped());
    }
    replace(std::move(edits));
}

} // namespace apn
