#include "ui/state/browse/browse_state.h"

#include "ui/state/browse/edit_store.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/tag_store.h"
#include "ui/state/browse/tau_choices.h"
#include "ui/state/inspect/model_runner.h"

#include <QTimer>

#include <algorithm>
#include <ranges>

namespace apn {
namespace {

/// The tags of the open sets as they were at one moment, for the worker.
class TagLookup
{
public:
    TagLookup(const TagStore& tags, const OpenSets& openSets)
        : m_keepAlive(tags.all())
    {
        for (const OpenSet& set : openSets.sets()) {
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
    std::shared_ptr<const AllTags> m_keepAlive;
    std::map<std::uint32_t, const SetTags*> m_bySet;
};

/// A matcher with all that it refers to.
struct OwnedMatcher
{
    OwnedMatcher(std::shared_ptr<const RankedImages> images, Filter criteria, TagLookup lookup,
                 std::optional<double> tau)
        : ranking(std::move(images))
        , filter(std::move(criteria))
        , tags(std::move(lookup))
        , context(tags.context(tau))
        , matcher(*ranking, filter, context)
    {
    }

    std::shared_ptr<const RankedImages> ranking;
    Filter filter;
    TagLookup tags;
    FilterContext context;
    Matcher matcher;
};

Filter withSplits(Filter filter, bool all)
{
    filter.split = all && filter.split == SplitChoice::Test ? SplitChoice::Any : filter.split;
    return filter;
}

Listing listingFor(const std::shared_ptr<const RankedImages>& ranking, const Filter& filter,
                   const FilterContext& context, const std::shared_ptr<const Shortlist>& shortlist,
                   Sorting sorting, const TagLookup& tags)
{
    const Filter listed = withSplits(filter, shortlist && shortlist->ofAllSplits);
    const Matcher matcher(*ranking, listed, context);
    return shortlist ? listingOf(ranking, matcher, shortlist)
                     : makeListing(ranking, matcher, sorting, tags.rank());
}

std::vector<ScoreSource> withClasses(std::vector<ScoreSource> sources, const ClassOptions& options,
                                     const Job& job)
{
    for (ScoreSource& source : sources) {
        chooseClasses(source, options, job);
    }
    return sources;
}

/// An edit copies its image's chunk, so it first makes the chunks of an edited source small, for good.
std::vector<ScoreSource> withEdits(std::vector<ScoreSource>& unedited, const Edits& edits)
{
    constexpr std::size_t small = 1024;
    std::vector<ScoreSource> edited;
    for (ScoreSource& source : unedited) {
        if (edits.of(source.editedPath()) != nullptr) {
            for (const ScoreChunk& chunk : std::exchange(source.set.chunks, {})) {
                std::span rest(*chunk);
                for (; rest.size() > 2 * small; rest = rest.subspan(small)) {
                    source.set.append({rest.begin(), rest.begin() + small});
                }
                rest.size() == chunk->size() ? source.set.chunks.push_back(chunk)
                                             : source.set.append({rest.begin(), rest.end()});
            }
        }
        applyEdits(edited.emplace_back(source), edits);
    }
    return edited;
}

} // namespace

BrowseState::BrowseState(const ModelRunner& runner, const OpenSets& openSets, const TagStore& tags,
                         const EditStore& edits, const TauChoices& taus, QObject* parent)
    : QObject(parent)
    , m_runner(&runner)
    , m_openSets(&openSets)
    , m_tags(&tags)
    , m_edits(&edits)
    , m_taus(&taus)
{
    connect(&m_refresh, &LatestTask::failed, this, &BrowseState::failed);
    connect(&m_refresh, &LatestTask::failed, this, &BrowseState::startRefresh);
    connect(m_taus, &TauChoices::changed, this, [this] {
        if (m_filter.verdict != VerdictChoice::Any) {
            invalidate({.listing = true});
        }
    });
    connect(m_taus, &TauChoices::fitChanged, this, [this] {
        m_input.tauFittedOn = m_taus->choice().fit ? m_input.tauFittedOn : 0;
        invalidate({.analysis = true});
    });
    const auto rebuild = [this] { invalidate({.sources = true, .ranking = true}); };
    connect(m_runner, &ModelRunner::modelRead, this, rebuild);
    connect(m_runner, &ModelRunner::classOptionsChanged, this, rebuild);
    connect(this, &BrowseState::listingChanged, this, [this] {
        if (score() != m_score && !m_stale.ranking) {
            setScore(score());
        }
    });
    connect(m_openSets, &OpenSets::scoresChanged, this, rebuild);
    connect(m_edits, &EditStore::changed, this, [this] { invalidate({.ranking = true}); });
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
        invalidate({.ranking = true});
    }
}

void BrowseState::setSorting(Sorting sorting)
{
    setShortlist(nullptr);
    if (std::exchange(m_sorting, sorting) != sorting) {
        invalidate({.listing = true});
        emit sortingChanged();
    }
}

void BrowseState::setShortlist(const std::shared_ptr<const Shortlist>& shortlist)
{
    if (std::exchange(m_shortlist, shortlist) != shortlist) {
        invalidate({.listing = true});
    }
}

std::function<std::function<bool(const RankedRow&)>()> BrowseState::filterTest(bool allSplits) const
{
    return [ranking = analysis()->ranking, filter = withSplits(m_filter, allSplits),
            tags = TagLookup(*m_tags, *m_openSets), tau = m_taus->tau()] {
        return [owned = std::make_shared<const OwnedMatcher>(ranking, filter, tags, tau)](
                   const RankedRow& entry) {
            return entry.edit != Edit::Excluded && owned->matcher.lists(entry);
        };
    };
}

void BrowseState::setBinning(Binning binning)
{
    if (std::exchange(m_binning, binning) != binning) {
        emit binningChanged();
    }
}

const OpenSet* BrowseState::setOf(const RankedRow& entry) const
{
    return m_openSets->find(m_listing->ranking->sets[entry.set].id);
}

RunImages BrowseState::imagesOf(const TauFit& fit) const
{
    RunImages images;
    const TagLookup tags(*m_tags, *m_openSets);
    for (const RankedRow* entry : fittedImages(*analysis()->ranking, fit, tags.context({}))) {
        if (const QString& run = m_input.sources[entry->set].runPath; !run.isEmpty()) {
            images[run].insert(entry->image->id);
        }
    }
    return images;
}

std::vector<ScoreSource> BrowseState::currentSources() const
{
    std::vector<ScoreSource> sources;
    for (const OpenSet& set : m_openSets->sets()) {
        if (set.hasLoaded()) {
            sources.push_back(set.source);
            if (m_runner->atHand().hasScored(set.source)) { // the run may be from before runs recorded it
                sources.back().gamma = m_runner->model()->classes.gamma;
            }
        }
    }
    return assembleSets(std::move(sources), m_runner->atHand(), !m_openSets->isForeign());
}

ClassOptions BrowseState::classOptions() const
{
    return m_openSets->isForeign() ? ClassOptions() : m_runner->classOptions();
}

void BrowseState::invalidate(Stale stale)
{
    m_stale = {.sources = m_stale.sources || stale.sources,
               .ranking = m_stale.ranking || stale.ranking,
               .listing = m_stale.listing || stale.listing || stale.ranking,
               .analysis = m_stale.analysis || stale.analysis || stale.ranking};
    // Later, so that changes that come together are one refresh.
    QTimer::singleShot(0, this, &BrowseState::startRefresh);
}

void BrowseState::setListing(const std::shared_ptr<const Listing>& listing)
{
    if (std::exchange(m_listing, listing)->ranking->score != listing->ranking->score) {
        emit scoreChanged();
    }
    emit listingChanged();
}

void BrowseState::endRefresh(const ScoredInput& input)
{
    if (input.analysis) {
        m_input = input;
        m_input.tauFittedOn = m_taus->choice().fit ? input.tauFittedOn : 0;
        emit analysisChanged();
    }
    startRefresh();
    if (isSettled()) {
        emit settled();
    }
}

void BrowseState::startRefresh()
{
    // A refresh in progress is left to finish: while scores stream in, a newer one would always overtake it.
    if (m_refresh.isBusy() || !m_stale.any()) {
        return;
    }
    const Stale stale = std::exchange(m_stale, {});
    m_refresh.start([this, stale, given = stale.ranking ? currentSources() : m_input.sources,
                     classes = classOptions(), edits = m_edits->all(), shortlist = m_shortlist,
                     old = m_listing->ranking, filter = m_filter, sorting = m_sorting, tau = m_taus->tau(),
                     score = m_score, fit = m_taus->choice().fit,
                     tags = TagLookup(*m_tags, *m_openSets)](const Job& job) {
        if (stale.ranking && (stale.sources || !m_unedited)) {
            m_unedited.reset(); // in case this fails
            m_unedited = withClasses(given, classes, job);
        }
        const std::vector<ScoreSource> sources =
            stale.ranking && m_unedited ? withEdits(*m_unedited, *edits) : given;
        const std::shared_ptr<const RankedImages> ranking =
            stale.ranking ? std::make_shared<const RankedImages>(rankingOf(sources, score)) : old;
        const FilterContext context = tags.context(tau);
        if (stale.listing) {
            const auto listing = std::make_shared<const Listing>(
                listingFor(ranking, filter, context, shortlist, sorting, tags));
            postTo(this, [this, listing] { setListing(listing); });
        }
        ScoredInput input;
        if (stale.analysis) {
            const Filter counted = withoutPicks(filter);
            const Matcher matcher(*ranking, counted, context);
            input = {.sources = sources,
                     .analysis = std::make_shared<const Analysis>(analyse(ranking, counted, matcher)),
                     .tauFittedOn = fit ? countFitted(*ranking, matcher, *fit, context) : 0};
            std::ranges::transform(ranking->sets, std::back_inserter(input.ownNames), &ScoreSet::name);
        }
        return [this, input] { endRefresh(input); };
    });
}

} // namespace apn
