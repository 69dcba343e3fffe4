#include "ui/state/editing/prototype_draft.h"

#include "core/base/names.h"
#include "core/editing/prototype_edits.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/patches.h"

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Each step of the undo stack is a copy, and a network can be hundreds of megabytes.
std::shared_ptr<const Model> withoutNetwork(Model model)
{
    model.embeddedBackbone.clear();
    model.onnx.resize(model.onnx.empty() ? 0 : 1); // it must still count as imported
    model.onnx.shrink_to_fit();
    return std::make_shared<const Model>(std::move(model));
}

QString originOf(const PrototypeNote& note, const ClassTable& classes)
{
    if (note.ofClass) {
        return QString::fromStdString(readableClass(classes.names[*note.ofClass]));
    }
    return note.origin == Origin::Taught ? PrototypeDraft::tr("(taught)") : QString();
}

QString effectOf(const Refit& before, const std::optional<Refit>& after, const Model& original,
                 const Model& fitted)
{
    if (before.heldOut == 0 || (after && after->heldOut == 0)) {
        return PrototypeDraft::tr("No image is held out, so the effect of an edit cannot be measured.");
    }
    const auto accuracy = [](const Refit& fit) {
        return PrototypeDraft::tr("%1% (%2 of %3)")
            .arg(100.0 * static_cast<double>(fit.right) / static_cast<double>(fit.heldOut), 0, 'f', 1)
            .arg(fit.right)
            .arg(fit.heldOut);
    };
    const auto tau = [](const Model& model) {
        return model.tau() ? confidenceText(model.tau().value_or(0)) : PrototypeDraft::tr("none");
    };
    if (!after) {
        return PrototypeDraft::tr("Accuracy on the held-out calibration images: %1. τ is %2.")
            .arg(accuracy(before), tau(original));
    }
    return (fitted.isImported()
                ? PrototypeDraft::tr("The classifier's predictions stay its own. Accuracy on the held-out "
                                     "calibration images: %2, as before (%1). τ goes from %3 to %4.")
                : PrototypeDraft::tr(
                      "Accuracy on the held-out calibration images goes from %1 to %2, and τ from %3 to %4."))
        .arg(accuracy(before), accuracy(*after), tau(original), tau(fitted));
}

} // namespace

class PrototypeDraft::Edit : public QUndoCommand
{
public:
    Edit(const QString& title, PrototypeDraft& draft, Snapshot after)
        : QUndoCommand(title)
        , m_draft(&draft)
        , m_before(draft.m_edited)
        , m_after(std::move(after))
    {
    }

    void undo() override { m_draft->show(m_before); }
    void redo() override { m_draft->show(m_after); }

private:
    PrototypeDraft* m_draft;
    Snapshot m_before;
    Snapshot m_after;
};

PrototypeDraft::PrototypeDraft(ModelRunner& runner, const QStringList& datasets, QObject* parent)
    : QAbstractTableModel(parent)
    , m_source(runner.model())
    , m_original(withoutNetwork(*m_source))
    , m_edited(m_original)
    , m_makeWorkshop([source = m_source, datasets, network = runner.batchRunner(),
                      options = runner.options()](const Job& job) {
        return std::make_unique<Workshop>(*source, placesToLook(*source, datasets), network,
                                          selectDevice(options.device, options.threads), job);
    })
{
    constexpr int mostUndone = 100;
    m_edits.setUndoLimit(mostUndone);
    connect(&m_edits, &QUndoStack::cleanChanged, this, &PrototypeDraft::statusChanged);
    connect(&m_task, &LatestTask::failed, this, &PrototypeDraft::setStatus);
    connect(&m_task, &LatestTask::progressed, this, [this](const Progress& progress) {
        setStatus(progress.stage == stages::features
                      ? tr("Reading the model's images: %1 of %2…").arg(progress.done).arg(progress.total)
                      : tr("Fitting…"));
    });
    fit();
}

void PrototypeDraft::setMuted(const Rows& rows, bool muted)
{
    apply(muted ? tr("Mute") : tr("Unmute"), [&](Model& model) { mutePrototypes(model, rows, muted); });
}

void PrototypeDraft::merge(const Rows& rows)
{
    apply(tr("Merge"), [&](Model& model) { mergePrototypes(model, rows); });
}

void PrototypeDraft::remove(const Rows& rows)
{
    apply(tr("Delete"), [&](Model& model) { deletePrototypes(model, rows); });
}

void PrototypeDraft::teach(const std::string& name, const std::vector<Sighting>& sightings)
{
    apply(tr("Teach"),
          [&](Model& model) { apn::teach(model, name, sightings, !m_obstacle.value_or("").empty()); });
}

