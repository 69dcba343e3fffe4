#include "ui/state/wiring/workspace_keeper.h"

#include "core/base/error.h"
#include "core/files/file_io.h"
#include "core/files/file_lock.h"
#include "core/model_files/model_file.h"
#include "ui/document/remaking.h"
#include "ui/state/wiring/app_state.h"

#include <QDateTime>
#include <QDir>
#include <QSettings>

using namespace std::chrono_literals;

namespace apn {

WorkspaceKeeper::WorkspaceKeeper(AppState& state, StartingPoint start, QObject* parent)
    : QObject(parent)
    , m_state(&state)
    , m_start(std::move(start))
    , m_known{.own = m_start.saved, .tausInFile = m_start.tausInFile, .named = isNamed()}
{
    const SavedWorkspace& saved = m_start.saved;
    // One that was saved before, and not only begun, has figures that follow its model and τ.
    m_worthSaving = !saved.figures.empty() && !saved.modelHash.empty();
    state.tags.replace(saved.tags);
    state.edits.replace(saved.edits);
    state.exports.replaceFigures(saved.figures);
    state.browse.setScore(saved.score);
    state.browse.setFilter(saved.filter);
    state.browse.setSorting(saved.sorting);
    state.browse.setBinning(saved.binning);
    for (const SetRequest& set : saved.sets) {
        state.openSets.open(set);
    }
    state.tasks.tell(m_start.problem, true);

    m_timer.setSingleShot(true);
    m_timer.setInterval(1s);
    connect(&m_timer, &QTimer::timeout, this, [this] { save(); });
    connect(&state.runner, &ModelRunner::modelRead, this, &WorkspaceKeeper::restoreTau);
    connect(&state.runner, &ModelRunner::modelRead, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.openSets, &OpenSets::setsChanged, this, &WorkspaceKeeper::restoreTau,
            Qt::QueuedConnection);
    connect(&state.openSets, &OpenSets::setsChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.exports, &Exports::figuresChanged, this, [this] {
        m_worthSaving = true;
        scheduleSave();
    });
    connect(&state.edits, &EditStore::changed, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.tags, &TagStore::changed, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.browse, &BrowseState::filterChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.browse, &BrowseState::sortingChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.browse, &BrowseState::binningChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.runner, &ModelRunner::classOptionsChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&state.threshold, &ThresholdState::tauChanged, this, &WorkspaceKeeper::scheduleSave);
}

WorkspaceKeeper::~WorkspaceKeeper()
{
    if (m_timer.isActive()) {
        save();
    }
}

void WorkspaceKeeper::restoreTau()
{
    const OpenSets& openSets = m_state->openSets;
    const bool opening = std::ranges::count(openSets.sets(), OpenSet::Status::Opening, &OpenSet::status) > 0;
    if (!m_restoring || opening || !m_state->runner.model()) {
        return;
    }
    m_restoring = false;
    const SavedWorkspace& saved = m_start.saved;
    try {
        // --model may have put another model in the workspace's place.
        if (saved.modelHash.empty() || saved.modelHash == m_state->runner.modelHash()) {
            m_state->runner.setClassOptions(saved.classes);
        }
    } catch (const Error& error) {
        m_state->tasks.tell(
            tr("The workspace's candidates are not used: %1").arg(QString::fromUtf8(error.what())), true);
    }
    if (saved.showedAllSplits && std::ranges::any_of(openSets.sets(), &OpenSet::hasSplits)) {
        m_state->browse.narrow(&Filter::split, SplitChoice::Any);
    }
    const std::optional<double> tau = saved.threshold.tau || saved.scoreThresholds.empty()
                                          ? saved.threshold.tau
                                          : saved.scoreThresholds.begin()->second.tau;
    if (!tau) {
        return;
    }
    if (saved.modelHash == (openSets.isForeign() ? std::string() : m_state->runner.modelHash())) {
        m_state->threshold.restore(Score::Confidence, saved.threshold);
        for (const auto& [score, choice] : saved.scoreThresholds) {
            m_state->threshold.restore(score, choice);
        }
    } else {
        m_state->tasks.tell(
            tr("The workspace's τ of %1 was chosen for different scores, so it is not used.").arg(*tau),
            true);
    }
}

void WorkspaceKeeper::scheduleSave()
{
    m_worthSaving = m_worthSaving || !m_state->openSets.sets().empty();
    if (m_worthSaving && !m_timer.isActive()) {
        m_timer.start();
    }
}

void WorkspaceKeeper::setLayout(const QByteArray& layout)
{
    m_start.saved.layout = layout;
    scheduleSave();
}

void WorkspaceKeeper::setTableView(bool table)
{
    if (std::exchange(m_start.saved.tableView, table) != table) {
        scheduleSave();
        emit tableViewChanged(table);
    }
}

SavedWorkspace WorkspaceKeeper::snapshot() const
{
    const AppState& live = *m_state;
    SavedWorkspace saved = m_start.saved;
    saved.model = live.runner.modelPath() == defaultModelPath() ? QString() : live.runner.modelPath();
    saved.sets.clear();
    for (const OpenSet& set : live.openSets.sets()) {
        // A table's two parts are one entry.
        if (std::ranges::count(saved.sets, set.request.path, &SetRequest::path) == 0) {
            saved.sets.push_back(set.request);
        }
    }
    saved.tags = *live.tags.all();
    saved.edits = *live.edits.all();
    saved.figures = live.exports.figures();
    saved.filter = live.browse.filter();
    saved.score = live.browse.chosenScore();
    saved.sorting = live.browse.sorting();
    saved.binning = live.browse.binning();
    if (!m_restoring) {
        saved.classes = live.runner.classOptions();
        saved.modelHash = live.openSets.isForeign() ? std::string() : live.runner.modelHash();
        saved.threshold = live.threshold.choice(Score::Confidence);
        saved.scoreThresholds.clear();
        for (const Score score : allScores().subspan(1)) {
            if (const TauChoice choice = live.threshold.choice(score); choice.tau) {
                saved.scoreThresholds[score] = choice;
            }
        }
        const std::shared_ptr<const Model>& model = live.runner.model();
        const std::optional<double> tau = live.threshold.modelTau();
        if (live.openSets.isForeign() && tau && tau != model->tau()) {
            saved.figures = withOwnModel(saved.figures, saved.model,
                                         {.tau = tau}); // the file's τ is now the other classifier's
        }
    }
    return saved;
}

void WorkspaceKeeper::saveAs(const QString& path)
{
    m_start.path = QFileInfo(path).absoluteFilePath();
    m_worthSaving = true;
    m_state->recentFiles.add(m_start.path);
    save(tr("The workspace is saved as %1, and is kept up to date there.").arg(m_start.path));
}

void WorkspaceKeeper::save(const QString& doneMessage)
{
    m_timer.stop();
    if (m_start.path.isEmpty()) {
        return;
    }
    setLastWorkspacePath(*m_state->settings, m_start.path);
    m_writer.run([this, doneMessage, path = m_start.path, named = isNamed(), saved = snapshot()] {
        try {
            // A file that was just chosen is replaced whole.
            write(path, saved, named, !doneMessage.isEmpty());
            m_saveProblem.clear();
            if (!doneMessage.isEmpty()) {
                postTo(this, [this, doneMessage] { m_state->tasks.tell(doneMessage); });
            }
        } catch (const std::exception& error) {
            m_saveProblem = QString::fromUtf8(error.what());
            postTo(this, [this, problem = m_saveProblem] {
                m_state->tasks.tell(
                    tr("The workspace is not saved. %1 Save Workspace As can put it elsewhere.").arg(problem),
                    true);
            });
        }
    });
}

void WorkspaceKeeper::write(const QString& path, const SavedWorkspace& saved, bool named, bool replace)
{
    QDir().mkpath(QFileInfo(path).path());
    FileLock lock(path);
    lock.acquire(2s); // without it, only a save of the same instant could be lost
    // A file that cannot be read, such as a newer program's, is not written over.
    const MergedWorkspace result = replace || !QFileInfo::exists(path)
                                       ? MergedWorkspace{.workspace = saved}
                                       : merged(readWorkspace(path), m_known, saved);
    writeWorkspace(path, result.workspace);
    if (!result.conflict) {
        m_known = {.own = saved, .named = named};
        return;
    }
    m_known.own.tags = saved.tags;
    m_known.own.edits = saved.edits;
    m_known.own.figures = saved.figures;
    throw fileError(path, tr("another window has saved its own τ there, so only the tags, edits and figures "
                             "of this one were added"));
}

bool WorkspaceKeeper::leaveNamed()
{
    if (!isNamed()) {
        return true;
    }
    if (!flush().isEmpty()) {
        return false;
    }
    m_start = freshStart({}, m_start.unnamedPath);
    m_known = {.own = m_start.saved, .tausInFile = m_start.tausInFile};
    m_state->tags.replace(m_start.saved.tags);
    m_state->edits.replace(m_start.saved.edits);
    m_state->exports.replaceFigures(m_start.saved.figures);
    return true;
}

QString WorkspaceKeeper::flush()
{
    m_writer.wait();
    if (m_timer.isActive() || !m_saveProblem.isEmpty()) {
        save();
        m_writer.wait();
    }
    return m_saveProblem;
}

void WorkspaceKeeper::requestOpen(const QString& path)
{
    try {
        readWorkspace(path);
        m_state->recentFiles.add(QFileInfo(path).absoluteFilePath());
        emit openRequested(path);
    } catch (const Error& error) {
        m_state->tasks.tell(QString::fromUtf8(error.what()), true);
    }
}

} // namespace apn
