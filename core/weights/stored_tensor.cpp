#include "core/weights/stored_tensor.h"

#include <QFloat16>
#include <QtEndian>

#include <bit>
#include <format>

namespace apn {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are copied as they are stored");

/// Moves `index` to the next element in row-major order, and gives the change of its place in the storage.
std::int64_t advance(std::vector<std::int64_t>& index, const StoredTensor& tensor)
{
    std::int64_t change = 0;
    for (std::size_t axis = index.size(); axis-- > 0;) {
        if (++index[axis] < tensor.shape[axis]) {
            return change + tensor.strides[axis];
        }
        index[axis] = 0;
        change -= (tensor.shape[axis] - 1) * tensor.strides[axis];
    }
    return change;
}

template <typename Stored, typename Convert = std::identity>
std::vector<float> gather(const StoredTensor& tensor, Convert convert = {})
{
    std::vector<float> values(checkedCount(tensor));
    std::vector<std::int64_t> index(tensor.strides.size());
    std::int64_t place = tensor.offset;
    for (float& value : values) {
        value = static_cast<float>(
            convert(qFromUnaligned<Stored>(tensor.storage.data() + (place * sizeof(Stored)))));
        place += index.empty() ? 1 : advance(index, tensor);
    }
    return values;
}

std::vector<float> valuesOf(const StoredTensor& tensor)
{
    switch (tensor.type) {
    case ElementType::Float64:
        return gather<double>(tensor);
    case ElementType::Float16:
        return gather<qfloat16>(tensor);
    case ElementType::BFloat16:
        return gather<quint16>(tensor, [](quint32 bits) { return std::bit_cast<float>(bits << 16U); });
    case ElementType::Int64:
        return gather<qint64>(tensor);
    default:
        return gather<float>(tensor);
    }
}

} // namespace

std::int64_t bytesPerElement(ElementType type)
{
    if (type == ElementType::Float32) {
        return 4;
    }
    return type == ElementType::Float64 || type == ElementType::Int64 ? 8 : 2;
}

std::int64_t checkedCount(const StoredTensor& tensor)
{
    const auto require = [&](bool condition) {
        if (!condition) {
            throw damagedFile("the size of the tensor " + tensor.name + " does not match its shape");
        }
    };
    std::int64_t count = 1;
    for (const std::int64_t length : tensor.shape) {
        require(length >= 0 && !qMulOverflow(count, length, &count));
    }
    const std::int64_t stored = tensor.storage.size() / bytesPerElement(tensor.type);
    if (tensor.strides.empty() && !tensor.shape.empty()) {
        require(tensor.offset == 0 && count == stored);
        return count;
    }
    require(tensor.strides.size() == tensor.shape.size() && tensor.offset >= 0);
    std::int64_t last = tensor.offset;
    for (std::size_t axis = 0; axis < tensor.shape.size() && count > 0; ++axis) {
        std::int64_t span = 0;
        require(tensor.strides[axis] >= 0 &&
                !qMulOverflow(tensor.shape[axis] - 1, tensor.strides[axis], &span) &&
                !qAddOverflow(last, span, &last));
    }
    require(count == 0 || last < stored);
    return count;
}

Weights loadTensors(std::span<const StoredTensor> tensors, std::int64_t maxValues)
{
    std::int64_t total = 0;
    for (const StoredTensor& tensor : tensors) {
        if (qAddOverflow(total, checkedCount(tensor), &total) || total > maxValues) {
            throw Error({}, std::format("the tensors have more values than the limit of {} million",
                                        maxValues / 1'000'000));
        }
    }
    Weights weights;
    for (const StoredTensor& tensor : tensors) {
        weights[tensor.name] = {.shape = tensor.shape, .values = valuesOf(tensor)};
    }
    return weights;
}

Error damagedFile(const std::string& cause)
{
    return {{}, cause, "The file is incomplete or damaged: get it again."};
}

} // namespace apn
