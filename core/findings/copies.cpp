#include "core/findings/copies.h"

#include "core/embeddings/duplicates.h"
#include "core/files/fingerprints.h"
#include "core/runs/run_file.h"

#include <numeric>
#include <unordered_map>

namespace apn {
namespace {

Split splitOf(const RankedRow& entry)
{
    if (entry.split == Split::Test || entry.use == Use::Reporting) {
        return Split::Test;
    }
    return entry.use == Use::Calibrated || (entry.use != Use::Trained && entry.split == Split::Validation)
               ? Split::Validation
               : Split::Train;
}

/// Of a ranking's rows.
class JoinedRows
{
public:
    explicit JoinedRows(const RankedImages& ranking)
        : m_first(ranking.rows.data())
        , m_parents(ranking.rows.size())
    {
        std::iota(m_parents.begin(), m_parents.end(), 0);
    }

    std::size_t rootOf(const RankedRow* entry)
    {
        std::size_t root = entry - m_first;
        while (m_parents[root] != root) {
            root = m_parents[root] = m_parents[m_parents[root]];
        }
        return root;
    }
    /// Passes over a null.
    void join(const RankedRow* first, const RankedRow* second)
    {
        if (first != nullptr && second != nullptr) {
            m_parents[rootOf(first)] = rootOf(second);
        }
    }

private:
    const RankedRow* m_first;
    std::vector<std::size_t> m_parents;
};

/// Gives how many images have a sketch.
std::size_t joinNearCopies(JoinedRows& joined, const ScoredInput& input, const RowFinder& finder,
                           const Job& job)
{
    std::vector<Sketch> sketches;
    sketches.reserve(input.analysis->ranking->rows.size());
    const RowOwners owners = readRuns(input, [&](const RunFile& run, std::vector<std::uint32_t>& ids) {
        run.forEachSketch([&](std::uint32_t id, const Sketch& sketch) {
            job.throwIfStopped();
            ids.push_back(id);
            sketches.push_back(sketch);
        });
    });
    const std::vector<const RankedRow*> rows = rowsIn(input, finder, owners);
    for (std::size_t row = 0; const std::uint32_t first : firstCopies(sketches, job)) {
        joined.join(rows[row++], rows[first]);
    }
    return sketches.size();
}

/// Gives the fingerprint of each of the ranking's rows. An older run has these too.
std::vector<Fingerprint> joinExactCopies(JoinedRows& joined, const ScoredInput& input,
                                         const RowFinder& finder, const Job& job)
{
    std::vector<Fingerprint> read;
    const RowOwners owners = readRuns(input, [&](const RunFile& run, std::vector<std::uint32_t>& ids) {
        run.forEachHash([&](std::uint32_t id, std::string_view hash) {
            job.throwIfStopped();
            ids.push_back(id);
            read.push_back(contentPrint(hash));
        });
    });
    const std::vector<RankedRow>& all = input.analysis->ranking->rows;
    std::vector<Fingerprint> prints(all.size());
    std::unordered_map<Fingerprint, const RankedRow*> firsts(read.size());
    for (std::size_t row = 0; const RankedRow* entry : rowsIn(input, finder, owners)) {
        if (const Fingerprint print = read[row++]; entry != nullptr && entry->readable) {
            prints[entry - all.data()] = print;
            joined.join(entry, firsts.try_emplace(print, entry).first->second);
        }
    }
    return prints;
}

} // namespace

const char* sideOf(const RankedRow& entry)
{
    return nameOf(splitOf(entry));
}

Copies findCopies(const ScoredInput& input, const Wanted& wanted, const Job& job)
{
    if (!hasRuns(input)) {
        throw Error(input.sources.empty() ? "" : input.sources.front().path.toStdString(),
                    "a table of predictions does not say what its images look like",
                    "Give a run or a dataset.");
    }
    const std::vector<RankedRow>& rows = input.analysis->ranking->rows;
    JoinedRows joined(*input.analysis->ranking);
    const RowFinder finder(*input.analysis->ranking);
    const std::size_t sketched = joinNearCopies(joined, input, finder, job);
    const std::vector<Fingerprint> prints = joinExactCopies(joined, input, finder, job);

    std::vector<CopyGroup> groups(rows.size());
    for (const RankedRow& entry : rows) {
        if (entry.edit != Edit::Excluded) {
            groups[joined.rootOf(&entry)].images.push_back(&entry);
        }
    }
    std::erase_if(groups, [&](const CopyGroup& group) {
        return group.images.size() < 2 ||
               std::ranges::none_of(group.images, [&](const RankedRow* entry) { return wanted(*entry); });
    });
    groups.shrink_to_fit();
    for (CopyGroup& group : groups) {
        std::ranges::sort(group.images, {},
                          [](const RankedRow* entry) { return std::pair(splitOf(*entry), entry->nameRank); });
        group.acrossSplits = splitOf(*group.images.front()) != splitOf(*group.images.back());
        group.exact = std::ranges::all_of(group.images, [&](const RankedRow* entry) {
            return prints[entry - rows.data()] == prints[group.images.front() - rows.data()];
        });
    }
    std::ranges::sort(groups, {}, [](const CopyGroup& group) {
        return std::tuple(!group.acrossSplits, splitOf(*group.images.back()) != Split::Test,
                          -std::ssize(group.images), group.images.front()->nameRank);
    });
    std::string note = noteOnUnembedded(input, sketched);
    note += note.empty() ? "" : " Among those, only exact copies are found.";
    if (std::ranges::any_of(input.sources, &ScoreSource::onlyTestSplit)) {
        note += " A run has only its dataset's test images. Score it with --split all to compare them with "
                "the training images.";
    }
    return {.groups = std::move(groups), .note = note};
}

} // namespace apn
