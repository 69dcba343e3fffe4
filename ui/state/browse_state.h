#pragma once

#include "core/domain/analysis.h"
#include "core/domain/listing.h"
#include "core/pipeline/runs/run_exposure.h"
#include "core/reporting/scored_input.h"
#include "core/reporting/set_assembly.h"
#include "ui/state/worker.h"

namespace apn {

class Engine;
class Library;
class TagStore;

/// The filter and the order, and what they leave: the listing for the browser and the analysis for the plots,
/// which does not heed the criteria that only pick images to look at. Both are recomputed in the background,
/// and the old ones stay until the new ones are there. With no set open, or none of one role, the model's
/// stored scores stand in.
class BrowseState : public QObject
{
    Q_OBJECT

public:
    BrowseState(const Engine& engine, const Library& library, const TagStore& tags,
                QObject* parent = nullptr);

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
    Score score() const { return m_listing->catalogue->score; }
    Score chosenScore() const { return m_score; }
    /// It lifts the filter's range, which was on the other score's scale.
    void setScore(Score score);

    Sorting sorting() const { return m_sorting; }
    void setSorting(Sorting sorting);

    Binning binning() const { return m_binning; }
    void setBinning(Binning binning);

    /// For the criteria that refer to τ.
    void setTau(std::optional<double> tau);

    const Listing& listing() const { return *m_listing; }
    /// Snapshots that a worker may hold.
    std::shared_ptr<const Listing> sharedListing() const { return m_listing; }
    const std::shared_ptr<const Analysis>& analysis() const { return m_input.analysis; }
    /// The analysis with its sources. It has no τ.
    const ScoredInput& input() const { return m_input; }
    /// Whether the two are of the present scores, filter and order.
    bool isSettled() const { return !m_running && !m_stale.any(); }

    /// Notes the images that the analysis holds now as those that τ was fitted on.
    void markFitted(bool withOod);
    /// How many of the analysis's in-distribution images are among them.
    std::size_t fittedCount() const { return m_input.tauFittedOn; }
    /// Those of them that are in runs, whether these are still open or not.
    RunImages fittedImages() const;

    const std::optional<TauFit>& fit() const { return m_fit; }
    void setFit(std::optional<TauFit> fit);

signals:
    void filterChanged();
    /// Of score(), just before listingChanged().
    void scoreChanged();
    void sortingChanged();
    void binningChanged();
    void listingChanged();
    void analysisChanged();

private:
    struct Stale
    {
        bool catalogue = false;
        bool listing = false;
        bool analysis = false;

        bool any() const { return catalogue || listing || analysis; }
    };

    void invalidate(Stale stale);
    void startRefresh();
    std::vector<ScoreSource> currentSources() const;

    const Engine* m_engine;
    const Library* m_library;
    const TagStore* m_tags;
    Filter m_filter;
    Score m_score = Score::Confidence;
    Sorting m_sorting;
    Binning m_binning;
    std::optional<double> m_tau;
    std::optional<TauFit> m_fit;
    RunImages m_fittedImages; ///< as they were at the fit
    std::shared_ptr<const Listing> m_listing = std::make_shared<const Listing>();
    ScoredInput m_input{.analysis = std::make_shared<const Analysis>()};
    Stale m_stale;
    bool m_running = false;
    Worker m_worker;
};

} // namespace apn
