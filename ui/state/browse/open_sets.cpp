#include "ui/state/browse/open_sets.h"

#include "core/base/unused_name.h"
#include "core/runs/scoring.h"
#include "ui/state/inspect/model_runner.h"

#include <QFileInfo>

#include <algorithm>
#include <ranges>

namespace apn {

using Status = OpenSet::Status;

OpenSets::OpenSets(ModelRunner& runner, QString cacheFolder, QObject* parent)
    : QObject(parent)
    , m_runner(&runner)
    , m_cacheFolder(std::move(cacheFolder))
{
    const auto proceed = [this] {
        for (const OpenSet& set : m_sets) {
            if (set.status == Status::Opening && !m_work.contains(set.id())) {
                load(set.id());
            }
        }
        startNext();
    };
    connect(m_runner, &ModelRunner::modelChanging, this, &OpenSets::forgetModel);
    connect(m_runner, &ModelRunner::modelRead, this, proceed);
    connect(m_runner, &ModelRunner::modelRead, this, &OpenSets::setsChanged); // isForeign() follows the model
    connect(m_runner, &ModelRunner::statusChanged, this, proceed);
    connect(m_runner, &ModelRunner::precisionChanged, this, &OpenSets::followPrecision);
    // The images that τ was fitted on are now in the model's record.
    connect(m_runner, &ModelRunner::calibrationSaved, this, [this] {
        for (const OpenSet& set : m_sets) {
            if (set.source.modelHash == m_runner->modelHash()) {
                load(set.id(), set.status == Status::Scoring || set.status == Status::Waiting);
            }
        }
    });
}

OpenSets::~OpenSets()
{
    for (const Work& work : m_work | std::views::values) {
        work.stop.request_stop();
    }
}

const OpenSet* OpenSets::find(std::uint32_t id) const
{
    const auto found = std::ranges::find(m_sets, id, &OpenSet::id);
    return found == m_sets.end() ? nullptr : &*found;
}

OpenSet* OpenSets::findMutable(std::uint32_t id)
{
    const auto found = std::ranges::find(m_sets, id, &OpenSet::id);
    return found == m_sets.end() ? nullptr : &*found;
}

bool OpenSets::isBusy() const
{
    return m_scoring ||
           std::ranges::any_of(m_sets, [](const OpenSet& set) { return set.status == Status::Opening; });
}

bool OpenSets::isForeign() const
{
    return std::ranges::any_of(m_sets, [this](const OpenSet& set) {
        return set.hasLoaded() &&
               (set.source.modelHash.empty() || set.source.modelHash != m_runner->modelHash());
    });
}

void OpenSets::open(const SetRequest& request)
{
    const auto known =
        std::ranges::find(m_sets, request.path, [](const OpenSet& set) { return set.request.path; });
    if (known != m_sets.end()) {
        if (known->status == Status::Idle || known->status == Status::Failed) {
            load(known->id());
        }
        return;
    }
    const std::uint32_t id = m_nextId++;
    m_sets.push_back(
        {.request = request,
         .source = {.set = {.id = id, .name = setNameFor(request.path), .ood = request.ood == true}}});
    load(id);
}

void OpenSets::forgetScores(OpenSet& set)
{
    if (const auto work = m_work.extract(set.id())) {
        work.mapped().stop.request_stop();
    }
    // Under a new id, so that scores that are still on their way are dropped.
    set = {.request = set.request,
           .source = {.set = {.id = m_nextId++, .name = set.source.set.name, .ood = set.source.set.ood}}};
}

void OpenSets::forgetModel()
{
    for (OpenSet& set : m_sets) {
        // Another classifier's scores stay as they are.
        if (!set.hasLoaded() ||
            (!set.source.modelHash.empty() && set.source.modelHash == m_runner->modelHash())) {
            set.request.rescore = set.request.rescore || (set.hasLoaded() && isRunPath(set.request.path));
            if (set.hasLoaded() && set.request.ood == hasOnlyUnknownClasses(set.source.set)) {
                set.request.ood.reset(); // it follows from the model's classes
            }
            forgetScores(set);
        }
    }
    emit setsChanged();
    emit scoresChanged();
}

void OpenSets::followPrecision()
{
    const bool fast = m_runner->precision() == NetworkPrecision::Fast;
    for (OpenSet& set : m_sets) {
        const ScoreSource& source = set.source;
        const bool cached = !source.runPath.isEmpty() && source.runPath != set.request.path;
        // Exact scores that are complete need nothing faster.
        if (!set.hasLoaded() ||
            (cached && (source.isUnfinished() || (!fast && hasEstimates(source.precisions))))) {
            forgetScores(set);
        }
    }
    emit setsChanged();
    emit scoresChanged();
}

std::function<void(const std::string&)> OpenSets::noticeSender()
{
    return [this](const std::string& text) {
        postTo(this, [this, text] { emit notice(QString::fromStdString(text)); });
    };
}

void OpenSets::load(std::uint32_t id, bool updateRun, const QString& movedTo)
{
    // Both parts of a table are read together, under the id of the first.
    id = std::ranges::find(m_sets, find(id)->request.path, [](const OpenSet& set) {
             return set.request.path;
         })->id();
    stopWork(id, Status::Opening);
    m_work.erase(id);
    if (!m_runner->model() && m_runner->status() == ModelRunner::Status::Loading) {
        return; // the runner's next signal brings it back here
    }
    const LoadOptions options{.path = find(id)->request.path,
                              .movedTo = movedTo,
                              .updateRun = updateRun,
                              .rescore = find(id)->request.rescore,
                              .cacheFolder = m_cacheFolder,
                              .model = m_runner->model(),
                              .mapping = find(id)->request.mapping,
                              .bitDepth = find(id)->request.bitDepth,
                              .precision = m_runner->precision()};
    const Job job{.stop = m_work[id].stop.get_token(), .onNotice = noticeSender()};
    m_loader.run([this, id, options, job] {
        try {
            postTo(this, job.stop, [this, id, loaded = loadSet(options, job)] { adopt(id, loaded); });
        } catch (const std::exception& error) {
            postTo(this, job.stop,
                   [this, id, problem = QString::fromUtf8(error.what())] { fail(id, problem); });
        }
    });
}

void OpenSets::adopt(std::uint32_t id, const LoadedSet& loaded)
{
    const QString path = find(id)->request.path;
    const auto clashes = [&](const OpenSet& other) {
        return other.request.path != path && other.hasLoaded() &&
               other.source.modelHash != loaded.sources.front().modelHash;
    };
    if (const auto other = std::ranges::find_if(m_sets, clashes); other != m_sets.end()) {
        fail(id,
             tr("These scores come from another classifier than the scores of %1, and the two cannot share "
                "plots or a τ. "
                "Close the other sets, then try again.")
                 .arg(QString::fromStdString(other->source.set.name)));
        return;
    }
    const auto isSecondPart = [&](const OpenSet& other) {
        return other.request.path == path && other.id() != id;
    };
    const auto second = std::ranges::find_if(m_sets, isSecondPart);
    const std::uint32_t secondId = second != m_sets.end() ? second->id() : m_nextId++;
    if (const auto work = m_work.extract(secondId)) {
        work.mapped().stop.request_stop();
    }
    std::erase_if(m_sets, isSecondPart);

    OpenSet& set = *findMutable(id);
    const bool isNew = !set.hasLoaded();
    const bool chosenByUser = !set.request.ood;
    const bool twoParts = loaded.sources.size() > 1;
    set.request.ood =
        !twoParts && set.request.ood.value_or(loaded.looksOod || loaded.sources.front().set.ood);
    set.hasSplits = loaded.hasSplits;
    set.hasNewClasses = loaded.hasNewClasses && (chosenByUser || set.hasNewClasses);
    set.status = loaded.scoring ? Status::Waiting : Status::Idle;
    m_work[id].scoring = loaded.scoring;
    place(set, loaded.sources.front());
    if (twoParts) {
        OpenSet part{.request = set.request, .source = {.set = {.id = secondId}}, .status = Status::Idle};
        part.request.ood = true;
        place(part, loaded.sources.back());
        m_sets.push_back(std::move(part));
    }
    startNext();
    emit setsChanged();
    emit scoresChanged();
    emit setRead();
    if (isNew) {
        emit setOpened(*find(id), chosenByUser);
    }
    if (chosenByUser && loaded.looksOod && !loaded.hasNewClasses) { // those get an offer to learn them
        emit notice(tr("The model knows none of the classes of %1, so it is used as an OOD set. You can "
                       "change that beside its name.")
                        .arg(QString::fromStdString(find(id)->source.set.name)));
    }
}

void OpenSets::place(OpenSet& set, ScoreSource source)
{
    source.set.id = set.id();
    source.set.ood = set.request.ood == true;
    if (!set.request.imageFolder.isEmpty()) {
        source.imageFolder = set.request.imageFolder;
    }
    // Filters and legends go by name.
    source.set.name = unusedName(source.set.name, [&](const std::string& name) {
        return std::ranges::any_of(m_sets, [&](const OpenSet& other) {
            return other.id() != set.id() && other.hasLoaded() && other.source.set.name == name;
        });
    });
    const QString before = std::exchange(set.source, std::move(source)).dataset;
    if (!before.isEmpty() && before != set.source.dataset) {
        emit datasetMoved(before, set.source.dataset);
    }
}

void OpenSets::fail(std::uint32_t id, const QString& problem)
{
    OpenSet& set = *findMutable(id);
    set.problem = problem;
    set.status = Status::Failed;
    emit setsChanged();
}

void OpenSets::startNext()
{
    const auto next = std::ranges::find(m_sets, Status::Waiting, &OpenSet::status);
    if (m_scoring || next == m_sets.end() || m_runner->status() != ModelRunner::Status::Ready) {
        return;
    }
    const std::uint32_t id = next->id();
    Work& work = m_work.at(id);
    work.stop = {};
    next->status = Status::Scoring;
    next->imagesPerSecond = 0;
    m_scoring = true;
    m_scoredThisTurn = 0;
    m_scoringTime.start();
    emit setsChanged();

    m_scorer.run([this, id, network = m_runner->batchRunner(), pace = m_runner->pace(),
                  scoring = work.scoring, job = Job{.stop = work.stop.get_token()}]() mutable {
        job.onNotice = noticeSender();
        QString problem;
        try {
            // Rows that reach the disk are handed over even after a pause, or the window would lack them.
            scoring->run(network, pace, job, [&](const std::vector<ScoredImage>& images) {
                postTo(this, [this, id, images, precisions = scoring->info().precisions] {
                    addScores(id, images, precisions);
                });
            });
        } catch (const std::exception& error) {
            problem = QString::fromUtf8(error.what());
        }
        scoring.reset();
        postTo(this, [this, id, problem, stop = job.stop] {
            m_scoring = false;
            const OpenSet* set = find(id);
            const bool pausedTooLate =
                set != nullptr && set->status == Status::Paused && !set->source.isUnfinished();
            if (pausedTooLate || (!stop.stop_requested() && problem.isEmpty())) {
                cancel(id); // there is nothing left, and the run's lock can go
            } else if (!stop.stop_requested()) {
                fail(id, problem);
            }
            startNext();
            emit setsChanged();
        });
    });
}

void OpenSets::addScores(std::uint32_t id, std::vector<ScoredImage> images,
                         const std::set<std::string>& precisions)
{
    OpenSet* set = findMutable(id);
    if (set == nullptr) {
        return;
    }
    set->source.precisions = precisions;
    m_scoredThisTurn += images.size();
    set->imagesPerSecond =
        1000 * static_cast<double>(m_scoredThisTurn) / static_cast<double>(m_scoringTime.elapsed() + 1);
    // Small batches are merged, or copying the list of chunks would come to cost more than scoring.
    constexpr std::size_t fullChunk = 1024;
    std::vector<ScoreChunk>& chunks = set->source.set.chunks;
    if (chunks.back()->size() < fullChunk) {
        images.insert(images.begin(), chunks.back()->begin(), chunks.back()->end());
        chunks.pop_back();
    }
    set->source.set.append(std::move(images));
    emit setsChanged();
    emit scoresChanged();
}

void OpenSets::stopWork(std::uint32_t id, Status status)
{
    if (const auto work = m_work.find(id); work != m_work.end()) {
        work->second.stop.request_stop();
    }
    OpenSet& set = *findMutable(id);
    set.status = status;
    set.problem.clear();
    emit setsChanged();
}

void OpenSets::pause(std::uint32_t id)
{
    if (const OpenSet* set = find(id);
        set != nullptr && (set->status == Status::Scoring || set->status == Status::Waiting)) {
        stopWork(id, Status::Paused);
    }
}

void OpenSets::cancel(std::uint32_t id)
{
    if (find(id) == nullptr) {
        return;
    }
    stopWork(id, Status::Idle);
    m_work.erase(id);
}

void OpenSets::resume(std::uint32_t id)
{
    if (find(id) == nullptr) {
        return;
    }
    if (const auto work = m_work.find(id); work != m_work.end() && work->second.scoring) {
        stopWork(id, Status::Waiting);
        startNext();
    } else {
        const ScoreSource& source = find(id)->source;
        load(id, !source.modelHash.empty() && source.modelHash == m_runner->modelHash());
    }
}

void OpenSets::close(std::uint32_t id)
{
    if (find(id) == nullptr) {
        return;
    }
    // Both parts of a table go together.
    const auto isClosed = [path = find(id)->request.path](const OpenSet& set) {
        return set.request.path == path;
    };
    for (const OpenSet& set : m_sets | std::views::filter(isClosed)) {
        cancel(set.id());
    }
    std::erase_if(m_sets, isClosed);
    emit setsChanged();
    emit scoresChanged();
}

void OpenSets::setOod(std::uint32_t id, bool ood)
{
    if (find(id) == nullptr) {
        return;
    }
    OpenSet& set = *findMutable(id);
    set.request.ood = ood;
    set.source.set.ood = ood;
    emit setsChanged();
    emit scoresChanged();
}

void OpenSets::setBitDepth(std::uint32_t id, int bits)
{
    if (OpenSet* set = findMutable(id)) {
        set->request.bitDepth = bits;
        load(id, true);
    }
}

void OpenSets::setMapping(const QString& path, const ColumnMapping& mapping)
{
    std::optional<std::uint32_t> id;
    for (OpenSet& part : m_sets) {
        if (part.request.path == path) {
            part.request.mapping = mapping;
            id = part.id();
        }
    }
    if (id) {
        load(*id);
    }
}

void OpenSets::locate(std::uint32_t id, const QString& folder)
{
    if (find(id) == nullptr) {
        return;
    }
    OpenSet& set = *findMutable(id);
    const QString path = set.request.path;
    if (isRunPath(path) && set.source.modelHash == m_runner->modelHash() &&
        !QFileInfo(set.source.dataset).isFile()) {
        load(id, true, folder);
        return;
    }
    if (QFileInfo(path).isFile()) {
        for (OpenSet& part : m_sets) {
            part.request.imageFolder = part.request.path == path ? folder : part.request.imageFolder;
        }
    } else {
        set.request.path = folder;
        emit setMoved(path, folder);
    }
    load(id);
}

} // namespace apn
