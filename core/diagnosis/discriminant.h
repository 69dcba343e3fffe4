#pragma once

#include "core/base/job.h"
#include "core/embeddings/embeddings.h"

#include <memory>

namespace apn {

/// Linear discriminant analysis, in which each row is judged as if it had been left out. A fit is minus the
/// distance to a class's mean, where the usual one is 1. Its square would be too sure of a row that is far
/// from all classes.
class Discriminant
{
public:
    /// It learns from the `teachers`, which are places among the rows. Each class from 0 must have one. The
    /// rows must outlive it.
    Discriminant(const Embeddings& rows, std::span<const std::size_t> teachers,
                 std::span<const std::int32_t> labels, const Job& job);

    /// With a weight above 0 for each teacher.
    void fit(const std::vector<float>& weights, const Job& job);
    /// For each of `count` teachers from `first`, the fit of each class.
    Matrix fitsOfTeachers(std::size_t first, std::size_t count) const;
    /// The same for rows that are not teachers.
    Matrix fitsOfOthers(std::span<const std::size_t> others) const;

private:
    struct Tensors;
    const Embeddings* m_rows;
    std::shared_ptr<Tensors> m_tensors;
};

} // namespace apn
