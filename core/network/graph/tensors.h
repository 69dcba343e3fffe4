#pragma once

// A header that includes this one exposes LibTorch's types, and is for core/network alone.

#include "core/base/array.h"
#include "core/base/error.h"
#include "core/network/graph/device.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include <array>

namespace apn {

inline at::Device torchDevice(const Device& device)
{
    return device.cudaIndex ? at::Device(at::kCUDA, static_cast<at::DeviceIndex>(*device.cudaIndex))
                            : at::Device(at::kCPU);
}

/// A CPU tensor over the caller's memory, which must outlive it, and is not to be written if it is const.
template <typename Value>
at::Tensor borrow(const std::vector<Value>& values, at::IntArrayRef shape)
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): ATen has no read-only tensors
    return at::from_blob(const_cast<Value*>(values.data()), shape, c10::CppTypeToScalarType<Value>::value);
}

inline at::Tensor borrow(const Array& array)
{
    return borrow(array.values, array.shape);
}

inline at::Tensor toTensor(const Matrix& matrix, at::Device device)
{
    const std::array shape{static_cast<std::int64_t>(matrix.rows), static_cast<std::int64_t>(matrix.columns)};
    return borrow(matrix.values, shape).clone().to(device);
}

inline at::Tensor toTensor(const std::vector<std::int64_t>& numbers)
{
    return borrow(numbers, {std::ssize(numbers)});
}

inline std::vector<float> toValues(const at::Tensor& tensor)
{
    const at::Tensor flat = tensor.to(at::kCPU, at::kFloat).contiguous();
    const std::span values(flat.const_data_ptr<float>(), static_cast<std::size_t>(flat.numel()));
    return {values.begin(), values.end()};
}

inline Array toArray(const at::Tensor& tensor)
{
    return {.shape = tensor.sizes().vec(), .values = toValues(tensor)};
}

inline Matrix toMatrix(const at::Tensor& tensor)
{
    return {.rows = static_cast<std::size_t>(tensor.size(0)),
            .columns = static_cast<std::size_t>(tensor.size(1)),
            .values = toValues(tensor)};
}

/// Runs `operation`, and turns LibTorch's exceptions, whose text includes a stack trace, into Error.
template <typename Operation>
auto withTorchErrors(Operation operation)
{
    try {
        return operation();
    } catch (const c10::OutOfMemoryError&) {
        throw Error({}, "the GPU ran out of memory",
                    "Close other programs that use the GPU. To fine-tune, choose a smaller --batch-size.");
    } catch (const c10::Error& error) {
        throw Error({}, std::string("LibTorch failed: ") + error.what_without_backtrace());
    }
}

} // namespace apn
