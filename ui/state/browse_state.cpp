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
    if (const Filter before = std::exchange(m_filter, filter); before != filter) {
        invalidate({.listing = true, .analysis = withoutPicks(before) != withoutPicks(filter)});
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
        invalidate({.listing = true});
    }
}

void BrowseState::markFitted(bool withOod)
{
    TauFit fit{.filter = analysis()->filter};
    for (const ScoreSet& set : analysis()->catalogue->sets) {
        if (withOod || !set.ood) {
            fit.sets.push_back(set.name);
        }
    }
    setFit(fit);
    m_fittedImages = fittedImages();
}

RunImages BrowseState::fittedImages() const
{
    if (!m_fit || !m_fittedImages.empty()) {
        return m_fittedImages;
    }
    RunImages images;
    const TagLookup tags(*m_tags, *m_library);
    for (const Entry* entry : apn::fittedImages(*analysis()->catalogue, *m_fit, tags.context({}))) {
        if (const QString& run = m_input.sources[entry->set].runPath; !run.isEmpty()) {
            images[run].insert(entry->image->id);
        }
    }
    return images;
}

void BrowseState::setFit(std::optional<TauFit> fit)
{
    m_fittedImages.clear();
    if (std::exchange(m_fit, std::move(fit)) || m_fit) {
        m_input.tauFittedOn = m_fit ? m_input.tauFittedOn : 0;
        invalidate({.analysis = true});
    }
}

std::vector<ScoreSource> BrowseState::currentSources() const
{
    std::vector<ScoreSource> sources;
    for (const OpenSet& set : m_library->sets()) {
        if (set.hasLoaded()) {
            sources.push_back(set.source);
        }
    }
    return assembleSets(std::move(sources), m_engine->atHand(), !m_library->isForeign());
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
    m_worker.run([this, stale, sources = stale.catalogue ? currentSources() : m_input.sources,
                  old = m_listing->catalogue, filter = m_filter, sorting = m_sorting, tau = m_tau,
                  score = m_score, fit = m_fit, tags = TagLookup(*m_tags, *m_library)] {
        const std::shared_ptr<const Catalogue> catalogue =
            stale.catalogue ? std::make_shared<const Catalogue>(catalogueOf(sources, score)) : old;
        const FilterContext context = tags.context(tau);
        if (stale.listing) {
            postTo(this, [this, listing = std::make_shared<const Listing>(makeListing(
                                    catalogue, Matcher(*catalogue, filter, context), sorting, tags.rank()))] {
                if (std::exchange(m_listing, listing)->catalogue->score != listing->catalogue->score) {
                    emit scoreChanged();
                }
                emit listingChanged();
            });
        }
        ScoredInput input;
        if (stale.analysis) {
            const Filter counted = withoutPicks(filter);
            const Matcher matcher(*catalogue, counted, context);
            input = {.sources = sources,
                     .analysis = std::make_shared<const Analysis>(analyse(catalogue, counted, matcher)),
                     .tauFittedOn = fit ? countFitted(*catalogue, matcher, *fit, context) : 0};
            std::ranges::transform(catalogue->sets, std::back_inserter(input.ownNames), &ScoreSet::name);
        }
        postTo(this, [this, input] {
            m_running = false;
            if (input.analysis) {
                m_input = input;
                m_input.tauFittedOn = m_fit ? input.tauFittedOn : 0;
                emit analysisChanged();
            }
            startRefresh();
        });
    });
}

} // namespace apn
