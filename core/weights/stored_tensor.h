#pragma once

#include "core/base/array.h"
#include "core/base/error.h"

#include <QByteArrayView>

namespace apn {

/// The types of element that are converted to float32.
enum class ElementType : std::uint8_t { Float64, Float32, Float16, BFloat16, Int64 };

std::int64_t bytesPerElement(ElementType type);

/// A tensor as it lies in a file's bytes, not yet checked.
struct StoredTensor
{
    std::string name;
    ElementType type = ElementType::Float32;
    QByteArrayView storage;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides; ///< in elements; empty if it fills its storage in row-major order
    std::int64_t offset = 0;           ///< of its first element
};

/// The number of values. Throws Error, without a file name, unless each of them is inside the storage.
std::int64_t checkedCount(const StoredTensor& tensor);

/// Checks all of the tensors before it converts any. Throws Error, without a file name, if one does not fit
/// its storage, or if together they have more than `maxValues` values.
Weights loadTensors(std::span<const StoredTensor> tensors, std::int64_t maxValues);

/// For a file that is not as its writer left it.
Error damagedFile(const std::string& cause);

} // namespace apn
