#include "core/explain/subject.h"

#include "core/base/on_threads.h"

#include <algorithm>
#include <cmath>
#include <utility>

// The constants in this file were chosen on images held out of CUB's trainval split.

namespace apn {
namespace {

/// The cells that hold the best prototypes' peaks, along one side, in fractions of the crop.
struct Extent
{
    double low = 1;
    double high = 0;

    void add(std::size_t cell, std::size_t cells)
    {
        low = std::min(low, static_cast<double>(cell) / static_cast<double>(cells));
        high = std::max(high, static_cast<double>(cell + 1) / static_cast<double>(cells));
    }

    bool isCentred() const
    {
        constexpr double mostOffset = 0.2;
        return low > 0 && high < 1 && std::abs(((low + high) / 2) - 0.5) <= mostOffset;
    }

    /// In the photograph's pixels. A subject that reaches the crop's edge goes on beyond it.
    Extent inPhoto(const CropAxis& axis) const
    {
        constexpr double beyond = 0.2;
        return {.low = std::max(0.0, axis.toPhoto(low > 0 ? low : -beyond)),
                .high = std::min<double>(axis.photoLength, axis.toPhoto(high < 1 ? high : 1 + beyond))};
    }
};

std::pair<Extent, Extent> extentsOf(const Explanation& seen, std::size_t prototypes)
{
    std::pair<Extent, Extent> extents;
    for (const std::size_t attribute : seen.topAttributes(prototypes)) {
        // Where a model has few prototypes, these include some that match nowhere.
        if (attribute != seen.attributeRanking.front() && seen.attributes[attribute].confidence <= 0.5) {
            continue;
        }
        extents.first.add(seen.attributes[attribute].peak.column, seen.output.gridColumns);
        extents.second.add(seen.attributes[attribute].peak.row, seen.output.gridRows);
    }
    return extents;
}

CropGeometry cropAround(const Explanation& seen)
{
    constexpr std::size_t prototypes = 20;
    constexpr double room = 1.25;
    constexpr double leastShare = 0.2; // of the shorter side: closer still, any eye would pass for a subject
    const auto [across, down] = extentsOf(seen, prototypes);
    const Extent x = across.inPhoto(seen.crop.x);
    const Extent y = down.inPhoto(seen.crop.y);
    const Size photo = seen.crop.photoSize();
    const double shorter = std::min(photo.width, photo.height);
    const double side =
        std::clamp(room * std::max(x.high - x.low, y.high - y.low), leastShare * shorter, shorter);
    return cropGeometry(
        photo, {.left = (x.low + x.high - side) / 2, .top = (y.low + y.high - side) / 2, .side = side},
        seen.crop.x.cropLength);
}

/// The search in one photograph, which says where to look next.
class Search
{
public:
    Search(Look& best, const Model& model)
        : m_best(&best)
        , m_classes(&model.classes)
        , m_level(model.subjectLevel.value_or(0))
    {
        constexpr std::size_t prototypes = 12;
        const Explanation seen = explain(best.output, *m_classes, best.crop);
        const auto [across, down] = extentsOf(seen, prototypes);
        m_confidence = seen.confidence();
        m_surveying = m_confidence < m_level;
        if (m_surveying) {
            m_next = wholeGeometry(best.crop.photoSize(), best.crop.x.cropLength);
        } else if (!across.isCentred() || !down.isCentred()) {
            m_next = cropAround(seen);
        }
    }

    std::optional<CropGeometry> takeNext() { return std::exchange(m_next, std::nullopt); }

    void see(Look look)
    {
        constexpr double hopeless = 0.08; // this far below the level, there is no subject anywhere
        const Explanation seen = explain(look.output, *m_classes, look.crop);
        if (std::exchange(m_surveying, false)) {
            m_next = seen.confidence() >= m_level - hopeless ? std::optional(cropAround(seen)) : std::nullopt;
        } else if (seen.confidence() >= std::min(m_level, m_confidence)) {
            *m_best = std::move(look);
        }
    }

private:
    Look* m_best;
    const ClassTable* m_classes;
    double m_level;
    double m_confidence = 0;  ///< of the centre crop
    bool m_surveying = false; ///< the next look is at the whole photograph
    std::optional<CropGeometry> m_next;
};

} // namespace

std::shared_ptr<const Model> withCrop(std::shared_ptr<const Model> model, CropChoice choice)
{
    if (choice == CropChoice::Auto || !model->subjectLevel) {
        return model;
    }
    auto copy = std::make_shared<Model>(*model);
    copy->subjectLevel.reset();
    return copy;
}

void runLooks(std::span<Look> looks, std::span<const RgbImage> centres, const Model& model,
              const Recrop& recrop, const BatchRunner& network, Detail detail, std::size_t threads)
{
    if (looks.empty()) {
        return;
    }
    std::vector<Search> searches;
    for (auto look = looks.begin(); ClassifierOutput& output : network(centres, detail)) {
        look->output = std::move(output);
        if (model.subjectLevel) {
            searches.emplace_back(*look, model);
        }
        ++look;
    }
    while (!searches.empty()) {
        std::vector<CropGeometry> places(looks.size());
        std::vector<RgbImage> crops(looks.size());
        onThreads(looks.size(), threads, [&](std::size_t index) {
            if (const std::optional<CropGeometry> next = searches[index].takeNext()) {
                places[index] = *next;
                crops[index] = recrop(index, *next).value_or(RgbImage());
            }
        });
        std::vector<std::size_t> asking;
        for (std::size_t index = 0; index < crops.size(); ++index) {
            if (!crops[index].pixels.empty()) {
                asking.push_back(index);
            }
        }
        if (asking.empty()) {
            return;
        }
        std::erase_if(crops, [](const RgbImage& crop) { return crop.pixels.empty(); });
        for (auto index = asking.begin(); ClassifierOutput& output : network(crops, detail)) {
            searches[*index].see({.crop = places[*index], .output = std::move(output)});
            ++index;
        }
    }
}

Explanation explainPhoto(const RgbImage& photo, const Model& model, const BatchRunner& network,
                         const CropWish& wish, const ClassChoice& choice)
{
    const Preprocessing& input = model.preprocessing;
    Look look{.crop = wish.box ? cropGeometry(photo.size, *wish.box, input.cropSide)
                               : cropGeometry(photo.size, input)};
    const RgbImage pixels = cropImage(photo, input, look.crop);
    if (wish.box || wish.choice == CropChoice::Centre) {
        look.output = std::move(network({&pixels, 1}, Detail::Maps).front());
    } else {
        runLooks(
            {&look, 1}, {&pixels, 1}, model,
            [&](std::size_t, const CropGeometry& crop) { return cropImage(photo, input, crop); }, network,
            Detail::Maps);
    }
    return explain(std::move(look.output), model, look.crop, choice);
}

} // namespace apn
