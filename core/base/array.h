#pragma once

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

} // namespace apn
