#include "core/embeddings/row_cells.h"

#include "core/embeddings/in_runs.h"

#include <limits>
#include <numeric>
#include <random>
#include <tuple>

namespace apn {
namespace {

struct CellPlace
{
    std::uint32_t cell = 0;
    float remoteness = 0; ///< from the cell's centre
    std::uint32_t row = 0;
};

/// Sorts the chosen rows into the cells of their nearest centres.
void fillCells(RowCells& cells, const Embeddings& rows, std::span<const std::uint32_t> chosen, const Job& job,
               const std::string& stage)
{
    std::vector<CellPlace> places(chosen.size());
    inRuns(chosen.size(), 256, job, stage, [&](std::size_t first, std::size_t end) {
        RowBlock(rows, chosen.subspan(first, end - first))
            .multiply(cells.centres, [&](std::size_t index, std::span<const std::int32_t> products) {
                const auto best = std::ranges::max_element(products);
                const std::uint32_t row = chosen[first + index];
                places[first + index] = {.cell = static_cast<std::uint32_t>(best - products.begin()),
                                         .remoteness = -static_cast<float>(*best) * rows.scales[row],
                                         .row = row};
            });
    });
    std::ranges::sort(places, {}, [](const CellPlace& place) {
        return std::tuple(place.cell, place.remoteness, place.row);
    });
    cells.order.clear();
    cells.starts.assign(cells.centres.size() + 1, 0);
    for (const CellPlace& place : places) {
        cells.order.push_back(place.row);
        ++cells.starts[place.cell + 1];
    }
    std::partial_sum(cells.starts.begin(), cells.starts.end(), cells.starts.begin());
}

void centreOnRows(std::span<std::int16_t> centre, const Embeddings& rows,
                  std::span<const std::uint32_t> members)
{
    std::vector<float> sum(rows.width);
    std::vector<float> values(rows.width);
    for (const std::uint32_t row : members) {
        rows.unpack(row, values);
        std::ranges::transform(sum, values, sum.begin(), std::plus());
    }
    // With this length, a product with a row's codes fits in 32 bits up to a width of 250,000.
    std::ranges::transform(withUnitLength(sum), centre.begin(), [](float value) {
        return static_cast<std::int16_t>(std::lrint(value * std::numeric_limits<std::int16_t>::max()));
    });
}

} // namespace

RowCells RowCells::of(const Embeddings& rows, std::size_t count, const Job& job)
{
    constexpr std::int64_t rounds = 5;
    constexpr std::size_t drawnForEach = 40;
    const std::vector<std::uint32_t> drawn = drawnRows(rows.size(), count * drawnForEach);
    RowCells cells{.centres = RowBlock(count, rows.width)};
    for (std::size_t cell = 0; cell < count; ++cell) {
        centreOnRows(cells.centres.row(cell), rows, std::span(drawn).subspan(cell, 1));
    }
    for (std::int64_t round = 0; round < rounds; ++round) {
        job.advance({.stage = "Choosing groups", .done = round, .total = rounds});
        fillCells(cells, rows, drawn, job, {});
        for (std::size_t cell = 0; cell < count; ++cell) {
            centreOnRows(cells.centres.row(cell), rows, cells.members(cell));
        }
    }
    std::vector<std::uint32_t> all(rows.size());
    std::iota(all.begin(), all.end(), 0);
    fillCells(cells, rows, all, job, "Grouping similar images");
    return cells;
}

std::vector<std::uint32_t> drawnRows(std::size_t total, std::size_t count)
{
    std::vector<std::uint32_t> drawn(total);
    std::iota(drawn.begin(), drawn.end(), 0);
    count = std::min(count, total);
    // std::shuffle differs between standard libraries.
    std::mt19937_64 random(total);
    for (std::size_t index = 0; index < count; ++index) {
        std::swap(drawn[index], drawn[index + (random() % (total - index))]);
    }
    drawn.resize(count);
    return drawn;
}

} // namespace apn
