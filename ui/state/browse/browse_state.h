#pragma once

#include "core/reporting/scored_input.h"
#include "core/reporting/set_assembly.h"
#include "core/runs/class_options.h"
#include "core/runs/run_exposure.h"
#include "core/sets/analysis.h"
#include "core/sets/listing.h"
#include "ui/state/common/latest_task.h"

namespace apn {

class EditStore;
class ModelRunner;
class OpenSets;
class TagStore;
class TauChoices;
struct OpenSet;

/// The filter and the order, and what they leave: the listing for the browser and the analysis for the plots,
/// which does not heed the criteria that only pick images to look at. Both are recomputed in the background,
/// and the old ones stay until the new ones are there. With no set open, or none of one role, the model's
/// stored scores stand in.
class BrowseState : public QObject
{
    Q_OBJECT

public:
    BrowseState(const ModelRunner& runner, const OpenSets& openSets, const TagStore& tags,
                const EditStore& edits, const TauChoices& taus, QObject* parent = nullptr);

    const Filter& filter() const { return m_filter; }
    void setFilter(const Filter& filter);
    /// Changes one criterion.
    template <typename Value>
    void narrow(Value Filter::* criterion, Value value)
    {
        Filter changed = m_filter;
        changed.*criterion = std::move(value);
        setFilter(changed);
    }

    /// What ranks the images, and what τ and the filter's range are of. It goes back to p(x) once an open set
    /// lacks the chosen one.
    Score score() const { return m_listing->ranking->score; }
    Score chosenScore() const { return m_score; }
    /// It lifts the filter's range, which was on the other score's scale.
    void setScore(Score score);

    Sorting sorting() const { return m_sorting; }
    /// It ends the shortlist.
    void setSorting(Sorting sorting);

    /// With one, the browser lists only its images, in its order. It changes no plot.
    const std::shared_ptr<const Shortlist>& shortlist() const { return m_shortlist; }
    void setShortlist(const std::shared_ptr<const Shortlist>& shortlist);
    /// For a worker: it makes the test of whether the filter lists a row of input().
    std::function<std::function<bool(const RankedRow&)>()> filterTest(bool allSplits) const;

    Binning binning() const { return m_binning; }
    void setBinning(Binning binning);

    const Listing& listing() const { return *m_listing; }
    /// Snapshots that a worker may hold.
    std::shared_ptr<const Listing> sharedListing() const { return m_listing; }
    const std::shared_ptr<const Analysis>& analysis() const { return m_input.analysis; }
    /// The analysis with its sources. It has no τ.
    const ScoredInput& input() const { return m_input; }
    /// Whether the two are of the present scores, filter and order.
    bool isSettled() const { return !m_refresh.isBusy() && !m_stale.any(); }

    /// The set that a listed image is from; null if it was closed a moment ago.
    const OpenSet* setOf(const RankedRow& entry) const;

    /// How many of the analysis's in-distribution images τ was fitted on.
    std::size_t fittedCount() const { return m_input.tauFittedOn; }
    /// Those of the fit's images that are in the open runs.
    RunImages imagesOf(const TauFit& fit) const;

signals:
    void filterChanged();
    /// Of score(), just before listingChanged().
    void scoreChanged();
    void sortingChanged();
    void binningChanged();
    void listingChanged();
    void analysisChanged();
    /// isSettled() has become true.
    void settled();
    void failed(const QString& problem);

private:
    struct Stale
    {
        bool sources = false; ///< more has changed than the edits or the score
        bool ranking = false;
        bool listing = false;
        bool analysis = false;

        bool any() const { return ranking || listing || analysis; }
    };

    /// The user's, unless the scores are another classifier's.
    ClassOptions classOptions() const;
    void invalidate(Stale stale);
    void startRefresh();
    /// The input has no analysis if that is as it was.
    void endRefresh(const ScoredInput& input);
    void setListing(const std::shared_ptr<const Listing>& listing);
    std::vector<ScoreSource> currentSources() const;

    const ModelRunner* m_runner;
    const OpenSets* m_openSets;
    const TagStore* m_tags;
    const EditStore* m_edits;
    const TauChoices* m_taus;
    Filter m_filter;
    Score m_score = Score::Confidence;
    Sorting m_sorting;
    Binning m_binning;
    std::shared_ptr<const Shortlist> m_shortlist;

    std::shared_ptr<const Listing> m_listing = std::make_shared<const Listing>();
    ScoredInput m_input{.analysis = std::make_shared<const Analysis>()};
    Stale m_stale;
    /// With the user's classes and without the edits. Touched only on the worker.
    std::optional<std::vector<ScoreSource>> m_unedited;
    LatestTask m_refresh;
};

} // namespace apn
