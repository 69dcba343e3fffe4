#include "core/network/graph/tensor_survey.h"

#include <algorithm>
#include <utility>

namespace apn {

TensorSurvey::TensorSurvey(const Weights& weights, std::string family)
    : m_weights(&weights)
    , m_family(std::move(family))
{
}

bool TensorSurvey::hasAny(const std::string& prefix) const
{
    const auto next = m_weights->lower_bound(prefix);
    return next != m_weights->end() && next->first.starts_with(prefix);
}

std::vector<std::string> TensorSurvey::partsOf(const std::string& list) const
{
    const auto prefix = [&](std::size_t index) { return list + "." + std::to_string(index) + "."; };
    std::vector parts{prefix(0)};
    // Looking one further names a part that is missing as a whole.
    while (hasAny(prefix(parts.size())) || hasAny(prefix(parts.size() + 1))) {
        parts.push_back(prefix(parts.size()));
    }
    return parts;
}

std::int64_t TensorSurvey::lengthOf(const std::string& name, std::size_t axis) const
{
    const std::vector<std::int64_t>& shape = shapeOf(name);
    return axis < shape.size() ? std::max<std::int64_t>(shape[axis], 1) : 1;
}

std::int64_t TensorSurvey::agreedLength(const std::string& first, const std::string& second,
                                        const std::string& third) const
{
    const std::int64_t own = lengthOf(first);
    const std::int64_t other = lengthOf(second);
    return other == lengthOf(third) ? other : own;
}

void TensorSurvey::take(const std::string& name, const std::vector<std::int64_t>& shape)
{
    if (shapeOf(name) != shape) {
        throw tensorError(name, "has shape " + shapeText(shapeOf(name)) + ", not " + shapeText(shape));
    }
    m_taken.insert(name);
}

void TensorSurvey::refuseLeftovers(const std::function<bool(const std::string&)>& isExcused) const
{
    for (const auto& [name, array] : *m_weights) {
        if (!m_taken.contains(name) && !isExcused(name)) {
            throw tensorError(name, "has no place in a " + m_family);
        }
    }
}

const std::vector<std::int64_t>& TensorSurvey::shapeOf(const std::string& name) const
{
    if (!m_weights->contains(name)) {
        throw tensorError(name, "is missing");
    }
    return m_weights->at(name).shape;
}

Error tensorError(const std::string& name, const std::string& fault)
{
    return {
        {},
        "the tensor " + name + " " + fault,
        "The backbone must be a plain ResNet with torchvision's or timm's names, or a DINOv2 with Hugging "
        "Face's and without registers or SwiGLU."};
}

std::string shapeText(std::span<const std::int64_t> shape)
{
    constexpr std::size_t maxShown = 8;
    std::string text;
    for (const std::int64_t length : shape.first(std::min(shape.size(), maxShown))) {
        text += (text.empty() ? "" : ", ") + std::to_string(length);
    }
    return "[" + text + "]";
}

} // namespace apn
