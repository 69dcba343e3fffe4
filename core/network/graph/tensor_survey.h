#pragma once

#include "core/base/array.h"
#include "core/base/error.h"

#include <functional>
#include <set>

namespace apn {

/// Looks up a backbone's tensors, checking each shape, and remembers which it has taken. It throws
/// tensorError() for one that is missing or misshapen. The weights must outlive it.
class TensorSurvey
{
public:
    /// `family` is such as "ResNet".
    TensorSurvey(const Weights& weights, std::string family);

    bool hasAny(const std::string& prefix) const;

    /// The prefixes of a list's numbered parts, such as "layer1.0." and "layer1.1." for "layer1". There is at
    /// least one, and a part that is missing before a later one is among them.
    std::vector<std::string> partsOf(const std::string& list) const;

    /// The length of an axis. It is 1 where the axis is absent or empty, which take() then refuses.
    std::int64_t lengthOf(const std::string& name, std::size_t axis = 0) const;

    /// Of three tensors that should be equally long. Two outvote the third, so that take() names the wrong
    /// one.
    std::int64_t agreedLength(const std::string& first, const std::string& second,
                              const std::string& third) const;

    void take(const std::string& name, const std::vector<std::int64_t>& shape);

    /// A variant with extra layers would load and give wrong features, so a tensor that is neither taken nor
    /// excused is an error.
    void refuseLeftovers(const std::function<bool(const std::string&)>& isExcused) const;

private:
    const std::vector<std::int64_t>& shapeOf(const std::string& name) const;

    const Weights* m_weights;
    std::string m_family;
    std::set<std::string> m_taken;
};

/// Its cause is "the tensor NAME FAULT".
Error tensorError(const std::string& name, const std::string& fault);

/// Such as "[64, 3, 7, 7]".
std::string shapeText(std::span<const std::int64_t> shape);

} // namespace apn
