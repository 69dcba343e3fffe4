#include "core/findings/look_alikes.h"

#include "core/base/on_threads.h"
#include "core/network/graph/device.h"
#include "core/runs/run_file.h"

#include <format>

namespace apn {
namespace {

Query queryFrom(const Explanation& explanation, std::span<const float> embedding)
{
    return {.codes = PackedVector::of(embedding).codes,
            .peaks = peaksOf(explanation, AttributeParts(explanation.attributes.size()), {})};
}

/// The sum of the cells' features, each by the share of it that lies in the region.
std::vector<float> featuresIn(const PhotoRegion& region, const CropGeometry& crop,
                              const ClassifierOutput& output)
{
    const Point from = crop.toCrop({.x = region.left, .y = region.top});
    const Point to = crop.toCrop({.x = region.left + region.width, .y = region.top + region.height});
    const auto overlap = [](double low, double high, std::size_t cell, std::size_t cells) {
        const auto start = static_cast<double>(cell);
        const auto count = static_cast<double>(cells);
        return std::max(0.0, std::min(high * count, start + 1) - std::max(low * count, start));
    };
    std::vector<float> sum(output.embedding.size());
    for (std::size_t cell = 0; cell < output.gridRows * output.gridColumns; ++cell) {
        const auto share =
            static_cast<float>(overlap(from.x, to.x, cell % output.gridColumns, output.gridColumns) *
                               overlap(from.y, to.y, cell / output.gridColumns, output.gridRows));
        for (std::size_t index = 0; index < sum.size(); ++index) {
            sum[index] += share * output.features.values.at((cell * sum.size()) + index);
        }
    }
    return sum;
}

} // namespace

std::optional<Query> queryOf(const ScoredInput& input, const RankedRow& entry)
{
    const QString& path = input.sources[entry.set].runPath;
    if (path.isEmpty()) {
        return std::nullopt;
    }
    Query query;
    const RunFile run(path, RunFile::Mode::Read);
    run.forEachEmbedding(
        [&](std::uint32_t, float, std::span<const std::int8_t> codes) {
            query.codes.assign(codes.begin(), codes.end());
        },
        std::span(&entry.id, 1));
    run.forEachPeaks(
        [&](std::uint32_t, std::span<const Peak> peaks) { query.peaks.assign(peaks.begin(), peaks.end()); },
        std::span(&entry.id, 1));
    return query.codes.empty() ? std::nullopt : std::optional(query);
}

Query queryOf(const RgbImage& photo, const std::optional<PhotoRegion>& region, const Model& model,
              const BatchRunner& network, const CropWish& crop)
{
    if (!region) {
        const Explanation explanation = explainPhoto(photo, model, network, crop, {});
        return queryFrom(explanation, explanation.output.embedding);
    }
    PhotoRegion inside{.left = std::max(0.0, region->left), .top = std::max(0.0, region->top)};
    inside.width = std::min<double>(region->left + region->width, photo.size.width) - inside.left;
    inside.height = std::min<double>(region->top + region->height, photo.size.height) - inside.top;
    if (inside.width < 1 || inside.height < 1) {
        throw Error({}, std::format("the region has no pixel of the image, which is {} by {}",
                                    photo.size.width, photo.size.height));
    }
    const double side = std::max(inside.width, inside.height);
    const CropGeometry square = cropGeometry(photo.size,
                                             {.left = inside.left + ((inside.width - side) / 2),
                                              .top = inside.top + ((inside.height - side) / 2),
                                              .side = side},
                                             model.preprocessing.cropSide);
    const RgbImage pixels = cropImage(photo, model.preprocessing, square);
    const Explanation explanation = explain(network({&pixels, 1}, Detail::Features).front(), model, square);
    return queryFrom(explanation, featuresIn(inside, square, explanation.output));
}

std::vector<LookAlike> lookAlikes(const Embedded& embedded, const Query& query, std::size_t most,
                                  const Wanted& wanted)
{
    const Embeddings& vectors = *embedded.vectors;
    if (query.codes.size() != vectors.width) {
        throw Error({}, "the image's embedding is of another model than the run's");
    }
    Embeddings own;
    own.append(query.codes);
    constexpr std::size_t block = 8192;
    std::vector<float> cosines(vectors.size());
    onThreads((vectors.size() + block - 1) / block, threadsOf({}), [&](std::size_t part) {
        for (std::size_t row = part * block; row < std::min((part + 1) * block, vectors.size()); ++row) {
            cosines[row] = static_cast<float>(dotProduct(vectors.row(row), query.codes)) *
                           vectors.scales[row] * own.scales.front();
        }
    });
    // A heap with the least similar on top.
    std::vector<LookAlike> best;
    for (std::size_t row = 0; row < cosines.size() && most > 0; ++row) {
        if (best.size() == most && cosines[row] <= best.front().similarity) {
            continue;
        }
        if (const RankedRow* entry = (*embedded.rows)[row]; entry != nullptr && wanted(*entry)) {
            best.push_back({.entry = entry, .similarity = std::min(cosines[row], 1.0F)});
            std::ranges::push_heap(best, std::greater(), &LookAlike::similarity);
            if (best.size() > most) {
                std::ranges::pop_heap(best, std::greater(), &LookAlike::similarity);
                best.pop_back();
            }
        }
    }
    std::ranges::sort(
        best, {}, [](const LookAlike& found) { return std::pair(-found.similarity, found.entry->nameRank); });
    return best;
}

} // namespace apn
