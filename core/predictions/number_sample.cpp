#include "core/predictions/number_sample.h"

#include "core/files/csv_cells.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace apn {
namespace {

/// How far the rows' sums are from `whole` on average, as a share of it. Nothing if many are too far.
std::optional<double> gapFrom(double whole, const std::vector<std::vector<double>>& rows, std::size_t first,
                              std::size_t end)
{
    double gaps = 0;
    std::size_t near = 0;
    for (const std::vector<double>& row : rows) {
        const std::span part = std::span(row).subspan(first, end - first);
        if (const double sum = std::reduce(part.begin(), part.end()) / whole;
            isNearOne(sum, part.size()) && std::ranges::min(part) >= 0) {
            gaps += std::abs(sum - 1);
            ++near;
        }
    }
    return 10 * near > 9 * rows.size() ? std::optional(gaps / static_cast<double>(near)) : std::nullopt;
}

} // namespace

NumberSample::NumberSample(TableReader& table)
{
    constexpr std::size_t mostRows = 100;
    constexpr std::size_t mostCells = 500'000;
    const qsizetype width = table.titles().size();
    while (m_rows.size() < mostRows && m_rows.size() * width < mostCells && table.next()) {
        if (table.isLastRow() && !m_rows.empty() && summaryCell(table)) {
            break;
        }
        std::vector<double>& row = m_rows.emplace_back();
        for (qsizetype column = 0; column < width; ++column) {
            row.push_back(table.value(column).value_or(std::nan("")));
        }
    }
    table.rewind();
}

bool NumberSample::isNumeric(qsizetype column) const
{
    return 2 * std::ranges::count_if(m_rows,
                                     [column](const auto& row) { return !std::isnan(row[column]); }) >=
           std::max<qsizetype>(std::ssize(m_rows), 1);
}

std::vector<std::vector<double>> NumberSample::rowsOf(std::span<const qsizetype> columns) const
{
    std::vector<std::vector<double>> rows;
    for (const std::vector<double>& row : m_rows) {
        if (std::ranges::none_of(columns, [&](qsizetype column) { return std::isnan(row[column]); })) {
            std::ranges::transform(columns, std::back_inserter(rows.emplace_back()),
                                   [&](qsizetype column) { return row[column]; });
        }
    }
    return rows;
}

bool NumberSample::hasFractions(std::span<const qsizetype> columns) const
{
    const std::vector<std::vector<double>> rows = rowsOf(columns);
    return std::ranges::any_of(rows | std::views::join,
                               [](double value) { return value != std::floor(value); });
}

bool NumberSample::holdsOnesAndZeros(std::span<const qsizetype> columns) const
{
    const std::vector<std::vector<double>> rows = rowsOf(columns);
    return !rows.empty() && std::ranges::all_of(rows | std::views::join,
                                                [](double value) { return value == 0 || value == 1; });
}

Columns NumberSample::summingToOne(const Columns& columns) const
{
    constexpr std::size_t mostStrays = 5; // other numbers on either side
    const std::vector<std::vector<double>> rows = rowsOf(columns);
    struct Run
    {
        std::span<const qsizetype> columns;
        double gap = 0;
    };
    std::vector<Run> runs;
    for (std::size_t first = 0; first <= mostStrays; ++first) {
        for (std::size_t after = 0; after <= mostStrays && first + after + 2 <= columns.size(); ++after) {
            for (const double whole : {1.0, 100.0}) {
                if (const std::optional<double> gap = gapFrom(whole, rows, first, columns.size() - after)) {
                    runs.push_back(
                        {.columns = std::span(columns).subspan(first, columns.size() - after - first),
                         .gap = *gap});
                }
            }
        }
    }
    if (runs.empty()) {
        return {};
    }
    // A class whose probability is always tiny must not be lost to rounding.
    const double allowed = (2 * std::ranges::min(runs, {}, &Run::gap).gap) + 1e-6;
    const Run best = std::ranges::max(
        runs, {}, [allowed](const Run& run) { return run.gap <= allowed ? run.columns.size() : 0; });
    return {best.columns.begin(), best.columns.end()};
}

bool isNearOne(double sum, std::size_t count)
{
    return std::abs(sum - 1) <= std::min(0.005 * static_cast<double>(count + 1), 0.1);
}

std::optional<qsizetype> summaryCell(const TableReader& table)
{
    std::optional<qsizetype> word;
    for (qsizetype column = 0; column < table.titles().size(); ++column) {
        if (table.value(column) || table.text(column).isEmpty()) {
            continue;
        }
        if (word || !isSummaryWord(table.text(column))) {
            return std::nullopt;
        }
        word = column;
    }
    return word;
}

} // namespace apn
