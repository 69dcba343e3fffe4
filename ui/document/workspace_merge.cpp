#include "ui/document/workspace_merge.h"

#include <algorithm>

namespace apn {
namespace {

/// Calls `visit(set, image, tag)` for each tag that `tags` has and `others` lacks.
void forEachBeyond(const AllTags& tags, const AllTags& others, const auto& visit)
{
    for (const auto& [set, images] : tags) {
        const auto otherSet = others.find(set);
        for (const auto& [image, words] : images) {
            const bool known = otherSet != others.end() && otherSet->second.contains(image);
            for (const std::string& tag : words) {
                if (!known || !otherSet->second.at(image).contains(tag)) {
                    visit(set, image, tag);
                }
            }
        }
    }
}

AllTags mergedTags(AllTags tags, const AllTags& before, const AllTags& now)
{
    forEachBeyond(now, before, [&](const QString& set, const std::string& image, const std::string& tag) {
        tags[set][image].insert(tag);
    });
    forEachBeyond(before, now, [&](const QString& set, const std::string& image, const std::string& tag) {
        if (tags[set][image].erase(tag); tags[set][image].empty()) {
            tags[set].erase(image);
        }
    });
    std::erase_if(tags, [](const auto& set) { return set.second.empty(); });
    return tags;
}

/// Those in the file, with the changes that this window has made since `before`.
Edits mergedEdits(Edits edits, const Edits& before, const Edits& now)
{
    const auto editIn = [](const Edits& all, const QString& set, const std::string& image) {
        return all.sets.contains(set) && all.sets.at(set).contains(image) ? all.sets.at(set).at(image)
                                                                          : LabelEdit();
    };
    for (const Edits* side : {&before, &now}) {
        for (const auto& [set, images] : side->sets) {
            for (const auto& image : images) {
                if (const LabelEdit edit = editIn(now, set, image.first);
                    edit != editIn(before, set, image.first)) {
                    edits.set(set, image.first, edit);
                }
            }
        }
    }
    return edits;
}

/// This window's items, and those that another has added.
template <typename Item>
std::vector<Item> mergedItems(const std::vector<Item>& inFile, const std::vector<Item>& before,
                              const std::vector<Item>& now, QString Item::* key)
{
    std::vector<Item> items = now;
    std::ranges::copy_if(inFile, std::back_inserter(items), [&](const Item& item) {
        return std::ranges::count(before, item.*key, key) + std::ranges::count(now, item.*key, key) == 0;
    });
    return items;
}

} // namespace

std::map<Score, double> tausOf(const SavedWorkspace& workspace)
{
    std::map<Score, double> taus;
    for (const Score score : allScores()) {
        if (const std::optional<double> tau = workspace.choiceFor(score).tau) {
            taus.emplace(score, *tau);
        }
    }
    return taus;
}

MergedWorkspace merged(const SavedWorkspace& inFile, const KnownWorkspace& known, SavedWorkspace now)
{
    const SavedWorkspace& before = known.own;
    const bool sameModel = inFile.modelHash == now.modelHash;
    const bool hasOwnTau = !tausOf(now).empty();
    now.tags = mergedTags(inFile.tags, before.tags, now.tags);
    now.edits = mergedEdits(inFile.edits, before.edits, now.edits);
    now.figures = mergedItems(inFile.figures, before.figures, now.figures, &SavedFigure::output);
    if (known.named && sameModel) {
        now.sets = mergedItems(inFile.sets, before.sets, now.sets, &SetRequest::path);
    }
    for (const auto& [score, tau] : tausOf(inFile)) {
        const std::optional<double> former = before.choiceFor(score).tau;
        const std::optional<double> own = now.choiceFor(score).tau;
        if (tau == former || tau == own ||
            (known.tausInFile.contains(score) && known.tausInFile.at(score) == tau)) {
            continue;
        }
        if (!sameModel || (own && own != former)) {
            SavedWorkspace theirs = inFile;
            theirs.tags = now.tags;
            theirs.edits = now.edits;
            theirs.figures = now.figures;
            return {.workspace = theirs, .conflict = known.named || hasOwnTau};
        }
        (score == Score::Confidence ? now.threshold : now.scoreThresholds[score]) = inFile.choiceFor(score);
    }
    return {.workspace = now};
}

} // namespace apn
