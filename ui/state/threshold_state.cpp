#include "ui/state/threshold_state.h"

#include "core/domain/curves.h"
#include "core/domain/separation.h"
#include "ui/figures/number_text.h"
#include "ui/state/browse_state.h"
#include "ui/state/filter_text.h"
#include "ui/state/inspector.h"
#include "ui/state/library.h"
#include "ui/state/selection.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

const Calibration* calibrationOf(const Engine& engine)
{
    const std::shared_ptr<const Model>& model = engine.model();
    return model && model->calibration ? &*model->calibration : nullptr;
}

std::optional<double> tauOf(const Engine& engine, Score score)
{
    return engine.model() ? engine.model()->tau(score) : std::nullopt;
}

} // namespace

ThresholdState::ThresholdState(const Sources& sources, QObject* parent)
    : QObject(parent)
    , m_sources(sources)
{
    connect(sources.engine, &Engine::modelRead, this, &ThresholdState::followScores);
    connect(sources.library, &Library::scoresChanged, this, &ThresholdState::followScores);
    connect(sources.browse, &BrowseState::scoreChanged, this, &ThresholdState::followScores);
    connect(sources.engine, &Engine::calibrationSaved, this, &ThresholdState::tauChanged);
    connect(sources.browse, &BrowseState::analysisChanged, this, [this] {
        const Analysis& analysis = *m_sources.browse->analysis();
        for (const ScoreDistribution* set : {&analysis.inDistribution, &analysis.pooledOod}) {
            if (set->size() > 0) {
                widenTo(set->ascending().front());
                widenTo(set->ascending().back());
            }
        }
    });
    const auto followImage = [this] {
        if (const std::optional<double> confidence = imageConfidence()) {
            widenTo(*confidence);
        }
        emit imageChanged();
    };
    connect(sources.inspector, &Inspector::currentChanged, this, followImage);
    connect(sources.selection, &Selection::changed, this, followImage);
}

std::optional<double> ThresholdState::defaultTau(Score score) const
{
    if (!m_foreign) {
        return tauOf(*m_sources.engine, score);
    }
    const std::vector<OpenSet>& sets = m_sources.library->sets();
    const auto found =
        std::ranges::find_if(sets, [](const OpenSet& set) { return set.source.tau.has_value(); });
    return found == sets.end() || score != Score::Confidence ? std::nullopt : found->source.tau;
}

TauChoice ThresholdState::choice(Score score) const
{
    if (score == m_score) {
        return {.tau = m_tau == defaultTau() ? std::nullopt : m_tau,
                .rule = m_rule,
                .fit = m_sources.browse->fit()};
    }
    const auto kept = m_setAside.find({m_scale, score});
    return kept == m_setAside.end() ? TauChoice() : kept->second;
}

void ThresholdState::restore(Score score, const TauChoice& choice)
{
    if (choice.tau && score == m_score) {
        m_sources.browse->setFit(choice.fit);
        setTau(*choice.tau, choice.rule);
    } else if (choice.tau) {
        m_setAside[{m_scale, score}] = choice;
    }
}

std::optional<double> ThresholdState::tauFor(Score score) const
{
    const std::optional<double> chosen = choice(score).tau;
    return chosen ? chosen : defaultTau(score);
}

std::optional<double> ThresholdState::modelTau() const
{
    if (!m_foreign) {
        return tauFor(Score::Confidence);
    }
    const auto chosen = m_setAside.find({m_sources.engine->modelHash(), Score::Confidence});
    return chosen != m_setAside.end() ? chosen->second.tau : tauOf(*m_sources.engine, Score::Confidence);
}

void ThresholdState::followScores()
{
    m_foreign = m_sources.library->isForeign();
    const Score score = m_sources.browse->score();
    if (const std::string scale = m_foreign ? std::string() : m_sources.engine->modelHash();
        scale != m_scale || score != m_score) {
        // A τ means nothing on another classifier's scale, or another score's.
        if (m_chosen) {
            m_setAside[{m_scale, m_score}] = {.tau = m_tau, .rule = m_rule, .fit = m_sources.browse->fit()};
        }
        if (scale != m_scale) {
            std::erase_if(m_setAside, [](const auto& entry) { return entry.first.first.empty(); });
        }
        m_scale = scale;
        m_score = score;
        const auto kept = m_setAside.extract({scale, score});
        const TauChoice earlier = kept ? kept.mapped() : TauChoice();
        m_range = {.low = 0.5, .high = score == Score::Confidence ? 0.8 : 0.55};
        emit rangeChanged();
        m_chosen = earlier.tau && earlier.tau != defaultTau();
        m_sources.browse->setFit(earlier.fit);
        apply(m_chosen ? earlier.tau : defaultTau(), m_chosen ? earlier.rule : QString());
        emit imageChanged();
    } else if (!m_chosen && m_tau != defaultTau()) {
        apply(defaultTau(), {});
    }
}

