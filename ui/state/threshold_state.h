#pragma once

#include "core/domain/heatmap.h"
#include "core/domain/model.h"
#include "ui/state/browse_state.h"

#include <QObject>

namespace apn {

class Engine;
class Inspector;
class Library;
class Selection;

struct TauChoice
{
    std::optional<double> tau; ///< absent for the one that comes with the scores
    QString rule;
    std::optional<TauFit> fit;
};

/// τ, where it came from, and the confidence that the plots mark.
class ThresholdState : public QObject
{
    Q_OBJECT

public:
    struct Sources
    {
        Engine* engine;
        const Inspector* inspector;
        const Library* library;
        BrowseState* browse;
        const Selection* selection;
    };

    explicit ThresholdState(const Sources& sources, QObject* parent = nullptr);

    /// For the scores in the browser and the plots. Absent until the user sets it, if they came without one.
    std::optional<double> tau() const { return m_tau; }
    /// The same for any score. Each has its own.
    std::optional<double> tauFor(Score score) const;
    /// The loaded model's, for p(x). It differs from tauFor() while another classifier's scores are open.
    std::optional<double> modelTau() const;
    /// The τ that came with the scores.
    std::optional<double> defaultTau() const { return defaultTau(m_score); }

    /// What decides the verdict on the inspected image, and at which τ.
    Score verdictScore() const { return m_foreign ? Score::Confidence : m_score; }
    std::optional<double> verdictTau() const { return m_foreign ? modelTau() : m_tau; }

    /// The chance of being right and the class set are for images that are in distribution: by the verdict,
    /// and by p(x) too.
    bool chanceHolds(const ScoredImage& image) const;
    bool chanceHolds(const Explanation& explanation) const;

    /// What the user has made of one score's τ.
    TauChoice choice(Score score) const;
    void restore(Score score, const TauChoice& choice);

    /// `rule` says in words how it was chosen; it is empty for a τ that was set by hand.
    void setTau(double tau, const QString& rule = {});
    void resetTau();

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
    void saveToModel(const QString& path, const std::function<void(const QString&)>& onDone);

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
    void apply(std::optional<double> tau, const QString& rule);
    QString fitted(double tau, const QString& rule, std::size_t images, bool withOod);
    void widenTo(double confidence);

    Sources m_sources;
    std::optional<double> m_tau;
    QString m_rule;
    bool m_foreign = false;
    bool m_chosen = false; ///< by the user, so it does not follow defaultTau()
    std::string m_scale;   ///< the hash of the model that τ is for; empty for another classifier
    Score m_score = Score::Confidence;
    /// The user's choices for the models and scores that are not shown.
    std::map<std::pair<std::string, Score>, TauChoice> m_setAside;
    ValueRange m_range{.low = 0.5, .high = 0.8};
};

} // namespace apn
