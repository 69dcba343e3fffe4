#include "ui/state/workspace_keeper.h"

#include "core/domain/error.h"
#include "core/pipeline/models/model_file.h"
#include "ui/state/remaking.h"
#include "ui/state/workspace.h"

#include <QDateTime>
#include <QDir>
#include <QSettings>

using namespace std::chrono_literals;

namespace apn {
namespace {

/// Calls `visit(set, image, tag)` for each tag that `tags` has and `others` lacks.
void forEachBeyond(const Tags& tags, const Tags& others, const auto& visit)
{
    for (const auto& [set, images] : tags) {
        const auto otherSet = others.find(set);
        for (const auto& [image, words] : images) {
            const bool known = otherSet != others.end() && otherSet->second.contains(image);
            for (const std::string& tag : words) {
                if (!known || !otherSet->second.at(image).contains(tag)) {
                    visit(set, image, tag);
                }
            }
        }
    }
}

Tags mergedTags(Tags tags, const Tags& before, const Tags& now)
{
    forEachBeyond(now, before, [&](const QString& set, const std::string& image, const std::string& tag) {
        tags[set][image].insert(tag);
    });
    forEachBeyond(before, now, [&](const QString& set, const std::string& image, const std::string& tag) {
        if (tags[set][image].erase(tag); tags[set][image].empty()) {
            tags[set].erase(image);
        }
    });
    std::erase_if(tags, [](const auto& set) { return set.second.empty(); });
    return tags;
}

std::vector<SavedFigure> mergedFigures(const std::vector<SavedFigure>& inFile,
                                       const std::vector<SavedFigure>& before,
                                       const std::vector<SavedFigure>& now)
{
    std::vector<SavedFigure> figures = now;
    std::ranges::copy_if(inFile, std::back_inserter(figures), [&](const SavedFigure& figure) {
        return std::ranges::count(before, figure.output, &SavedFigure::output) +
                   std::ranges::count(now, figure.output, &SavedFigure::output) ==
               0;
    });
    return figures;
}

/// Another window may have the same file. So the file's tags and figures get this window's changes, and are
/// not replaced by its own.
SavedWorkspace merged(const QString& path, const SavedWorkspace& before, SavedWorkspace now)
{
    try {
        const SavedWorkspace inFile = readWorkspace(path);
        now.tags = mergedTags(inFile.tags, before.tags, now.tags);
        now.figures = mergedFigures(inFile.figures, before.figures, now.figures);
    } catch (const Error&) {
        return now;
    }
    return now;
}

} // namespace

WorkspaceKeeper::WorkspaceKeeper(Workspace& workspace, StartingPoint start, QObject* parent)
    : QObject(parent)
    , m_workspace(&workspace)
    , m_start(std::move(start))
    , m_lastSaved(m_start.saved)
{
    const SavedWorkspace& saved = m_start.saved;
    // One that was saved before, and not only begun, has figures that follow its model and τ.
    m_worthSaving = !saved.figures.empty() && !saved.modelHash.empty();
    workspace.tags.replace(saved.tags);
    workspace.exports.replaceFigures(saved.figures);
    workspace.browse.setScore(saved.score);
    workspace.browse.setFilter(saved.filter);
    workspace.browse.setSorting(saved.sorting);
    workspace.browse.setBinning(saved.binning);
    for (const SetRequest& set : saved.sets) {
        workspace.library.open(set);
    }
    workspace.tasks.tell(m_start.problem, true);

    m_timer.setSingleShot(true);
    m_timer.setInterval(1s);
    connect(&m_timer, &QTimer::timeout, this, [this] { save(); });
    connect(&workspace.engine, &Engine::modelRead, this, &WorkspaceKeeper::restoreTau);
    connect(&workspace.engine, &Engine::modelRead, this, &WorkspaceKeeper::scheduleSave);
    connect(&workspace.library, &Library::setsChanged, this, &WorkspaceKeeper::restoreTau,
            Qt::QueuedConnection);
    connect(&workspace.library, &Library::setsChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&workspace.exports, &Exports::figuresChanged, this, [this] {
        m_worthSaving = true;
        scheduleSave();
    });
    connect(&workspace.tags, &TagStore::changed, this, &WorkspaceKeeper::scheduleSave);
    connect(&workspace.browse, &BrowseState::filterChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&workspace.browse, &BrowseState::sortingChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&workspace.browse, &BrowseState::binningChanged, this, &WorkspaceKeeper::scheduleSave);
    connect(&workspace.threshold, &ThresholdState::tauChanged, this, &WorkspaceKeeper::scheduleSave);
}

WorkspaceKeeper::~WorkspaceKeeper()
{
    if (m_timer.isActive()) {
        save();
    }
}

void WorkspaceKeeper::restoreTau()
{
    const Library& library = m_workspace->library;
    const bool opening = std::ranges::count(library.sets(), OpenSet::Status::Opening, &OpenSet::status) > 0;
    if (!m_restoring || opening || !m_workspace->engine.model()) {
        return;
    }
    m_restoring = false;
    const SavedWorkspace& saved = m_start.saved;
    const std::optional<double> tau = saved.threshold.tau || saved.scoreThresholds.empty()
                                          ? saved.threshold.tau
                                          : saved.scoreThresholds.begin()->second.tau;
    if (!tau) {
        return;
    }
    if (saved.modelHash == (library.isForeign() ? std::string() : m_workspace->engine.modelHash())) {
        m_workspace->threshold.restore(Score::Confidence, saved.threshold);
        for (const auto& [score, choice] : saved.scoreThresholds) {
            m_workspace->threshold.restore(score, choice);
        }
    } else {
        m_workspace->tasks.tell(
            tr("The workspace's τ of %1 belongs to other scores than these, and is not used.").arg(*tau),
            true);
    }
}

void WorkspaceKeeper::scheduleSave()
{
    m_worthSaving = m_worthSaving || !m_workspace->library.sets().empty();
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
    const Workspace& live = *m_workspace;
    SavedWorkspace saved = m_start.saved;
    saved.model = live.engine.modelPath() == defaultModelPath() ? QString() : live.engine.modelPath();
    saved.sets.clear();
    for (const OpenSet& set : live.library.sets()) {
        // A table's two parts are one entry.
        if (std::ranges::count(saved.sets, set.request.path, &SetRequest::path) == 0) {
            saved.sets.push_back(set.request);
        }
    }
    saved.tags = *live.tags.all();
    saved.figures = live.exports.figures();
    saved.filter = live.browse.filter();
    saved.score = live.browse.chosenScore();
    saved.sorting = live.browse.sorting();
    saved.binning = live.browse.binning();
    if (!m_restoring) {
        saved.modelHash = live.library.isForeign() ? std::string() : live.engine.modelHash();
        saved.threshold = live.threshold.choice(Score::Confidence);
        saved.scoreThresholds.clear();
        for (const Score score : allScores().subspan(1)) {
            if (const TauChoice choice = live.threshold.choice(score); choice.tau) {
                saved.scoreThresholds[score] = choice;
            }
        }
        const std::shared_ptr<const Model>& model = live.engine.model();
        const std::optional<double> tau = live.threshold.modelTau();
        if (live.library.isForeign() && tau && tau != model->tau()) {
            saved.figures =
                withOwnModel(saved.figures, saved.model, tau); // the file's τ is now the other classifier's
        }
    }
    return saved;
}

void WorkspaceKeeper::saveAs(const QString& path)
{
    m_start.path = QFileInfo(path).absoluteFilePath();
    m_worthSaving = true;
    m_workspace->recentFiles.add(m_start.path);
    save(tr("The workspace is saved as %1, and is kept up to date there.").arg(m_start.path));
}

void WorkspaceKeeper::save(const QString& doneMessage)
{
    m_timer.stop();
    if (m_start.path.isEmpty()) {
        return;
    }
    setLastWorkspacePath(*m_workspace->settings, m_start.path);
    m_writer.run([this, doneMessage, path = m_start.path, saved = snapshot()] {
        try {
            QDir().mkpath(QFileInfo(path).path());
            // A file that was just chosen is replaced whole.
            writeWorkspace(path, doneMessage.isEmpty() ? merged(path, m_lastSaved, saved) : saved);
            m_lastSaved = saved;
            m_saveProblem.clear();
            if (!doneMessage.isEmpty()) {
                postTo(this, [this, doneMessage] { m_workspace->tasks.tell(doneMessage); });
            }
        } catch (const std::exception& error) {
            m_saveProblem = QString::fromUtf8(error.what());
            postTo(this, [this, problem = m_saveProblem] {
                m_workspace->tasks.tell(
                    tr("The workspace is not saved. %1 Save Workspace As can put it elsewhere.").arg(problem),
                    true);
            });
        }
    });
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
        m_workspace->recentFiles.add(QFileInfo(path).absoluteFilePath());
        emit openRequested(path);
    } catch (const Error& error) {
        m_workspace->tasks.tell(QString::fromUtf8(error.what()), true);
    }
}

} // namespace apn
