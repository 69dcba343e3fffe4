#include "core/scoring/scoring_loop.h"

#include "core/base/on_threads.h"
#include "core/scoring/estimator.h"

namespace apn {
namespace {

struct Batch
{
    std::size_t first = 0;
    std::size_t count = 0;
    // For each of the readable images.
    std::vector<std::size_t> images;
    std::vector<RgbImage> crops;
    std::vector<Look> looks;
};

Batch decoded(Batch batch, const CropSource& source, std::size_t threads, const Job& job)
{
    std::vector<std::optional<Crop>> crops(batch.count);
    onThreads(batch.count, threads, [&](std::size_t index) {
        job.throwIfStopped();
        crops[index] = source.centre(batch.first + index);
    });
    for (std::size_t image = batch.first; std::optional<Crop>& crop : crops) {
        if (crop) {
            batch.images.push_back(image);
            batch.crops.push_back(std::move(crop->pixels));
            batch.looks.push_back({.crop = crop->geometry});
        }
        ++image;
    }
    return batch;
}

/// Hands over the looks from `first` to before `end`.
void takeGroup(Batch& batch, std::size_t first, std::size_t end, const Model& model, const RowSink& sink)
{
    std::vector<std::span<const float>> embeddings;
    for (std::size_t index = first; index < end; ++index) {
        embeddings.emplace_back(batch.looks[index].output.embedding);
    }
    const std::vector<Distances> distances =
        model.reference ? distancesFrom(*model.reference, embeddings) : std::vector<Distances>(end - first);
    for (std::size_t index = first; index < end; ++index) {
        Look& look = batch.looks[index];
        sink.take(batch.images[index],
                  explain(std::move(look.output), model, look.crop, {}, distances[index - first]));
    }
}

std::size_t stored(Batch batch, const Model& model, const RowSink& sink, std::size_t threads)
{
    Arithmetic arithmetic = Arithmetic::Single;
    for (const Look& look : batch.looks) {
        arithmetic = std::min(arithmetic, look.output.arithmetic);
    }
    batch.crops.clear();
    // Even groups, the same number for each thread, whose features stay in a core's cache.
    constexpr std::size_t mostTogether = 32;
    const std::size_t count = batch.looks.size();
    const std::size_t groups = std::min(count, threads * (1 + (count / ((mostTogether * threads) + 1))));
    onThreads(groups, threads, [&](std::size_t group) {
        takeGroup(batch, group * count / groups, (group + 1) * count / groups, model, sink);
    });
    sink.store(batch.first, batch.count, arithmetic);
    return batch.count;
}

} // namespace

void scoreImages(std::size_t count, const CropSource& source, const BatchRunner& classifier,
                 const Model& model, const RowSink& sink, ScoringPace pace, const Job& job,
                 NetworkPrecision precision)
{
    Progress progress{.stage = "Scoring", .total = static_cast<std::int64_t>(count)};
    const auto decodeFrom = [&](std::size_t first) {
        return first == count
                   ? std::future<Batch>()
                   : std::async(std::launch::async, decoded,
                                Batch{.first = first, .count = std::min(pace.batchSize, count - first)},
                                std::cref(source), pace.decoders, std::cref(job));
    };
    std::future<std::size_t> storing;
    const auto awaitStored = [&] {
        if (storing.valid()) {
            progress.done += static_cast<std::int64_t>(storing.get());
            sink.announce();
        }
    };
    Estimator estimator(model, classifier, job);
    try {
        for (std::future<Batch> decoding = decodeFrom(0); decoding.valid();) {
            job.advance(progress);
            Batch batch = decoding.get();
            decoding = decodeFrom(batch.first + batch.count);
            const auto recrop = [&](std::size_t look, const CropGeometry& crop) {
                return source.other(batch.images[look], crop);
            };
            if (precision == NetworkPrecision::Fast) {
                estimator.run(batch.looks, batch.crops, recrop, pace.decoders);
            } else {
                runLooks(batch.looks, batch.crops, model, recrop, classifier, Detail::Peaks, pace.decoders);
            }
            awaitStored();
            storing = std::async(std::launch::async, stored, std::move(batch), std::cref(model),
                                 std::cref(sink), pace.decoders);
        }
    } catch (...) {
        awaitStored();
        throw;
    }
    awaitStored();
    if (count > 0) {
        job.onProgress(progress);
    }
    estimator.report();
}

} // namespace apn
