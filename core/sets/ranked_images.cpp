#include "core/sets/ranked_images.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/sets/table_scores.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <set>

namespace apn {
namespace {

/// The names that any of the sets has, sorted as they are shown.
std::vector<std::string> joined(const std::vector<ScoreSet>& sets,
                                std::vector<std::string> Vocabulary::* list,
                                std::string (*readable)(std::string_view))
{
    std::set<std::pair<std::string, std::string>> sorted;
    for (const ScoreSet& set : sets) {
        for (const std::string& name : set.vocabulary.*list) {
            sorted.emplace(readable(name), name);
        }
    }
    std::vector<std::string> names;
    names.reserve(sorted.size());
    for (const auto& [shown, name] : sorted) {
        names.push_back(name);
    }
    return names;
}

/// Turns a set's own indices into the ranking's.
class Renumbering
{
public:
    Renumbering(const std::vector<std::string>& own, const std::vector<std::string>& all)
    {
        std::map<std::string_view, std::int32_t> places;
        for (const std::string& name : all) {
            places.emplace(name, static_cast<std::int32_t>(places.size()));
        }
        for (const std::string& name : own) {
            m_indices.push_back(places.at(name));
        }
    }

    std::int32_t operator()(std::int32_t index) const
    {
        return index == noIndex ? noIndex : m_indices[index];
    }

private:
    std::vector<std::int32_t> m_indices;
};

std::vector<const ScoredImage*> byName(const ScoreSet& set)
{
    std::vector<const ScoredImage*> images;
    images.reserve(set.size());
    for (const ScoreChunk& chunk : set.chunks) {
        for (const ScoredImage& image : *chunk) {
            images.push_back(&image);
        }
    }
    const auto name = [](const ScoredImage* image) -> const std::string& { return image->name; };
    if (!std::ranges::is_sorted(images, {}, name)) {
        std::ranges::stable_sort(images, {}, name);
    }
    return images;
}

Use useOf(const ScoredImage& image, const ScoreSet& set, bool hasTestSplit)
{
    if (image.exposure != Exposure::None) {
        return image.exposure == Exposure::Trained ? Use::Trained : Use::Calibrated;
    }
    if (image.copyOfTraining) {
        return Use::CopyOfTraining;
    }
    // Where there is no test split, what the model is known not to have seen takes its place.
    const bool inDoubt = !set.knowsTraining && !set.ood;
    const bool outside = image.split == Split::None
                             ? hasTestSplit && inDoubt && image.correctness != Correctness::Unknown
                             : isTrainable(image.split) && (hasTestSplit || inDoubt);
    return outside ? Use::TrainingSplit : Use::Reporting;
}

/// A calibration on other images leaves these without a chance, which must not take it from the rest.
bool mayLackScores(const ScoreSet& set)
{
    return set.stored && set.ood;
}

void addRows(RankedImages& ranking, std::size_t setIndex)
{
    const ScoreSet& set = ranking.sets[setIndex];
    const Renumbering classes(set.vocabulary.classes, ranking.classes);
    const Renumbering attributes(set.vocabulary.attributes, ranking.attributes);
    const std::vector<const ScoredImage*> images = byName(set);
    // Test images whose labels are withheld, as in a competition, cannot stand in for the labelled ones.
    const auto isLabelled = [](const ScoredImage* image) { return image->trueClass != noIndex; };
    const bool needsLabels = set.knowsTraining && std::ranges::any_of(images, isLabelled);
    const bool hasTestSplit = std::ranges::any_of(images, [&](const ScoredImage* image) {
        return image->split == Split::Test && (!needsLabels || isLabelled(image));
    });
    bool hasSeenImages = false;
    for (const ScoredImage* image : images) {
        if (mayLackScores(set) && !image->score(ranking.score)) {
            continue;
        }
        hasSeenImages = hasSeenImages || image->exposure != Exposure::None;
        // Whatever its label says, an image that is declared OOD has no right class.
        const bool labelled = image->trueClass != noIndex && !set.ood;
        RankedRow entry{.unitScore = onUnitScale(ranking.score, image->score(ranking.score).value_or(0)),
                        .image = image,
                        .trueClass = classes(image->trueClass),
                        .predictedClass = classes(image->predictedClass),
                        .topAttribute = attributes(image->topAttributes.front()),
                        .nameRank = static_cast<std::uint32_t>(ranking.rows.size()),
                        .id = image->id,
                        .set = static_cast<std::uint16_t>(setIndex),
                        .split = image->split,
                        .correctness = set.ood ? Correctness::Unknown : image->correctness,
                        .familiarity =
                            labelled ? set.vocabulary.familiarity[image->trueClass] : Familiarity::Unknown,
                        .readable = image->error.empty(),
                        .use = useOf(*image, set, hasTestSplit),
                        .edit = image->edit};
        if (entry.familiarity == Familiarity::Unseen && image->zeroShotClass != noIndex) {
            entry.zeroShot =
                image->zeroShotClass == image->trueClass ? Correctness::Right : Correctness::Wrong;
        }
        ranking.rows.push_back(entry);
    }
    ranking.hasSeenImages.push_back(hasSeenImages);
}

std::vector<Score> commonScores(std::span<const ScoreSet> sets)
{
    std::vector<Score> scores(allScores().begin(), allScores().end());
    for (const ScoreSet& set : sets | std::views::filter(std::not_fn(mayLackScores))) {
        if (set.confidenceKind == ConfidenceKind::Absent) {
            std::erase(scores, Score::Confidence);
        }
        for (const ScoreChunk& chunk : set.chunks) {
            for (const ScoredImage& image : *chunk) {
                std::erase_if(scores,
                              [&](Score score) { return image.error.empty() && !image.score(score); });
            }
        }
    }
    return scores;
}

} // namespace

bool RankedImages::isScaled(Score which) const
{
    return which == Score::Confidence
               ? std::ranges::count(sets, ConfidenceKind::RawScore, &ScoreSet::confidenceKind) > 0
               : !infoOf(which).scale.empty();
}

RowFinder::RowFinder(const RankedImages& ranking)
    : m_ranking(&ranking)
    , m_rows(ranking.sets.size())
{
    for (const RankedRow& entry : ranking.rows) {
        std::vector<const RankedRow*>& rows = m_rows[entry.set];
        if (entry.id >= rows.size()) {
            rows.resize(std::size_t{entry.id} + 1);
        }
        rows[entry.id] = &entry;
    }
}

const RankedRow* RowFinder::find(ImageKey key) const
{
    const std::vector<ScoreSet>& sets = m_ranking->sets;
    return find(std::ranges::find(sets, key >> 32U, &ScoreSet::id) - sets.begin(),
                static_cast<std::uint32_t>(key));
}

RankedImages rankImages(std::vector<ScoreSet> sets, Score score)
{
    RankedImages ranking{.sets = std::move(sets)};
    readAlike(ranking.sets);
    ranking.scores = commonScores(ranking.sets);
    if (ranking.scores.empty()) {
        throw Error({}, "the sets have no score in common", "Give each table a column for the same score.");
    }
    ranking.score = ranking.has(score) ? score : ranking.scores.front();
    ranking.classes = joined(ranking.sets, &Vocabulary::classes, readableClass);
    ranking.attributes = joined(ranking.sets, &Vocabulary::attributes, readableAttribute);
    std::size_t count = 0;
    for (const ScoreSet& set : ranking.sets) {
        count += set.size();
    }
    ranking.rows.reserve(count);
    for (std::size_t set = 0; set < ranking.sets.size(); ++set) {
        addRows(ranking, set);
    }
    std::ranges::sort(ranking.rows, {}, [](const RankedRow& entry) {
        return std::pair(entry.readable ? entry.unitScore : 2, entry.nameRank);
    });
    return ranking;
}

} // namespace apn
