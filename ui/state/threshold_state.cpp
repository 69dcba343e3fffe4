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

bool passes(const auto& image, Score score, std::optional<double> tau)
{
    return !tau || !isOod(onUnitScale(score, image.score(score).value_or(0)), *tau);
}

} // namespace

ThresholdState::ThresholdState(const Sources& sources, QObject* parent)
    : QObject(parent)
    , m_sources(sources)
{
    connect(sources.engine, &Engine::modelRead, this, &ThresholdState::followScores);
    connect(sources.library, &Library::scoresChanged, this, &ThresholdState::followScores);
    connect(sources.browse, &BrowseState::scoreChanged, this, &ThresholdState::followScores);
    // τ is now the model's own, and the model's record has what it was fitted on.
    connect(sources.engine, &Engine::calibrationSaved, this, [this] {
        if (m_tau == defaultTau()) {
            resetTau();
        }
    });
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
    const std::vector<OpenSet>& sets = m_sources.library->sets();
    const auto first = std::ranges::find_if(sets, &OpenSet::hasLoaded);
    return resolveTau({}, m_foreign && first != sets.end() ? &first->source : nullptr,
                      m_sources.engine->atHand(), score)
        .value;
}

bool ThresholdState::chanceHolds(const ScoredImage& image) const
{
    return passes(image, m_score, m_tau) && passes(image, Score::Confidence, tauFor(Score::Confidence));
}

bool ThresholdState::chanceHolds(const Explanation& explanation) const
{
    return passes(explanation, verdictScore(), verdictTau()) &&
           passes(explanation, Score::Confidence, modelTau());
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
    return chosen != m_setAside.end()
               ? chosen->second.tau
               : resolveTau({}, nullptr, m_sources.engine->atHand(), Score::Confidence).value;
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

QString ThresholdState::fitted(double tau, const QString& rule, std::size_t images, bool withOod)
{
    const Analysis& analysis = *m_sources.browse->analysis();
    const QString criteria = describeFilter(analysis.filter, analysis.catalogue->score).join(u", ");
    const QString sets =
        QString::fromStdString(analysis.inName) + (criteria.isEmpty() ? QString() : u" (" + criteria + u')');
    m_sources.browse->markFitted(withOod);
    setTau(tau, tr("%1 on %2 images of %3").arg(rule, QString::number(images), sets));
    return {};
}

QString ThresholdState::fitFalseRejection(double rate)
{
    const ScoreDistribution inside = confidencesToFit(*m_sources.browse->analysis());
    const std::optional<double> tau = inside.thresholdFor(rate);
    if (!tau) {
        return tr("A false-rejection rate of %1 needs at least %2 in-distribution images, and %3 are shown. "
                  "Those that trained the model do not count.")
            .arg(percentText(rate))
            .arg(std::ceil((1 / rate) - 1))
            .arg(inside.size());
    }
    return fitted(*tau, tr("%1 false rejection").arg(percentText(rate)), inside.size(), false);
}

QString ThresholdState::fitBalancedAccuracy()
{
    const Analysis& analysis = *m_sources.browse->analysis();
    const ScoreDistribution inside = confidencesToFit(analysis);
    if (inside.size() == 0 || analysis.pooledOod.size() == 0) {
        return tr("Balanced accuracy needs both in-distribution and OOD images. Open an OOD set, or widen "
                  "the filter.");
    }
    return fitted(bestBalancedTau(inside, analysis.pooledOod), tr("best balanced accuracy"), inside.size(),
                  true);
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
    if (analysis.included.flattering() > 0) {
        return tr("⚠ Images are shown that trained the model or set its τ.");
    }
    return analysis.inStored ? tr("The model's own τ, fitted on these held-out images.")
                             : tr("The model's own τ.");
}

RunImages ThresholdState::modelTauImages() const
{
    return !m_foreign && m_score == Score::Confidence ? m_sources.browse->fittedImages() : RunImages();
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
    m_sources.engine->saveModel(path, calibration, modelTauImages(), onDone);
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
