#include "core/network/inference/precision_trial.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

constexpr std::size_t trialImages = 1024;

bool agree(const ClassifierOutput& first, const ClassifierOutput& second, float confidenceTolerance)
{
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
    // A confidence moves half as far as its cosine.
    return within(first.similarities.values, second.similarities.values, 2 * confidenceTolerance) &&
           within(first.attributeScores, second.attributeScores, largest / 100);
}

bool isFinite(const ClassifierOutput& output)
{
    return std::ranges::all_of(output.embedding, [](float value) { return std::isfinite(value); });
}

} // namespace

double PrecisionTrial::singleShare() const
{
    return std::array{0.0, 1.0 / 3, 1.0 / 2, 2.0 / 3, 5.0 / 6, 1.0}.at(m_failures);
}

std::vector<ClassifierOutput> PrecisionTrial::run(const Compute& compute)
{
    constexpr std::size_t batchesBetweenChecks = 40;
    std::vector<ClassifierOutput> quick = compute(singleShare());
    ++m_unchecked;
    if (singleShare() == 1 || (m_compared >= trialImages && m_unchecked < batchesBetweenChecks &&
                               std::ranges::all_of(quick, isFinite))) {
        return quick;
    }
    std::vector<ClassifierOutput> exact = compute(1);
    m_unchecked = 0;
    while (singleShare() < 1 && !passes(quick, exact)) {
        ++m_failures;
        m_compared = 0;
        m_strays = 0;
        if (singleShare() < 1) {
            quick = compute(singleShare());
        }
    }
    return exact;
}

bool PrecisionTrial::passes(std::span<const ClassifierOutput> quick, std::span<const ClassifierOutput> exact)
{
    // Most images are never compared, and the worst of thousands is off by about four times as much as the
    // worst of a hundred. So all must be within half of what is promised, and 99 in 100 within a quarter.
    constexpr float promised = 1e-3F;
    for (std::size_t image = 0; image < exact.size(); ++image) {
        if (!agree(quick[image], exact[image], promised / 2)) {
            return false;
        }
        m_strays += agree(quick[image], exact[image], promised / 4) ? 0 : 1;
    }
    m_compared += exact.size();
    return 100 * m_strays <= std::max(m_compared, trialImages);
}

} // namespace apn