void ThresholdState::setTau(double tau, const QString& rule)
{
    m_chosen = true;
    apply(std::clamp(tau, 0.0, 1.0), rule);
}

void ThresholdState::resetTau()
{
    m_chosen = false;
    apply(defaultTau(), {});
}

void ThresholdState::apply(std::optional<double> tau, const QString& rule)
{
    m_tau = tau;
    m_rule = rule;
    if (rule.isEmpty()) {
        m_sources.browse->setFit(std::nullopt);
    }
    if (tau) {
        widenTo(*tau);
    }
    m_sources.browse->setTau(tau);
    emit tauChanged();
}

QString ThresholdState::fitted(double tau, const QString& rule)
{
    const Analysis& analysis = *m_sources.browse->analysis();
    const QString criteria = describeFilter(analysis).join(u", ");
    const QString images =
        QString::fromStdString(analysis.inName) + (criteria.isEmpty() ? QString() : u" (" + criteria + u')');
    m_sources.browse->markFitted();
    setTau(tau,
           tr("%1 on %2 images of %3").arg(rule, QString::number(analysis.inDistribution.size()), images));
    return {};
}

QString ThresholdState::fitFalseRejection(double rate)
{
    const ScoreDistribution& inside = m_sources.browse->analysis()->inDistribution;
    const std::optional<double> tau = inside.thresholdFor(rate);
    if (!tau) {
        return tr("A false-rejection rate of %1 needs at least %2 in-distribution images, and %3 are shown.")
            .arg(percentText(rate))
            .arg(std::ceil((1 / rate) - 1))
            .arg(inside.size());
    }
    return fitted(*tau, tr("%1 false rejection").arg(percentText(rate)));
}

QString ThresholdState::fitBalancedAccuracy()
{
    const Analysis& analysis = *m_sources.browse->analysis();
    if (analysis.inDistribution.size() == 0 || analysis.pooledOod.size() == 0) {
        return tr("Balanced accuracy needs both in-distribution and OOD images. Open an OOD set, or widen "
                  "the filter.");
    }
    return fitted(bestBalancedTau(analysis.inDistribution, analysis.pooledOod), tr("best balanced accuracy"));
}

QString ThresholdState::originText() const
{
    const Analysis& analysis = *m_sources.browse->analysis();
    const std::size_t shown = analysis.inDistribution.size();
    if (!m_tau) {
        return tr("These scores have no τ. Set one for verdicts.");
    }
    if (!m_rule.isEmpty()) {
        const std::size_t fittedCount = m_sources.browse->fittedCount();
        if (fittedCount == 0) {
            return tr("τ was fitted for %1, none of which is shown.").arg(m_rule);
        }
        return tr("⚠ τ was fitted on %1 of the images shown, which flatters the rates: %2.")
            .arg(fittedCount == shown ? tr("all") : QString::number(fittedCount), m_rule);
    }
    if (m_tau != defaultTau()) {
        return tr("τ was set by hand.");
    }
    const Calibration* calibration = m_foreign ? nullptr : calibrationOf(*m_sources.engine);
    if (calibration != nullptr && m_score != Score::Confidence) {
        return tr("τ rejects %1 of the model's held-out images.")
            .arg(percentText(calibration->falseRejection));
    }
    if (calibration != nullptr && !calibration->origin.empty()) {
        return tr("The model's τ, saved as: %1.").arg(QString::fromStdString(calibration->origin));
    }
    if (analysis.trainingImages > 0) {
        return tr("⚠ Training images are shown, on which the model and its τ may have been fitted.");
    }
    return analysis.inStored ? tr("The model's own τ, fitted on these held-out images.")
                             : tr("The model's own τ.");
}

bool ThresholdState::canSaveToModel() const
{
    return m_tau && !m_foreign && m_score == Score::Confidence && m_sources.engine->model() &&
           m_tau != defaultTau();
}

void ThresholdState::saveToModel(const QString& path, const std::function<void(const QString&)>& onDone)
{
    const Calibration* stored = calibrationOf(*m_sources.engine);
    Calibration calibration = stored != nullptr ? *stored : Calibration();
    calibration.tau = m_tau.value_or(0);
    calibration.origin = m_rule.isEmpty() ? "set by hand" : m_rule.toStdString();
    m_sources.engine->saveModel(path, calibration, onDone);
}

std::optional<double> ThresholdState::imageConfidence() const
{
    const std::optional<Explanation>& explanation = m_sources.inspector->current().explanation;
    if (const std::optional<double> selected = m_sources.selection->currentConfidence();
        selected || m_foreign) {
        return selected;
    }
    const std::optional<double> value = explanation ? explanation->score(m_score) : std::nullopt;
    return value ? std::optional(onUnitScale(m_score, *value)) : std::nullopt;
}

void ThresholdState::widenTo(double confidence)
{
    // It never narrows, so that the slider does not shift under the user's hand.
    if (confidence >= m_range.low && confidence <= m_range.high) {
        return;
    }
    m_range = widened(m_range, confidence);
    emit rangeChanged();
}

} // namespace apn
