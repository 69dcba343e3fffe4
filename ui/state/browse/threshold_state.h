#pragma once

#include "core/base/heatmap.h"
#include "core/model/model.h"
#include "ui/state/browse/browse_state.h"
#include "ui/state/browse/tau_choices.h"

#include <QObject>

namespace apn {

class ModelRunner;
class Inspector;
class OpenSets;
class Selection;

/// τ, where it came from, and the confidence that the plots mark.
class ThresholdState : public QObject
{
    Q_OBJECT

public:
    struct Sources
    {
        ModelRunner* runner;
        const Inspector* inspector;
        const OpenSets* openSets;
        const BrowseState* browse;
        const Selection* selection;
        TauChoices* taus;
    };

    explicit ThresholdState(const Sources& sources, QObject* parent = nullptr);

    /// For the scores in the browser and the plots. Absent until the user sets it, if they came without one.
    std::optional<double> tau() const { return m_sources.taus->tau(); }
    /// The same for any score. Each has its own.
    std::optional<double> tauFor(Score score) const;
    /// The loaded model's, for p(x). It differs from tauFor() while another classifier's scores are open.
    std::optional<double> modelTau() const;
    /// The τ that came with the scores.
    std::optional<double> defaultTau() const { return defaultTau(shownScore()); }

    /// What decides the verdict on the inspected image, and at which τ.
    Score verdictScore() const { return m_foreign ? Score::Confidence : shownScore(); }
    std::optional<double> verdictTau() const { return m_foreign ? modelTau() : tau(); }

    /// The same for a row of another classifier's scores. There is no such τ while none are open.
    std::optional<double> foreignTau() const { return m_foreign ? tau() : std::nullopt; }
    std::optional<double> unitScoreOf(const ScoredImage& image) const
    {
        const std::optional<double> value = image.error.empty() ? image.score(shownScore()) : std::nullopt;
        return value ? std::optional(onUnitScale(shownScore(), *value)) : std::nullopt;
    }

    /// The chance of being right and the class set are for images that are in distribution: by the verdict,
    /// and by p(x) too.
    bool chanceHolds(const ScoredImage& image) const;
    bool chanceHolds(const Explanation& explanation) const;

    /// What the user has made of one score's τ.
    TauChoice choice(Score score) const;
    void restore(Score score, const TauChoice& choice) const;

    /// By hand.
    void setTau(double tau);
    void resetTau() { choose({}); }

    /// The presets, fitted on the images that the plots show, but on none that trained the model. Each gives
    /// the reason if it cannot be.
    [[nodiscard]] QString fitFalseRejection(double rate);
    [[nodiscard]] QString fitBalancedAccuracy();

    /// Where τ came from and, if so, that it was fitted on the images that are shown.
    QString originText() const;

    /// Those that modelTau() was fitted on, if it is the τ that is shown.
    RunImages modelTauImages() const;
    bool canSaveToModel() const;
    /// Calls back with the problem, or with an empty text.
    void saveToModel(const QString& path, const std::function<void(const QString&)>& onDone) const;

    /// Of the current image, on the scale of the scores that are shown.
    std::optional<double> imageConfidence() const;
    /// The confidences that the slider and the CDF span: at least 0.5 to 0.8, and every score and τ that is
    /// shown.
    ValueRange range() const { return m_range; }

signals:
    void tauChanged();
    void imageChanged();
    void rangeChanged();

private:
    std::optional<double> defaultTau(Score score) const;
    void followScores();
    Score shownScore() const { return m_sources.taus->shown().score; }
    void choose(const TauChoice& choice);
    QString fitted(double tau, const QString& rule, std::size_t images, bool withOod);
    void widenTo(double confidence);

    Sources m_sources;
    bool m_foreign = false;
    RunImages m_fittedImages; ///< as they were at the fit, so also of runs that are closed since
    ValueRange m_range{.low = 0.5, .high = 0.8};
};

} // namespace apn
