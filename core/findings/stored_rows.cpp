#include "core/findings/stored_rows.h"

#include "core/embeddings/projection.h"
#include "core/files/file_io.h"
#include "core/runs/run_file.h"

#include <format>
#include <ranges>

namespace apn {
namespace {

std::unique_lock<std::timed_mutex> waitFor(std::timed_mutex& mutex, const Job& job)
{
    std::unique_lock lock(mutex, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(20))) {
        job.throwIfStopped();
    }
    return lock;
}

std::map<QString, std::string> versionsOfRuns(const ScoredInput& input)
{
    std::map<QString, std::string> versions;
    for (const ScoreSource& source : input.sources) {
        if (!source.runPath.isEmpty()) {
            versions.emplace(source.runPath, versionOf(source.runPath));
        }
    }
    return versions;
}

RowOwners readEmbeddings(const ScoredInput& input, Embeddings& vectors, const Job& job)
{
    constexpr std::size_t perReport = 16384;
    const std::vector<RankedRow>& expected = input.analysis->ranking->rows;
    return readRuns(input, [&](const RunFile& run, std::vector<std::uint32_t>& ids) {
        run.forEachEmbedding([&](std::uint32_t id, float, std::span<const std::int8_t> codes) {
            if (vectors.size() == 0) {
                vectors.codes.reserve(expected.size() * codes.size());
            } else if (codes.size() != vectors.width) {
                throw fileError(run.path(),
                                QStringLiteral("its embeddings are another model's than the other runs'"));
            }
            vectors.append(codes);
            ids.push_back(id);
            if (vectors.size() % perReport == 0) {
                job.advance({.stage = "Reading embeddings",
                             .done = std::ssize(vectors.scales),
                             .total = std::ssize(expected)});
            }
        });
    });
}

} // namespace

Wanted countedIn(const Analysis& analysis)
{
    const RankedRow* first = analysis.ranking->rows.data();
    std::vector<bool> counted(analysis.ranking->rows.size());
    for (const RankedRow* entry : analysis.counted) {
        counted[entry - first] = true;
    }
    return [first, counted = std::move(counted)](const RankedRow& entry) { return counted[&entry - first]; };
}

bool hasRuns(const ScoredInput& input)
{
    return !std::ranges::all_of(input.sources, &QString::isEmpty, &ScoreSource::runPath);
}

RowOwners readRuns(const ScoredInput& input,
                   const std::function<void(const RunFile&, std::vector<std::uint32_t>& ids)>& read)
{
    RowOwners owners;
    for (const QString& path : versionsOfRuns(input) | std::views::keys) {
        read(RunFile(path, RunFile::Mode::Read), owners[path]);
    }
    return owners;
}

std::vector<const RankedRow*> rowsIn(const ScoredInput& input, const RowFinder& finder,
                                     const RowOwners& owners)
{
    std::vector<const RankedRow*> rows;
    for (const auto& [path, ids] : owners) {
        const std::size_t set =
            std::ranges::find(input.sources, path, &ScoreSource::runPath) - input.sources.begin();
        std::ranges::transform(ids, std::back_inserter(rows),
                               [&](std::uint32_t id) { return finder.find(set, id); });
    }
    return rows;
}

Embedded FindingCache::embedded(const ScoredInput& input, const Job& job)
{
    const auto lock = waitFor(m_reading, job);
    if (const auto versions = versionsOfRuns(input); !m_embedded.vectors || versions != m_versions) {
        m_embedded = {};
        const auto vectors = std::make_shared<Embeddings>();
        m_owners = readEmbeddings(input, *vectors, job);
        m_embedded.vectors = vectors;
        m_versions = versions;
    }
    if (!m_embedded.rows || m_ranking.lock() != input.analysis->ranking) {
        m_embedded.rows = std::make_shared<const std::vector<const RankedRow*>>(
            rowsIn(input, RowFinder(*input.analysis->ranking), m_owners));
        m_ranking = input.analysis->ranking;
    }
    return m_embedded;
}

Embedded FindingCache::requireEmbedded(const ScoredInput& input, const Job& job)
{
    Embedded found = embedded(input, job);
    if (found.vectors->size() == 0) {
        throw Error(input.sources.empty() ? "" : input.sources.front().path.toStdString(),
                    "these scores have no embeddings",
                    hasRuns(input) ? "Score the dataset into this run again, and it gains them."
                                   : "Give a run or a dataset.");
    }
    return found;
}

std::shared_ptr<const std::vector<Point>> FindingCache::places(const Embedded& embedded, const Job& job)
{
    const auto lock = waitFor(m_projecting, job);
    if (m_projected.lock() != embedded.vectors) {
        m_places = std::make_shared<const std::vector<Point>>(project(*embedded.vectors, job));
        m_projected = embedded.vectors;
    }
    return m_places;
}

void FindingCache::clear()
{
    if (const std::unique_lock lock(m_reading, std::try_to_lock); lock) {
        m_embedded = {};
    }
}

std::string noteOnUnembedded(const ScoredInput& input, std::size_t embedded)
{
    const std::size_t readable =
        std::ranges::count_if(input.analysis->ranking->rows, [&](const RankedRow& entry) {
            return entry.readable && !input.sources[entry.set].set.stored;
        });
    return readable <= embedded
               ? std::string()
               : std::format(" {} images were scored without embeddings. Score them again to take them in.",
                             readable - embedded);
}

} // namespace apn
