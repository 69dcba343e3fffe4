#include "ui/state/threshold_state.h"

#include "ui/state/inspector.h"

#include <algorithm>
#include <cmath>

namespace apn {

ThresholdState::ThresholdState(const Engine& engine, const Inspector& inspector, QObject* parent)
    : QObject(parent)
    , m_inspector(&inspector)
{
    connect(&engine, &Engine::modelRead, this, [this, &engine] { adopt(*engine.model()); });
    connect(m_inspector, &Inspector::currentChanged, this, [this] {
        if (const std::optional<double> confidence = imageConfidence()) {
            widenTo(*confidence);
        }
        emit imageChanged();
    });
}

void ThresholdState::setTau(double tau)
{
    tau = std::clamp(tau, 0.0, 1.0);
    if (std::exchange(m_tau, tau) != tau) {
        widenTo(tau);
        emit tauChanged();
    }
}

void ThresholdState::resetTau()
{
    if (m_calibration) {
        setTau(m_calibration->tau);
    }
}

Reliability ThresholdState::acceptedReliability() const
{
    return m_calibration ? reliability(accepted(m_calibration->heldOut, m_tau.value_or(0))) : Reliability();
}

std::optional<double> ThresholdState::imageConfidence() const
{
    const std::optional<Explanation>& explanation = m_inspector->current().explanation;
    return explanation ? std::optional(explanation->confidence()) : std::nullopt;
}

void ThresholdState::adopt(const Model& model)
{
    m_calibration = model.calibration;
    m_distributions.clear();
    if (m_calibration) {
        m_distributions.emplace_back(std::span<const Outcome>(m_calibration->heldOut));
        for (const OodScores& set : m_calibration->ood) {
            m_distributions.emplace_back(set.confidences);
        }
    }
    for (const ScoreDistribution& set : m_distributions) {
        if (set.size() > 0) {
            widenTo(set.ascending().front());
            widenTo(set.ascending().back());
        }
    }
    emit scoresChanged();
    resetTau();
}

void ThresholdState::widenTo(double confidence)
{
    // It never narrows, so that the slider does not shift under the user's hand.
    if (confidence >= m_range.low && confidence <= m_range.high) {
        return;
    }
    constexpr double steps = 20;
    m_range = m_range.united(
        {.low = std::floor(confidence * steps) / steps, .high = std::ceil(confidence * steps) / steps});
    emit rangeChanged();
}

} // namespace apn
