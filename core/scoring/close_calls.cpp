#include "core/scoring/close_calls.h"

#include "core/model/classification.h"

#include <algorithm>
#include <cmath>

// The constants in this file were chosen on CUB's training images.

namespace apn {
namespace {

constexpr std::size_t leastCompared = 8;
constexpr std::size_t imagesBetweenChecks = 64;
/// In roots of the mean squared error.
constexpr double margin = 2.5;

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

CloseCalls::CloseCalls(const Model& model)
    : m_model(&model)
{
}

bool CloseCalls::isDoubtful(const Look& estimate, const CropGeometry& centre)
{
    m_arithmetic = estimate.output.arithmetic;
    const Errors& errors = estimate.crop == centre ? m_ofCentres : m_ofMoved;
    const bool doubtful = ++m_estimated % imagesBetweenChecks == 0 ||
                          errors.confidence.count < leastCompared ||
                          isClose(explain(estimate.output, m_model->classes, estimate.crop), errors);
    m_doubted += doubtful ? 1 : 0;
    return doubtful;
}

bool CloseCalls::isClose(const Explanation& estimate, const Errors& errors) const
{
    const auto isNear = [](double value, std::optional<double> threshold, const Spread& spread) {
        return threshold && std::abs(value - *threshold) <= margin * spread.rootMeanSquare();
    };
    const std::optional<Recalibration>& recalibration = m_model->recalibration;
    return isNear(estimate.confidence(), m_model->tau(), errors.confidence) ||
           isNear(estimate.confidence(), m_model->subjectLevel, m_ofCentres.confidence) ||
           (recalibration && isNear(fitOf(estimate), recalibration->leastFit, errors.classFit)) ||
           !keepsClass(estimate, m_model->classes, margin * errors.lead.rootMeanSquare());
}

void CloseCalls::compare(const Look& estimate, const Look& exact, const CropGeometry& centre)
{
    if (estimate.crop == centre && exact.crop != centre) {
        return; // too rare to set a margin by
    }
    Errors& errors = estimate.crop == centre ? m_ofCentres : m_ofMoved;
    const Explanation rough = explain(estimate.output, m_model->classes, estimate.crop);
    const Explanation right = explain(exact.output, m_model->classes, exact.crop);
    errors.confidence.add(rough.confidence() - right.confidence());
    errors.classFit.add(fitOf(rough) - fitOf(right));
    for (const std::size_t rival : right.runnersUp(1)) {
        const auto leadIn = [&](const Explanation& explanation) {
            return explanation.output.logits[right.predictedClass()] - explanation.output.logits[rival];
        };
        errors.lead.add(leadIn(rough) - leadIn(right));
    }
}

std::string CloseCalls::failure() const
{
    constexpr double mostError = 0.005;
    constexpr std::size_t enoughToTell = 128;
    const std::string name = nameOf(m_arithmetic);
    if (m_ofCentres.confidence.count >= leastCompared &&
        m_ofCentres.confidence.rootMeanSquare() > mostError) {
        return "the confidences in " + name + " are too far from those in float32";
    }
    if (m_estimated >= enoughToTell && 2 * m_doubted > m_estimated) {
        return "most images in " + name + " had to be computed again";
    }
    return {};
}

std::string CloseCalls::summary() const
{
    return std::to_string(m_estimated) + " images were scored in " + nameOf(m_arithmetic) + ", and " +
           std::to_string(m_doubted) + " of them again in float32.";
}

} // namespace apn
