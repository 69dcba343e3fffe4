#pragma once

#include "core/layouts/open_dataset.h"
#include "core/runs/pending_image.h"
#include "core/sets/filter.h"

#include <deque>
#include <utility>

namespace apn {

/// A hash of a dataset's image names, which stays the same when it is moved.
std::string listingHash(const Dataset& dataset);

/// Brings a run up to date with a dataset. It holds the run's lock while it lives. For one thread at a time.
class Scoring
{
public:
    /// Opens or makes the run, and finds what is left to do. Rows of changed, vanished and undecodable files
    /// go, and so do those of another pipeline. Those without an embedding are scored again. The others, also
    /// of files that are out of reach, get the dataset's present labels and the model's present marks. Throws
    /// Error, and changes nothing, if the run is of another model, dataset or shard. A `shard` has the same
    /// split. It also throws if the run has scores of fewer bits than `precision` allows.
    Scoring(const Dataset& dataset, SplitChoice split, const QString& runPath,
            std::shared_ptr<const Model> model, const Job& job,
            const std::optional<Shard>& shard = std::nullopt,
            NetworkPrecision precision = NetworkPrecision::Auto);

    const RunInfo& info() const { return m_info; }
    /// The rows that were kept. They can be taken once.
    std::vector<ScoredImage> takeKept() { return std::exchange(m_kept, {}); }
    std::size_t pendingCount() const { return m_pending.size(); }

    /// Scores what is pending, test images first, and hands over each batch once it is safe on disk. An
    /// unreadable image is a row with its cause. After Cancelled or an Error it can be called again, and goes
    /// on from there.
    void run(const BatchRunner& network, ScoringPace pace, const Job& job,
             const std::function<void(std::vector<ScoredImage>)>& onRows);

private:
    void requireSameRun(const Dataset& dataset, const std::vector<RunRecord>& rows) const;
    /// Keeps or removes the rows of files that the dataset does not have now.
    void settleUnlisted(const Dataset& dataset, const std::vector<RunRecord*>& rows,
                        std::vector<RunRecord>& changed, std::vector<std::uint32_t>& removed, const Job& job);
    /// Marks the rows, and puts them on disk.
    void store(std::vector<RunRecord>& rows, Arithmetic arithmetic);

    QString m_runPath;
    std::shared_ptr<const Model> m_model;
    NetworkPrecision m_precision;
    RunFile m_run;
    RunInfo m_info;
    AttributeParts m_attributeParts;
    std::vector<ScoredImage> m_kept;
    std::deque<PendingImage> m_pending;
};

} // namespace apn
