#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace apn {

/// A row-major array of any rank.
struct Array
{
    std::vector<std::int64_t> shape;
    std::vector<float> values;

    bool operator==(const Array&) const = default;
};

/// Named arrays, as a weights file holds them.
using Weights = std::map<std::string, Array>;

/// A row-major matrix.
struct Matrix
{
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<float> values;

    static Matrix zeros(std::size_t rows, std::size_t columns)
    {
        return {.rows = rows, .columns = columns, .values = std::vector<float>(rows * columns)};
    }

    float at(std::size_t row, std::size_t column) const { return values[(row * columns) + column]; }
    float& at(std::size_t row, std::size_t column) { return values[(row * columns) + column]; }
    std::span<const float> row(std::size_t row) const
    {
        return std::span(values).subspan(row * columns, columns);
    }

    bool operator==(const Matrix&) const = default;
};

/// A vector of zeros stays as it is.
inline std::vector<float> withUnitLength(std::vector<float> vector)
{
    double squares = 0;
    for (const double value : vector) {
        squares += value * value;
    }
    for (float& value : vector) {
        value = squares > 0 ? static_cast<float>(value / std::sqrt(squares)) : 0;
    }
    return vector;
}

inline Matrix rowsAt(const Matrix& matrix, std::span<const std::size_t> rows)
{
    Matrix chosen{.rows = rows.size(), .columns = matrix.columns};
    for (const std::size_t row : rows) {
        chosen.values.insert(chosen.values.end(), matrix.row(row).begin(), matrix.row(row).end());
    }
    return chosen;
}

} // namespace apn
