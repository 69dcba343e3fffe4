#include "core/embeddings/row_cells.h"

#include "core/embeddings/in_runs.h"
#include "core/embeddings/vectorised.h"

#include <bit>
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

/// A whole number for each cosine, which rises with it and has its place in the bits of the mask. The largest
/// is found with vector instructions, far sooner than a heap is built.
APN_VECTORISED void makeKeys(std::span<const float> cosines, std::uint32_t mask,
                             std::span<std::uint32_t> keys)
{
    for (std::uint32_t place = 0; const float cosine : cosines) {
        const auto key = static_cast<std::uint32_t>(static_cast<std::int32_t>((cosine + 2) * 0x1p29F));
        keys[place] = (key & ~mask) | place;
        ++place;
    }
}

APN_VECTORISED std::uint32_t largestKey(std::span<const std::uint32_t> keys)
{
    std::uint32_t largest = 0;
    for (const std::uint32_t key : keys) {
        largest = std::max(largest, key);
    }
    return largest;
}

/// Sorts the chosen rows into the cells of their nearest centres.
void fillCells(RowCells& cells, const Embeddings& rows, std::span<const std::uint32_t> chosen, const Job& job,
               const std::string& stage)
{
    std::vector<CellPlace> places(chosen.size());
    inRuns(chosen.size(), 256, job, stage, [&](std::size_t first, std::size_t end) {
        cells.offer(rows, chosen.subspan(first, end - first), [&](std::size_t index, Neighbour cell) {
            places[first + index] = {
                .cell = cell.row, .remoteness = -cell.cosine, .row = chosen[first + index]};
            return false;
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

std::vector<std::int8_t> centreOfRows(const Embeddings& rows, std::span<const std::uint32_t> members)
{
    std::vector<float> sum(rows.width);
    std::vector<float> values(rows.width);
    for (const std::uint32_t row : members) {
        rows.unpack(row, values);
        std::ranges::transform(sum, values, sum.begin(), std::plus());
    }
    return PackedVector::of(sum).codes;
}

} // namespace

RowCells RowCells::of(const Embeddings& rows, std::size_t count, const Job& job)
{
    constexpr std::int64_t rounds = 5;
    constexpr std::size_t drawnForEach = 40;
    const std::vector<std::uint32_t> drawn = drawnRows(rows.size(), count * drawnForEach);
    RowCells cells;
    for (std::size_t cell = 0; cell < count; ++cell) {
        cells.centres.append(rows.row(drawn[cell]));
    }
    for (std::int64_t round = 0; round < rounds; ++round) {
        job.advance({.stage = "Choosing groups", .done = round, .total = rounds});
        fillCells(cells, rows, drawn, job, {});
        cells.centres = {};
        for (std::size_t cell = 0; cell < count; ++cell) {
            cells.centres.append(centreOfRows(rows, cells.members(cell)));
        }
    }
    std::vector<std::uint32_t> all(rows.size());
    std::iota(all.begin(), all.end(), 0);
    fillCells(cells, rows, all, job, "Grouping similar images");
    return cells;
}

void RowCells::offer(const Embeddings& rows, std::span<const std::uint32_t> chosen,
                     const std::function<bool(std::size_t, Neighbour)>& goOn) const
{
    std::vector<std::uint32_t> keys(centres.size());
    std::iota(keys.begin(), keys.end(), 0);
    const RowBlock all(centres, keys);
    const auto mask = static_cast<std::uint32_t>(std::bit_ceil(keys.size()) - 1);
    RowBlock(rows, chosen).compare(all, [&](std::size_t index, std::span<const float> cosines) {
        makeKeys(cosines, mask, keys);
        for (std::size_t left = keys.size(); left > 0; --left) {
            const std::uint32_t cell = largestKey(keys) & mask;
            if (!goOn(index, {.row = cell, .cosine = cosines[cell]})) {
                break;
            }
            keys[cell] = 0;
        }
    });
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
