#include "core/network/inference/precision_trial.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// Half of what is promised, since most images are never compared. A confidence moves half as far as its
/// cosine.
bool agree(const ClassifierOutput& first, const ClassifierOutput& second)
{
    constexpr float cosineTolerance = 1e-3F;
    const auto within = [](const std::vector<float>& some, const std::vector<float>& others,
                           float tolerance) {
        return std::ranges::equal(some, others,
                                  [=](float one, float other) { return std::abs(one - other) <= tolerance; });
    };
    // The class head's scores decide the class, and have no fixed scale.
    float largest = 0;
    for (const float score : first.attributeScores) {
        largest = std::max(largest, std::abs(score));
    }
    return within(first.similarities.values, second.similarities.values, cosineTolerance) &&
           within(first.attributeScores, second.attributeScores, largest / 100);
}

bool isFinite(const ClassifierOutput& output)
{
    return std::ranges::all_of(output.embedding, [](float value) { return std::isfinite(value); });
}

} // namespace

std::vector<ClassifierOutput> PrecisionTrial::run(const Compute& compute)
{
    constexpr std::size_t trialImages = 256;
    constexpr std::size_t imagesBetweenChecks = 10'000;
    if (m_candidate == Arithmetic::Single) {
        return compute(Arithmetic::Single);
    }
    std::vector<ClassifierOutput> quick = compute(m_candidate);
    m_unchecked += quick.size();
    if (m_passed >= trialImages && m_unchecked < imagesBetweenChecks &&
        std::ranges::all_of(quick, isFinite)) {
        return quick;
    }
    std::vector<ClassifierOutput> exact = compute(Arithmetic::Single);
    m_unchecked = 0;
    m_passed += exact.size();
    if (!std::ranges::equal(quick, exact, agree)) {
        m_candidate = m_candidate == Arithmetic::Half ? Arithmetic::TensorFloat : Arithmetic::Single;
        m_passed = 0;
    }
    return exact;
}

} // namespace apn
