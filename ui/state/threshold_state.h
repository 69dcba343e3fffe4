#pragma once

#include "core/domain/heatmap.h"
#include "core/domain/model.h"
#include "core/domain/threshold.h"

#include <QObject>

namespace apn {

class Engine;
class Inspector;

/// τ, and the model's stored scores that it is judged against.
class ThresholdState : public QObject
{
    Q_OBJECT

public:
    ThresholdState(const Engine& engine, const Inspector& inspector, QObject* parent = nullptr);

    /// Absent for a model without calibration, until the user sets it.
    std::optional<double> tau() const { return m_tau; }
    void setTau(double tau);

    /// The model's own; null if it has none.
    const Calibration* calibration() const { return m_calibration ? &*m_calibration : nullptr; }
    void resetTau();

    /// The held-out in-distribution set, then the OOD sets in the calibration's order. Empty without
    /// calibration.
    std::span<const ScoreDistribution> distributions() const { return m_distributions; }
    /// Of the held-out images that τ accepts.
    Reliability acceptedReliability() const;

    /// The current image's p(x), once it is explained.
    std::optional<double> imageConfidence() const;
    /// The confidences that the slider and the CDF span: at least 0.5 to 0.8, and every score and τ that is
    /// shown.
    ValueRange range() const { return m_range; }

signals:
    void scoresChanged();
    void tauChanged();
    void imageChanged();
    void rangeChanged();

private:
    void adopt(const Model& model);
    void widenTo(double confidence);

    const Inspector* m_inspector;
    std::optional<Calibration> m_calibration;
    std::vector<ScoreDistribution> m_distributions;
    std::optional<double> m_tau;
    ValueRange m_range{.low = 0.5, .high = 0.8};
};

} // namespace apn
