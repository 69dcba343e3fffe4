#include "core/findings/look_alikes.h"

#include "core/base/on_threads.h"
#include "core/network/graph/device.h"
#include "core/runs/run_file.h"

namespace apn {
namespace {

Query queryFrom(const Explanation& explanation)
{
    return {.codes = PackedVector::of(explanation.output.likeness()).codes,
            .peaks = peaksOf(explanation, AttributeParts(explanation.attributes.size()), {})};
}

/// Stretches what the photograph has of this span to the crop's side. Throws Error if that is nothing.
CropAxis axisThrough(double start, double length, int photoLength, int cropSide)
{
    const double from = std::max(start, 0.0);
    const double inside = std::min<double>(start + length, photoLength) - from;
    if (inside < 1) {
        throw Error({}, "the region has no pixel of the image");
    }
    const std::int64_t resized = std::llround(photoLength * (cropSide / inside));
    return {.photoLength = photoLength,
            .resizedLength = resized,
            .offset = std::min<std::int64_t>(std::llround(from * cropSide / inside), resized - cropSide),
            .cropLength = cropSide};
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
        return queryFrom(explainPhoto(photo, model, network, crop));
    }
    const int side = model.preprocessing.cropSide;
    const CropGeometry part{.x = axisThrough(region->left, region->width, photo.size.width, side),
                            .y = axisThrough(region->top, region->height, photo.size.height, side)};
    const RgbImage pixels = cropImage(photo, model.preprocessing, part);
    return queryFrom(explain(network({&pixels, 1}, Detail::Maps).front(), model, part));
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
