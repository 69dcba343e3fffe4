#include "core/scoring/close_calls.h"

#include "core/model/classification.h"

#include <algorithm>
#include <cmath>

// The constants in this file were chosen on CUB's training images.

namespace apn {
namespace {

constexpr std::size_t leastCompared = 8;
constexpr std::size_t mostBetweenChecks = 128;
/// It catches six in seven of the answers that the errors change.
constexpr double usualMargin = 1.25;
/// A peak in another cell gives one moved crop in thirteen another place, and then errors this many times the
/// usual.
constexpr double cropMargin = 12;

double fitOf(const Explanation& explanation)
{
    return explanation.scores[Score::ClassFit].value_or(0);
}

/// Whether the class stays if the winner's logit falls by that much, and if the next one's rises.
bool keepsClass(const Explanation& estimate, const ClassTable& classes, double shift)
{
    const auto keeps = [&](std::size_t rank, double change) {
        std::vector<double> logits = estimate.output.logits;
        logits[estimate.classRanking[rank]] += change;
        return rankClasses(softmax(std::move(logits)), classes).front() == estimate.predictedClass();
    };
    return estimate.classRanking.size() < 2 || (keeps(0, -shift) && keeps(1, shift));
}

} // namespace

void CloseCalls::Spread::add(double error)
{
    squares += error * error;
    ++count;
}

double CloseCalls::Spread::rootMeanSquare() const
{
    return count == 0 ? 0 : std::sqrt(squares / static_cast<double>(count));
}

bool CloseCalls::Spread::isNear(double value, std::optional<double> threshold, double margin) const
{
    return threshold && std::abs(value - *threshold) <= margin * rootMeanSquare();
}

CloseCalls::CloseCalls(const Model& model)
    : m_model(&model)
{
}

Doubt CloseCalls::doubtOf(const Look& estimate, const CropGeometry& centre)
{
    m_arithmetic = estimate.output.arithmetic;
    const Explanation seen = explain(estimate.output, m_model->classes, estimate.crop);
    if (++m_estimated == m_lastDoubted + mostBetweenChecks || m_confidence.count < leastCompared ||
        isClose(seen, usualMargin) ||
        m_confidence.isNear(seen.confidence(), m_model->subjectLevel, usualMargin)) {
        m_lastDoubted = m_estimated;
        ++m_doubted;
        return Doubt::All;
    }
    if (estimate.crop != centre && isClose(seen, cropMargin)) {
        ++m_cropsDoubted;
        return Doubt::Crop;
    }
    return Doubt::None;
}

bool CloseCalls::isClose(const Explanation& estimate, double margin) const
{
    const std::optional<Recalibration>& recalibration = m_model->recalibration;
    return m_confidence.isNear(estimate.confidence(), m_model->tau(), margin) ||
           (recalibration && m_classFit.isNear(fitOf(estimate), recalibration->leastFit, margin)) ||
           !keepsClass(estimate, m_model->classes, margin * m_lead.rootMeanSquare());
}

void CloseCalls::compare(const Look& estimate, const Look& exact)
{
    if (estimate.crop != exact.crop) {
        return; // too rare to set a margin by
    }
    const Explanation rough = explain(estimate.output, m_model->classes, estimate.crop);
    const Explanation right = explain(exact.output, m_model->classes, exact.crop);
    m_confidence.add(rough.confidence() - right.confidence());
    m_classFit.add(fitOf(rough) - fitOf(right));
    for (const std::size_t rival : right.runnersUp(1)) {
        const auto leadIn = [&](const Explanation& explanation) {
            return explanation.output.logits[right.predictedClass()] - explanation.output.logits[rival];
        };
        m_lead.add(leadIn(rough) - leadIn(right));
    }
}

std::string CloseCalls::failure() const
{
    constexpr double mostError = 0.005;
    constexpr std::size_t enoughToTell = 128;
    const std::string name = nameOf(m_arithmetic);
    if (m_confidence.count >= leastCompared && m_confidence.rootMeanSquare() > mostError) {
        return "the confidences in " + name + " are too far from those in float32";
    }
    if (m_estimated >= enoughToTell && (2 * m_doubted) + m_cropsDoubted > m_estimated) {
        return "most images in " + name + " had to be computed again";
    }
    return {};
}

std::string CloseCalls::summary() const
{
    return std::to_string(m_estimated) + " images were scored in " + nameOf(m_arithmetic) + ", and " +
           std::to_string(m_doubted) + " of them again in float32." +
           (m_cropsDoubted > 0
                ? " The crops of " + std::to_string(m_cropsDoubted) + " more were checked in float32."
                : "");
}

} // namespace apn
