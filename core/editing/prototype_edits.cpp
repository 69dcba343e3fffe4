#include "core/editing/prototype_edits.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/explain/explanation.h"

#include <QString>

#include <algorithm>
#include <format>
#include <numeric>
#include <utility>

namespace apn {
namespace {

/// Those with a row for each prototype. Some may be empty.
std::vector<Matrix*> matricesOf(Model& model)
{
    std::vector<Matrix*> matrices{&model.heads.prototypes, &model.heads.classWeights,
                                  &model.classes.attributes};
    if (model.reference) {
        matrices.push_back(&model.reference->levels);
    }
    std::erase_if(matrices, [](const Matrix* matrix) { return matrix->values.empty(); });
    return matrices;
}

void fillLists(Model& model)
{
    model.notes.resize(model.attributeNames.size());
    model.classes.muted.resize(model.attributeNames.size());
}

std::vector<std::size_t> inUse(const Model& model, std::span<const std::size_t> without = {})
{
    std::vector<std::size_t> prototypes;
    for (std::size_t index = 0; index < model.attributeNames.size(); ++index) {
        if (!model.classes.isMuted(index) && std::ranges::count(without, index) == 0) {
            prototypes.push_back(index);
        }
    }
    return prototypes;
}

void requireEnoughWithout(const Model& model, std::span<const std::size_t> prototypes)
{
    if (inUse(model, prototypes).size() < std::min(topAttributeCount, inUse(model).size())) {
        throw Error({}, "at least three prototypes must stay in use, to explain an image with");
    }
}

} // namespace

void requireFreeName(const Model& model, const std::string& name, std::optional<std::size_t> own)
{
    const auto shown = [](const std::string& text) {
        return QString::fromStdString(readableAttribute(text)).simplified().toCaseFolded();
    };
    if (shown(name).isEmpty()) {
        throw Error({}, "a prototype needs a name");
    }
    for (std::size_t index = 0; index < model.attributeNames.size(); ++index) {
        if (index != own && shown(model.attributeNames[index]) == shown(name)) {
            throw Error(
                {},
                std::format("the model has a prototype called \"{}\" already", model.attributeNames[index]),
                "Choose another name.");
        }
    }
}

void renamePrototype(Model& model, std::size_t prototype, const std::string& name)
{
    requireFreeName(model, name, prototype);
    model.attributeNames[prototype] = name;
}

void mutePrototypes(Model& model, std::span<const std::size_t> prototypes, bool muted)
{
    if (muted) {
        requireEnoughWithout(model, prototypes);
    }
    fillLists(model);
    for (const std::size_t prototype : prototypes) {
        model.classes.muted[prototype] = muted;
    }
}

void deletePrototypes(Model& model, std::span<const std::size_t> prototypes)
{
    requireEnoughWithout(model, prototypes);
    fillLists(model);
    std::vector<std::size_t> kept(model.attributeNames.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::erase_if(kept, [&](std::size_t index) { return std::ranges::count(prototypes, index) > 0; });
    for (Matrix* matrix : matricesOf(model)) {
        *matrix = rowsAt(*matrix, kept);
    }
    const auto keep = [&](auto& list) {
        for (const auto all = std::exchange(list, {}); const std::size_t index : kept) {
            list.push_back(all[index]);
        }
    };
    keep(model.attributeNames);
    keep(model.notes);
    keep(model.classes.muted);
    for (std::vector<std::int32_t>& traits : model.classes.traits) {
        for (const auto all = std::exchange(traits, {}); const std::size_t trait : all) {
            if (std::ranges::binary_search(kept, trait)) {
                traits.push_back(
                    static_cast<std::int32_t>(std::ranges::lower_bound(kept, trait) - kept.begin()));
            }
        }
    }
}

void mergePrototypes(Model& model, std::span<const std::size_t> prototypes)
{
    if (prototypes.size() < 2 || model.hasAttributes()) {
        throw Error({}, "merging takes two or more prototypes, of a model that has no table of attributes");
    }
    PrototypeNote merged = model.notes[prototypes.front()];
    merged.patches.clear();
    std::vector<float> direction(model.heads.prototypes.columns);
    for (const std::size_t prototype : prototypes) {
        const PrototypeNote& note = model.notes[prototype];
        if (note.ofClass != merged.ofClass) {
            throw Error({}, "only prototypes of one class can be merged",
                        "To be rid of one that several classes share, mute it.");
        }
        merged.patches.insert(merged.patches.end(), note.patches.begin(),
                              note.patches.begin() + (note.patches.empty() ? 0 : 1));
        std::ranges::transform(direction, model.heads.prototypes.row(prototype), direction.begin(),
                               std::plus());
    }
    const bool muted =
        std::ranges::all_of(prototypes, [&](std::size_t index) { return model.classes.isMuted(index); });
    const std::size_t place = prototypes.front() - std::ranges::count_if(prototypes, [&](std::size_t index) {
                                  return index < prototypes.front();
                              });
    deletePrototypes(model, prototypes.subspan(1));
    std::ranges::copy(withUnitLength(std::move(direction)), &model.heads.prototypes.at(place, 0));
    model.notes[place] = std::move(merged);
    model.classes.muted[place] = muted;
}

void addPrototype(Model& model, const std::string& name, std::span<const float> direction, PrototypeNote note,
                  bool muted)
{
    requireFreeName(model, name);
    fillLists(model);
    const std::size_t place = model.attributeNames.size();
    for (Matrix* matrix : matricesOf(model)) {
        matrix->values.resize(++matrix->rows * matrix->columns);
    }
    std::ranges::copy(direction, &model.heads.prototypes.at(place, 0));
    if (model.reference) {
        model.reference->levels.at(place, MostCosine) = 1;
    }
    model.attributeNames.push_back(name);
    model.notes.push_back(std::move(note));
    model.classes.muted.push_back(muted);
}

bool haveSamePrototypesInUse(const Model& first, const Model& second)
{
    return rowsAt(first.heads.prototypes, inUse(first)) == rowsAt(second.heads.prototypes, inUse(second));
}

} // namespace apn
