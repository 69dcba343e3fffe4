#include "core/embeddings/principal_plane.h"

#include "core/embeddings/in_runs.h"
#include "core/embeddings/row_cells.h"

#include <numeric>
#include <random>

namespace apn {
namespace {

float alongAxis(std::span<const float> values, std::span<const float> axis)
{
    return std::inner_product(values.begin(), values.end(), axis.begin(), 0.0F);
}

void addMultipleOf(std::span<const float> values, float factor, std::span<float> sum)
{
    std::ranges::transform(sum, values, sum.begin(),
                           [&](float total, float value) { return total + (factor * value); });
}

/// Finds the direction of most variance by power iteration, and takes it out of the sample.
std::vector<float> takeMainAxis(std::vector<std::vector<float>>& sample, std::size_t width, const Job& job)
{
    constexpr int rounds = 20;
    std::mt19937_64 random(width);
    std::vector<float> axis(width);
    std::ranges::generate(axis, [&] { return static_cast<float>(random() % 2048) - 1023.5F; });
    for (int round = 0; round < rounds; ++round) {
        job.throwIfStopped();
        std::vector<float> next(width);
        for (const std::vector<float>& row : sample) {
            addMultipleOf(row, alongAxis(row, axis), next);
        }
        axis = withUnitLength(std::move(next));
    }
    for (std::vector<float>& row : sample) {
        addMultipleOf(axis, -alongAxis(row, axis), row);
    }
    return axis;
}

} // namespace

std::vector<PlanePoint> principalPlane(const Embeddings& rows, const Job& job)
{
    const std::vector<std::uint32_t> drawn = drawnRows(rows.size(), 2000);
    std::vector sample(drawn.size(), std::vector<float>(rows.width));
    std::vector<float> mean(rows.width);
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        rows.unpack(drawn[index], sample[index]);
        addMultipleOf(sample[index], 1 / static_cast<float>(drawn.size()), mean);
    }
    for (std::vector<float>& row : sample) {
        addMultipleOf(mean, -1, row);
    }
    const std::vector<float> first = takeMainAxis(sample, rows.width, job);
    const std::vector<float> second = takeMainAxis(sample, rows.width, job);

    std::vector<PlanePoint> points(rows.size());
    inRuns(rows.size(), 1024, job, {}, [&](std::size_t row, std::size_t end) {
        std::vector<float> values(rows.width);
        for (; row < end; ++row) {
            rows.unpack(row, values);
            addMultipleOf(mean, -1, values);
            points[row] = {.x = alongAxis(values, first), .y = alongAxis(values, second)};
        }
    });
    float variance = 0;
    for (const std::uint32_t row : drawn) {
        variance += points[row].x * points[row].x / static_cast<float>(drawn.size());
    }
    // What is less than this is rounding.
    const float deviation = std::max(std::sqrt(variance), 1e-3F);
    for (PlanePoint& point : points) {
        point = {.x = point.x / deviation, .y = point.y / deviation};
    }
    return points;
}

} // namespace apn
