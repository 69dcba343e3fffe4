#include "core/network/cpu/integer_matrix.h"

#include "core/network/graph/backbone_graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace apn::cpu {
namespace {

std::int64_t roundedUp(std::int64_t count, std::int64_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/// In shares of their mean. The floor allows for a channel that the samples leave silent.
std::vector<float> sharesOf(std::vector<float> sizes)
{
    constexpr float floor = 0.1F;
    const float mean = std::reduce(sizes.begin(), sizes.end()) / static_cast<float>(sizes.size());
    for (float& size : sizes) {
        size = mean > 0 ? (size / mean) + floor : 1;
    }
    return sizes;
}

/// The mean and the variance of each column.
std::pair<std::vector<float>, std::vector<float>> momentsOf(std::span<const Rows> samples, std::int64_t width)
{
    std::vector<float> means(width);
    std::vector<float> variances(width);
    float count = 0;
    for (const Rows& rows : samples) {
        for (std::int64_t row = 0; row < rows.count; ++row) {
            const float* values = rows.row(row);
            const float share = 1 / ++count;
#pragma omp simd
            for (std::int64_t column = 0; column < width; ++column) {
                const float gap = values[column] - means[column];
                means[column] += share * gap;
                variances[column] = (1 - share) * (variances[column] + (share * gap * gap));
            }
        }
    }
    return {means, variances};
}

} // namespace

IntegerMatrix::IntegerMatrix(const float* weight, const float* bias, std::int64_t depth, std::int64_t columns,
                             std::span<const Rows> samples, const Kernels& kernels,
                             const IntegerProducts& products, Arena& arena)
    : m_products(&products)
    , m_depth(depth)
    , m_scales(roundedUp(depth, IntegerProducts::block), 1)
    , m_shifts(m_scales.size())
    , m_roundings(1)
{
    float* paddedBias = arena.take(columns + kernels.panelWidth);
    std::copy_n(bias, columns, paddedBias);
    if (products.areBytes()) {
        m_roundings = {{.dither = -0.25F}, {.dither = 0.25F}};
        balance(weight, {paddedBias, static_cast<std::size_t>(columns)}, samples);
    }
    std::vector<float> weightScales(m_scales.size());
    std::ranges::transform(m_scales, weightScales.begin(), [](float scale) { return 1 / scale; });
    const std::vector<float> weightShifts(m_scales.size());
    std::vector<float> words(m_scales.size() / products.perWord);
    for (auto& [dither, matrix, steps, sums] : m_roundings) {
        matrix = PackedMatrix::zeros(std::ssize(words), columns, kernels, arena);
        matrix.bias = paddedBias;
        steps = arena.take(matrix.paddedColumns());
        sums = arena.take(matrix.paddedColumns());
        for (std::int64_t column = 0; column < columns; ++column) {
            steps[column] = quantise({.values = weight + (column * depth),
                                      .scales = weightScales.data(),
                                      .shifts = weightShifts.data(),
                                      .dither = dither},
                                     words.data())
                                .step;
            products.toColumn(words.data(), matrix.depth, matrix.column(column), sums + column);
        }
    }
}

void IntegerMatrix::balance(const float* weight, std::span<float> bias, std::span<const Rows> samples)
{
    const auto moments = momentsOf(samples, m_depth);
    const std::vector<float>& means = moments.first;
    std::vector<float> weightSizes(m_depth);
    for (float& value : bias) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (std::int64_t index = 0; index < m_depth; ++index) {
            weightSizes[index] += weight[index] * weight[index];
            sum += weight[index] * means[index];
        }
        value += sum;
        weight += m_depth;
    }
    const std::vector<float> inputShares = sharesOf(moments.second);
    const std::vector<float> weightShares = sharesOf(weightSizes);
    for (std::int64_t index = 0; index < m_depth; ++index) {
        // With equal signs, the rotation would gather a row's mean in one value.
        constexpr std::uint64_t flips = 0x9E3779B97F4A7C15;
        const float sign = ((flips >> (index % IntegerProducts::block)) & 1U) != 0 ? -1 : 1;
        m_scales[index] = sign * std::sqrt(std::sqrt(weightShares[index] / inputShares[index]));
        m_shifts[index] = -means[index] * m_scales[index];
    }
}

Quantised IntegerMatrix::quantise(RowOfFloats row, float* words) const
{
    row.count = std::ssize(m_scales);
    row.spare = scratch(Use::Row, 2 * row.count);
    if (row.count != m_depth) {
        float* padded = row.spare + row.count;
        std::fill(std::copy_n(row.values, m_depth, padded), padded + row.count, 0.0F);
        row.values = padded;
    }
    return m_products->quantise(row, words);
}

