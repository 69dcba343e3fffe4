#include "ui/state/browse_state.h"

#include "ui/state/engine.h"
#include "ui/state/library.h"
#include "ui/state/tag_store.h"

#include <QTimer>

#include <algorithm>
#include <ranges>

namespace apn {
namespace {

/// The tags of the open sets as they were at one moment, for the worker.
class TagLookup
{
public:
    TagLookup(const TagStore& tags, const Library& library)
        : m_keepAlive(tags.all())
    {
        for (const OpenSet& set : library.sets()) {
            m_bySet.emplace(set.id(), tags.of(set.request.path));
        }
    }

    const std::set<std::string>* find(const ScoreSet& set, const ScoredImage& image) const
    {
        const auto tags = m_bySet.find(set.id);
        return tags == m_bySet.end() ? nullptr : tagsOf(tags->second, image);
    }

    FilterContext context(std::optional<double> tau) const
    {
        return {.tau = tau,
                .hasTag = [this](const ScoreSet& set, const ScoredImage& image, const std::string& tag) {
                    const std::set<std::string>* tags = find(set, image);
                    return tags != nullptr && tags->contains(tag);
                }};
    }

    /// By an image's first tag, with untagged images last.
    auto rank() const
    {
        std::set<std::string> firsts;
        for (const auto& tags : *m_keepAlive | std::views::values | std::views::join | std::views::values) {
            firsts.insert(*tags.begin());
        }
        return [this, sorted = std::vector(firsts.begin(), firsts.end())](const ScoreSet& set,
                                                                          const ScoredImage& image) {
            const std::set<std::string>* tags = find(set, image);
            return static_cast<std::uint32_t>(
                (tags == nullptr ? sorted.end() : std::ranges::lower_bound(sorted, *tags->begin())) -
                sorted.begin());
        };
    }

private:
    std::shared_ptr<const Tags> m_keepAlive;
    std::map<std::uint32_t, const SetTags*> m_bySet;
};

std::size_t countFitted(const Catalogue& catalogue, const Matcher& shown, const BrowseState::Fit& fit,
                        const TagLookup& tags)
{
    const FilterContext context = tags.context(fit.tau);
    const Matcher fitted(catalogue, fit.filter, context);
    std::vector<bool> used;
    used.reserve(catalogue.sets.size());
    for (const ScoreSet& set : catalogue.sets) {
        used.push_back(!set.ood && std::ranges::count(fit.sets, set.name) > 0);
    }
    return std::ranges::count_if(catalogue.entries, [&](const Entry& entry) {
        return used[entry.set] && fitted.counts(entry) && shown.counts(entry);
    });
}

} // namespace

BrowseState::BrowseState(const Engine& engine, const Library& library, const TagStore& tags, QObject* parent)
    : QObject(parent)
    , m_engine(&engine)
    , m_library(&library)
    , m_tags(&tags)
{
    const auto rebuild = [this] { invalidate({.catalogue = true}); };
    connect(m_engine, &Engine::modelRead, this, rebuild);
    connect(this, &BrowseState::listingChanged, this, [this] {
        if (score() != m_score && !m_stale.catalogue) {
            setScore(score());
        }
    });
    connect(m_library, &Library::scoresChanged, this, rebuild);
    connect(m_tags, &TagStore::changed, this,
            [this] { invalidate({.listing = true, .analysis = !m_filter.tag.empty()}); });
}

void BrowseState::setFilter(const Filter& filter)
{
    if (std::exchange(m_filter, filter) != filter) {
        invalidate({.listing = true, .analysis = true});
        emit filterChanged();
    }
}

void BrowseState::setScore(Score score)
{
    if (std::exchange(m_score, score) != score) {
        narrow(&Filter::confidence, ValueRange());
        invalidate({.catalogue = true});
    }
}

void BrowseState::setSorting(Sorting sorting)
{
    if (std::exchange(m_sorting, sorting) != sorting) {
        invalidate({.listing = true});
        emit sortingChanged();
    }
}

void BrowseState::setBinning(Binning binning)
{
    if (std::exchange(m_binning, binning) != binning) {
        emit binningChanged();
    }
}

void BrowseState::setTau(std::optional<double> tau)
{
    if (std::exchange(m_tau, tau) != tau && m_filter.verdict != VerdictChoice::Any) {
        invalidate({.listing = true, .analysis = true});
    }
}

void BrowseState::markFitted()
{
    Fit fit{.filter = m_analysis->filter, .tau = m_tau};
    std::ranges::transform(m_analysis->catalogue->sets, std::back_inserter(fit.sets), &ScoreSet::name);
    setFit(fit);
}

void BrowseState::setFit(std::optional<Fit> fit)
{
    m_fit = std::move(fit);
    if (m_fit) {
        invalidate({.analysis = true});
    } else {
        m_fittedCount = 0;
    }
}

std::vector<ScoreSet> BrowseState::currentSets() const
{
    std::vector<ScoreSet> sets;
    for (const OpenSet& set : m_library->sets()) {
        if (set.hasLoaded()) {
            sets.push_back(set.source.set);
        }
    }
    const std::shared_ptr<const Model>& model = m_engine->model();
    if (model && model->calibration && !m_library->isForeign()) {
        constexpr std::uint32_t firstStoredId = 1U << 31U;
        const std::array open{std::ranges::count(sets, false, &ScoreSet::ood),
                              std::ranges::count(sets, true, &ScoreSet::ood)};
        std::ranges::copy_if(
            storedSets(*model->calibration, firstStoredId), std::back_inserter(sets),
            [&](const ScoreSet& set) { return open.at(set.ood ? 1 : 0) == 0 && set.size() > 0; });
    }
    return sets;
}

void BrowseState::invalidate(Stale stale)
{
    m_stale = {.catalogue = m_stale.catalogue || stale.catalogue,
               .listing = m_stale.listing || stale.listing || stale.catalogue,
               .analysis = m_stale.analysis || stale.analysis || stale.catalogue};
    // Later, so that changes that come together are one refresh.
    QTimer::singleShot(0, this, &BrowseState::startRefresh);
}

void BrowseState::startRefresh()
{
    // A refresh in progress is left to finish: while scores stream in, a newer one would always overtake it.
    if (m_running || !m_stale.any()) {
        return;
    }
    m_running = true;
    const Stale stale = std::exchange(m_stale, {});
    m_worker.run([this, stale, sets = stale.catalogue ? currentSets() : std::vector<ScoreSet>(),
                  old = m_listing->catalogue, filter = m_filter, sorting = m_sorting, tau = m_tau,
                  score = m_score, fit = m_fit, tags = TagLookup(*m_tags, *m_library)] {
        const std::shared_ptr<const Catalogue> catalogue =
            stale.catalogue ? std::make_shared<const Catalogue>(makeCatalogue(sets, score)) : old;
        const FilterContext context = tags.context(tau);
        const Matcher matcher(*catalogue, filter, context);
        if (stale.listing) {
            postTo(this, [this, listing = std::make_shared<const Listing>(
                                    makeListing(catalogue, matcher, sorting, tags.rank()))] {
                if (std::exchange(m_listing, listing)->catalogue->score != listing->catalogue->score) {
                    emit scoreChanged();
                }
                emit listingChanged();
            });
        }
        const auto analysis =
            stale.analysis ? std::make_shared<const Analysis>(analyse(catalogue, filter, matcher)) : nullptr;
        const std::size_t fitted = analysis && fit ? countFitted(*catalogue, matcher, *fit, tags) : 0;
        postTo(this, [this, analysis, fitted] {
            m_running = false;
            if (analysis) {
                m_analysis = analysis;
                m_fittedCount = m_fit ? fitted : 0;
                emit analysisChanged();
            }
            startRefresh();
        });
    });
}

} // namespace apn
