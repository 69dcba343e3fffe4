#include "core/findings/stored_rows.h"

#include "core/embeddings/projection.h"
#include "core/files/file_io.h"
#include "core/runs/run_file.h"

#include <format>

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

Embeddings readEmbeddings(RowOwners& owners, std::size_t expected, const Job& job)
{
    constexpr std::size_t perReport = 16384;
    Embeddings vectors;
    for (auto& run : owners) {
        const QString& path = run.first;
        std::vector<std::uint32_t>& ids = run.second;
        RunFile(path, RunFile::Mode::Read)
            .forEachEmbedding([&](std::uint32_t id, float, std::span<const std::int8_t> codes) {
                if (vectors.size() == 0) {
                    vectors.codes.reserve(expected * codes.size());
                } else if (codes.size() != vectors.width) {
                    throw fileError(
                        path, QStringLiteral("its embeddings are another model's than the other runs'"));
                }
                vectors.append(codes);
                ids.push_back(id);
                if (vectors.size() % perReport == 0) {
                    job.advance({.stage = "Reading embeddings",
                                 .done = std::ssize(vectors.scales),
                                 .total = static_cast<std::int64_t>(expected)});
                }
            });
    }
    return vectors;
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

RowOwners runsOf(const ScoredInput& input)
{
    RowOwners owners;
    for (const ScoreSource& source : input.sources) {
        if (!source.runPath.isEmpty()) {
            owners[source.runPath];
        }
    }
    return owners;
}

std::vector<const RankedRow*> rowsIn(const ScoredInput& input, const RowOwners& owners)
{
    const RowFinder finder(*input.analysis->ranking);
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
    RowOwners owners = runsOf(input);
    std::map<QString, std::string> versions;
    for (const auto& run : owners) {
        versions.emplace(run.first, versionOf(run.first));
    }
    if (!m_embedded.vectors || versions != m_versions) {
        m_embedded = {};
        m_embedded.vectors = std::make_shared<const Embeddings>(
            readEmbeddings(owners, input.analysis->ranking->rows.size(), job));
        m_owners = std::move(owners);
        m_versions = versions;
    }
    if (!m_embedded.rows || m_ranking.lock() != input.analysis->ranking) {
        m_embedded.rows = std::make_shared<const std::vector<const RankedRow*>>(rowsIn(input, m_owners));
        m_ranking = input.analysis->ranking;
    }
    return m_embedded;
}

Embedded FindingCache::requireEmbedded(const ScoredInput& input, const Job& job)
{
    Embedded found = embedded(input, job);
    if (found.vectors->size() == 0) {
        const bool ofRuns = !runsOf(input).empty();
        throw Error(input.sources.empty() ? "" : input.sources.front().path.toStdString(),
                    "these scores have no embeddings",
                    ofRuns ? "Score the dataset into this run again, and it gains them."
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