bool PrototypeDraft::apply(const QString& title, const std::function<void(Model&)>& change)
{
    try {
        Model model = *m_edited;
        change(model);
        if (const std::string obstacle = m_obstacle.value_or("");
            !obstacle.empty() && !haveSamePrototypesInUse(model, *m_original)) {
            throw Error({}, "this edit would change p(x)", obstacle);
        }
        m_edits.push(new Edit(title, *this, std::make_shared<const Model>(std::move(model))));
        return true;
    } catch (const Error& error) {
        const QString problem = QString::fromUtf8(error.what());
        setStatus(u"⚠ "_s + problem.left(1).toUpper() + problem.mid(1));
        return false;
    }
}

void PrototypeDraft::show(const Snapshot& model)
{
    if (model->attributeNames.size() == m_edited->attributeNames.size()) {
        m_edited = model;
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    } else {
        beginResetModel();
        m_edited = model;
        endResetModel();
    }
    fit();
}

bool PrototypeDraft::changesScores() const
{
    return !haveSamePrototypesInUse(*m_edited, *m_original);
}

void PrototypeDraft::fit()
{
    // A new name need not wait for the images.
    m_fitted = changesScores() ? nullptr : m_edited;
    m_task.start([this, model = m_edited](const Job& job) { return fitted(model, job); });
    setStatus(tr("Fitting…"));
}

std::function<void()> PrototypeDraft::fitted(const Snapshot& model, const Job& job)
{
    if (!m_workshop) {
        m_workshop = m_makeWorkshop(job);
    }
    const bool changed = !haveSamePrototypesInUse(*model, *m_original);
    if (const std::string& obstacle = m_workshop->obstacle(); !obstacle.empty()) {
        return [this, obstacle, changed] {
            m_obstacle = obstacle;
            setStatus(QString::fromStdString(obstacle) + u' ' +
                      (changed ? tr("Undo the edits that change p(x).")
                               : tr("You can rename its prototypes, and teach new ones, which are muted: "
                                    "they have a map, and no part in p(x).")));
        };
    }
    if (!m_before) {
        Model unedited = *m_original;
        m_before = m_workshop->refit(unedited, job);
    }
    auto result = std::make_shared<Model>(*model);
    const std::optional<Refit> after =
        changed ? std::optional(m_workshop->refit(*result, job)) : std::nullopt;
    return [this, result, text = effectOf(m_before.value_or(Refit()), after, *m_original, *result)] {
        m_obstacle = std::string();
        m_fitted = result;
        setStatus(text);
    };
}

Model PrototypeDraft::result() const
{
    Model model = *m_fitted;
    model.embeddedBackbone = m_source->embeddedBackbone;
    model.onnx = m_source->onnx;
    return model;
}

void PrototypeDraft::setStatus(const QString& text)
{
    m_status = text;
    emit statusChanged();
}

int PrototypeDraft::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_edited->attributeNames.size());
}

int PrototypeDraft::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant PrototypeDraft::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Model& model = *m_edited;
    const auto row = static_cast<std::size_t>(index.row());
    const bool isText = role == Qt::DisplayRole;
    if (index.column() == NameColumn && (isText || role == Qt::EditRole)) {
        return QString::fromStdString(isText ? readableAttribute(model.attributeNames[row])
                                             : model.attributeNames[row]);
    }
    if (index.column() == UseColumn && (isText || role == Qt::CheckStateRole)) {
        const bool muted = model.classes.isMuted(row);
        return isText ? QVariant(muted ? tr("muted") : QString())
                      : QVariant(muted ? Qt::Unchecked : Qt::Checked);
    }
    if (row >= model.notes.size()) {
        return {};
    }
    const PrototypeNote& note = model.notes[row];
    if (index.column() == ClassColumn && isText) {
        return originOf(note, model.classes);
    }
    return index.column() == PatchColumn && role == Qt::DecorationRole
               ? QVariant(patchStrip(note, patchRowHeight))
               : QVariant();
}

bool PrototypeDraft::setData(const QModelIndex& index, const QVariant& value, int role)
{
    const auto row = static_cast<std::size_t>(index.row());
    if (index.column() == UseColumn && role == Qt::CheckStateRole) {
        setMuted({row}, value.value<Qt::CheckState>() == Qt::Unchecked);
        return true;
    }
    const std::string name = value.toString().simplified().toStdString();
    return index.column() == NameColumn && role == Qt::EditRole && name != m_edited->attributeNames[row] &&
           apply(tr("Rename"), [&](Model& model) { renamePrototype(model, row, name); });
}

Qt::ItemFlags PrototypeDraft::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index)
        .setFlag(Qt::ItemIsEditable, index.column() == NameColumn)
        .setFlag(Qt::ItemIsUserCheckable, index.column() == UseColumn);
}

QVariant PrototypeDraft::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Looks like"), tr("Name"), tr("Class"), tr("In use")}.value(section)
               : QVariant();
}

} // namespace apn
