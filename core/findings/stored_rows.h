#pragma once

#include "core/embeddings/embeddings.h"
#include "core/reporting/scored_input.h"

#include <mutex>

namespace apn {

class RunFile;

/// Whether a search may give the image.
using Wanted = std::function<bool(const RankedRow&)>;

/// Those that the analysis counts. It must outlive the result.
Wanted countedIn(const Analysis& analysis);

/// Whose rows an array that was read from several runs has: by run, their ids. The map's order is the
/// array's.
using RowOwners = std::map<QString, std::vector<std::uint32_t>>;

bool hasRuns(const ScoredInput& input);

/// Calls `read` for each of the input's runs, which adds the id of each row that it takes.
RowOwners readRuns(const ScoredInput& input,
                   const std::function<void(const RunFile&, std::vector<std::uint32_t>& ids)>& read);

/// The ranking's row for each; null for one that it lacks.
std::vector<const RankedRow*> rowsIn(const ScoredInput& input, const RowFinder& finder,
                                     const RowOwners& owners);

/// The embeddings of all of an input's runs, whatever its filter.
struct Embedded
{
    std::shared_ptr<const Embeddings> vectors;
    std::shared_ptr<const std::vector<const RankedRow*>> rows; ///< as from rowsIn()
};

/// Keeps the latest of what takes long to read or to compute, until a run's file changes. Any thread may ask.
/// Its functions throw Error or Cancelled.
class FindingCache
{
public:
    /// It may have no rows.
    Embedded embedded(const ScoredInput& input, const Job& job);
    /// The same, but the want of any row is an Error.
    Embedded requireEmbedded(const ScoredInput& input, const Job& job);
    /// A place for each of those rows.
    std::shared_ptr<const std::vector<Point>> places(const Embedded& embedded, const Job& job);
    /// Lets go of all, unless it is in use.
    void clear();

private:
    std::timed_mutex m_reading;
    std::map<QString, std::string> m_versions;
    RowOwners m_owners;
    std::weak_ptr<const RankedImages> m_ranking;
    Embedded m_embedded;

    std::timed_mutex m_projecting;
    std::weak_ptr<const Embeddings> m_projected;
    std::shared_ptr<const std::vector<Point>> m_places;
};

/// A sentence on the readable images that have no embedding, or nothing.
std::string noteOnUnembedded(const ScoredInput& input, std::size_t embedded);

} // namespace apn