void IntegerMatrix::multiply(const Cores& cores, Rows input, Rows output, Finish finish) const
{
    const std::int64_t turns = std::ssize(m_roundings);
    const std::int64_t stride = m_roundings.front().words.depth + widestVector;
    float* memory = scratch(Use::Words, input.count * (stride + 2));
    float* rowSteps = memory + (input.count * stride);
    float* rowShifts = rowSteps + input.count;
    for (std::int64_t turn = 0; turn < std::min(turns, input.count); ++turn) {
        const Rounding& rounding = m_roundings[turn];
        const Rows words{
            .values = memory, .count = (input.count - turn + turns - 1) / turns, .stride = stride};
        cores.forEach(words.count, [&](std::int64_t row) {
            const auto [step, sum] = quantise({.values = input.row((row * turns) + turn),
                                               .scales = m_scales.data(),
                                               .shifts = m_shifts.data()},
                                              words.row(row));
            rowSteps[row] = step;
            rowShifts[row] = -rounding.dither * sum;
        });
        rounding.words.forEachPanel(
            cores, words, {.values = output.row(turn), .count = words.count, .stride = turns * output.stride},
            finish, [&](PanelProduct product, std::int64_t row, std::int64_t column) {
                product.rowSteps = rowSteps + row;
                product.rowShifts = rowShifts + row;
                product.columnSteps = rounding.steps + column;
                product.columnSums = rounding.sums + column;
                m_products->multiply(product);
            });
    }
}

void attendInShorts(const IntegerKernels& kernels, std::int64_t panelWidth, Rows queries, std::int64_t width,
                    Rows output)
{
    constexpr std::int64_t headWidth = Layer::headWidth;
    constexpr std::int64_t headWords = headWidth / 2;
    constexpr std::int64_t together = 48; // so that their scores stay in the cache
    const IntegerProducts& shorts = kernels.shorts;
    const std::int64_t padded = roundedUp(queries.count, 2 * widestVector);
    const std::int64_t columns = roundedUp(std::max(padded, headWidth), panelWidth); // a query needs room too
    float* next =
        scratch(Use::Attention, ((headWidth + 1 + (2 * together)) * columns) + headWidth + together);
    const auto take = [&](std::int64_t count) { return std::exchange(next, next + count); };
    const PackedMatrix keys{.panels = take(headWords * columns),
                            .depth = headWords,
                            .columns = roundedUp(queries.count, widestVector),
                            .panelWidth = panelWidth};
    const PackedMatrix values{.panels = take(headWords * padded),
                              .depth = padded / 2,
                              .columns = headWidth,
                              .panelWidth = panelWidth};
    Rows scores{.values = take(together * columns), .stride = columns};
    Rows words{.values = take(together * columns), .stride = columns / 2};
    float* keySteps = take(columns);
    float* valueSteps = take(headWidth);
    float* rowSteps = take(together);

    std::fill(keySteps + queries.count, keySteps + columns, 0.0F);
    for (std::int64_t token = 0; token < queries.count; ++token) {
        keySteps[token] =
            shorts.quantise({.values = queries.row(token) + width, .count = headWidth}, words.values).step;
        shorts.toColumn(words.values, headWords, keys.column(token), nullptr);
    }
    for (std::int64_t column = 0; column < headWidth; column += panelWidth) {
        kernels.toPanel(queries.values + (2 * width) + column, queries.stride, queries.count, padded,
                        values.column(column), valueSteps + column);
    }
    // The words after these hold only padding, whatever the vectors' width.
    const std::int64_t usedWords = std::min(padded / 2, queries.count - (padded / 2) + widestVector);
    const auto multiply = [&](const PackedMatrix& matrix, std::int64_t depth, const float* columnSteps,
                              Rows result) {
        matrix.forEachPanel({}, words, result, {},
                            [&](PanelProduct product, std::int64_t row, std::int64_t column) {
                                product.rowSteps = rowSteps + row;
                                product.columnSteps = columnSteps + column;
                                product.depth = std::min(product.depth, depth);
                                shorts.multiply(product);
                            });
    };
    for (std::int64_t first = 0; first < queries.count; first += together) {
        words.count = scores.count = std::min(together, queries.count - first);
        for (std::int64_t row = 0; row < words.count; ++row) {
            rowSteps[row] =
                shorts.quantise({.values = queries.row(first + row), .count = headWidth}, words.row(row))
                    .step;
        }
        multiply(keys, headWords, keySteps, scores);
        for (std::int64_t row = 0; row < words.count; ++row) {
            rowSteps[row] = kernels.softmax(scores.row(row), queries.count, padded, words.row(row));
        }
        multiply(values, usedWords, valueSteps,
                 {.values = output.row(first), .count = words.count, .stride = output.stride});
    }
}

} // namespace apn::cpu
