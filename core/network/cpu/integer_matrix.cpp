#include "core/network/cpu/integer_matrix.h"

#include "core/network/graph/backbone_graph.h"

#include <algorithm>
#include <utility>

namespace apn::cpu {
namespace {

std::int64_t roundedUp(std::int64_t count, std::int64_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

} // namespace

IntegerMatrix::IntegerMatrix(const float* weight, const float* bias, std::int64_t depth, std::int64_t columns,
                             const Kernels& kernels, const IntegerProducts& products, Arena& arena)
    : m_products(&products)
    , m_depth(depth)
    , m_words(PackedMatrix::zeros(roundedUp(depth, IntegerProducts::block) / products.perWord, columns,
                                  kernels, arena))
    , m_steps(arena.take(m_words.paddedColumns()))
    , m_sums(arena.take(m_words.paddedColumns()))
{
    float* paddedBias = arena.take(m_words.paddedColumns());
    std::copy_n(bias, columns, paddedBias);
    m_words.bias = paddedBias;
    std::vector<float> words(m_words.depth);
    for (std::int64_t column = 0; column < columns; ++column) {
        m_steps[column] = quantise(weight + (column * depth), words.data());
        products.toColumn(words.data(), m_words.depth, m_words.column(column), m_sums + column);
    }
}

float IntegerMatrix::quantise(const float* row, float* words) const
{
    const std::int64_t padded = m_words.depth * m_products->perWord;
    float* values = scratch(Use::Row, padded);
    std::fill(std::copy_n(row, m_depth, values), values + padded, 0.0F);
    return m_products->quantise(values, padded, words);
}

void IntegerMatrix::multiply(const Cores& cores, Rows input, Rows output, Finish finish) const
{
    const std::int64_t stride = m_words.depth + widestVector;
    const Rows words{
        .values = scratch(Use::Words, input.count * (stride + 1)), .count = input.count, .stride = stride};
    float* rowSteps = words.row(input.count);
    cores.forEach(input.count,
                  [&](std::int64_t row) { rowSteps[row] = quantise(input.row(row), words.row(row)); });
    m_words.forEachPanel(cores, words, output, finish,
                         [&](PanelProduct product, std::int64_t row, std::int64_t column) {
                             product.rowSteps = rowSteps + row;
                             product.columnSteps = m_steps + column;
                             product.columnSums = m_sums + column;
                             m_products->multiply(product);
                         });
}

void attendInShorts(const IntegerKernels& kernels, std::int64_t panelWidth, Rows queries, std::int64_t width,
                    Rows output)
{
    constexpr std::int64_t headWidth = Layer::headWidth;
    constexpr std::int64_t headWords = headWidth / 2;
    constexpr std::int64_t together = 48; // so that their scores stay in the cache
    const IntegerProducts& shorts = kernels.shorts;
    const std::int64_t padded = roundedUp(queries.count, 2 * widestVector);
    const std::int64_t columns = roundedUp(padded, panelWidth);
    float* next =
        scratch(Use::Attention, ((headWidth + 1 + (2 * together)) * columns) + headWidth + together);
    const auto take = [&](std::int64_t count) { return std::exchange(next, next + count); };
    const PackedMatrix keys{.panels = take(headWords * columns),
                            .depth = headWords,
                            .columns = roundedUp(queries.count, panelWidth),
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
        keySteps[token] = shorts.quantise(queries.row(token) + width, headWidth, words.values);
        shorts.toColumn(words.values, headWords, keys.column(token), nullptr);
    }
    for (std::int64_t column = 0; column < headWidth; column += panelWidth) {
        kernels.toPanel(queries.values + (2 * width) + column, queries.stride, queries.count, padded,
                        values.column(column), valueSteps + column);
    }
    const auto multiply = [&](const PackedMatrix& matrix, const float* columnSteps, Rows result) {
        matrix.forEachPanel({}, words, result, {},
                            [&](PanelProduct product, std::int64_t row, std::int64_t column) {
                                product.rowSteps = rowSteps + row;
                                product.columnSteps = columnSteps + column;
                                shorts.multiply(product);
                            });
    };
    for (std::int64_t first = 0; first < queries.count; first += together) {
        words.count = scores.count = std::min(together, queries.count - first);
        for (std::int64_t row = 0; row < words.count; ++row) {
            rowSteps[row] = shorts.quantise(queries.row(first + row), headWidth, words.row(row));
        }
        multiply(keys, keySteps, scores);
        for (std::int64_t row = 0; row < words.count; ++row) {
            rowSteps[row] = kernels.softmax(scores.row(row), queries.count, padded, words.row(row));
        }
        multiply(values, valueSteps,
                 {.values = output.row(first), .count = words.count, .stride = output.stride});
    }
}

} // namespace apn::cpu
