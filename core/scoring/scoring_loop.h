#pragma once

#include "core/base/job.h"
#include "core/explain/subject.h"
#include "core/scoring/scoring_pace.h"

namespace apn {

struct Crop
{
    RgbImage pixels;
    CropGeometry geometry;
};

/// Gives crops of the image of this number, or nothing if it is unreadable. Several threads call it at once.
struct CropSource
{
    std::function<std::optional<Crop>(std::size_t image)> centre;
    /// Later, for a model that follows the subject. It reads the image again, since a batch of whole
    /// photographs would not fit into memory.
    Recrop other;
};

/// Where the results go. Batches come one at a time, in order.
struct RowSink
{
    /// For each readable image. Several threads call it at once.
    std::function<void(std::size_t image, const Explanation&)> take;
    /// Once a batch's images are taken, on a background thread.
    std::function<void(std::size_t first, std::size_t count, Arithmetic)> store = [](std::size_t, std::size_t,
                                                                                     Arithmetic) {};
    /// After each store(), on the caller's thread, even if the loop then fails.
    std::function<void()> announce = [] {};
};

/// Scores the images from 0 to count − 1. While the classifier has one batch, other threads decode the next
/// and store the last. Throws Cancelled, or what any of them throws. With NetworkPrecision::Fast, an
/// Estimator runs the classifier.
void scoreImages(std::size_t count, const CropSource& source, const BatchRunner& classifier,
                 const Model& model, const RowSink& sink, ScoringPace pace, const Job& job,
                 NetworkPrecision precision = NetworkPrecision::Auto);

} // namespace apn
