#include "ui/state/browse/threshold_state.h"

#include "core/sets/curves.h"
#include "core/stats/separation.h"
#include "ui/drawing/number_text.h"
#include "ui/state/browse/filter_text.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/selection.h"
#include "ui/state/inspect/inspector.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

const ThresholdData* calibrationOf(const ModelRunner& runner)
{
    const std::shared_ptr<const Model>& model = runner.model();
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
    connect(sources.taus, &TauChoices::changed, this, [this] {
        if (const std::optional<double> value = tau()) {
            widenTo(*value);
        }
        emit tauChanged();
    });
    connect(sources.runner, &ModelRunner::modelRead, this, &ThresholdState::followScores);
    connect(sources.openSets, &OpenSets::scoresChanged, this, &ThresholdState::followScores);
    connect(sources.browse, &BrowseState::scoreChanged, this, &ThresholdState::followScores);
    // τ is now the model's own, and the model's record has what it was fitted on.
    connect(sources.runner, &ModelRunner::calibrationSaved, this, [this] {
        followScores();
        if (tau() == defaultTau()) {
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
    const std::vector<OpenSet>& sets = m_sources.openSets->sets();
    const auto first = std::ranges::find_if(sets, &OpenSet::hasLoaded);
    return resolveTau({}, m_foreign && first != sets.end() ? &first->source : nullptr,
                      m_sources.runner->atHand(), score)
        .value;
}

bool ThresholdState::chanceHolds(const ScoredImage& image) const
{
    return passes(image, shownScore(), tau()) && passes(image, Score::Confidence, tauFor(Score::Confidence));
}

bool ThresholdState::chanceHolds(const Explanation& explanation) const
{
    return passes(explanation, verdictScore(), verdictTau()) &&
           passes(explanation, Score::Confidence, modelTau());
}

TauChoice ThresholdState::choice(Score score) const
{
    TauChoice kept = m_sources.taus->choiceFor({.model = m_sources.taus->shown().model, .score = score});
    kept.tau = kept.tau == defaultTau(score) ? std::nullopt : kept.tau;
    return kept;
}

void ThresholdState::restore(Score score, const TauChoice& choice) const
{
    if (choice.tau) {
        m_sources.taus->choose({.model = m_sources.taus->shown().model, .score = score}, choice);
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
    return resolveTau(m_sources.taus->choiceFor({.model = m_sources.runner->modelHash()}).tau, nullptr,
                      m_sources.runner->atHand(), Score::Confidence)
        .value;
}

void ThresholdState::followScores()
{
    m_foreign = m_sources.openSets->isForeign();
    const TauChoices::Scale scale{.model = m_foreign ? std::string() : m_sources.runner->modelHash(),
                                  .score = m_sources.browse->score()};
    const bool isOther = scale != m_sources.taus->shown();
    if (isOther) {
        m_range = {.low = 0.5, .high = scale.score == Score::Confidence ? 0.8 : 0.55};
        m_fittedImages.clear();
    }
    m_sources.taus->show(scale, defaultTau(scale.score));
    if (isOther) {
        emit rangeChanged();
        emit imageChanged();
    }
}

void ThresholdState::choose(const TauChoice& choice)
{
    m_fittedImages = choice.fit ? m_sources.browse->imagesOf(*choice.fit) : RunImages();
    m_sources.taus->choose(m_sources.taus->shown(), choice);
}

void ThresholdState::setTau(double tau)
{
    choose({.tau = std::clamp(tau, 0.0, 1.0)});
}

QString ThresholdState::fitted(double tau, const QString& rule, std::size_t images, bool withOod)
{
    const Analysis& analysis = *m_sources.browse->analysis();
    const QString criteria = describeFilter(analysis.filter, analysis.ranking->score).join(u", ");
    const QString sets =
        QString::fromStdString(analysis.inName) + (criteria.isEmpty() ? QString() : u" (" + criteria + u')');
    TauFit fit{.filter = analysis.filter};
    for (const ScoreSet& set : analysis.ranking->sets) {
        if (withOod || !set.ood) {
            fit.sets.push_back(set.name);
        }
    }
    choose({.tau = tau,
            .rule = tr("%1 on %2 images of %3").arg(rule, QString::number(images), sets),
            .fit = fit});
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
    if (!tau()) {
        return tr("These scores have no τ. Set one to accept or reject images.");
    }
    if (const QString rule = m_sources.taus->choice().rule; !rule.isEmpty()) {
        const std::size_t fittedCount = m_sources.browse->fittedCount();
        if (fittedCount == 0) {
            return tr("τ was fitted for %1, none of which is shown.").arg(rule);
        }
        return tr("⚠ τ was fitted on %1 of the images shown, so the rates are too optimistic: %2.")
            .arg(fittedCount == shown ? tr("all") : QString::number(fittedCount), rule);
    }
    if (tau() != defaultTau()) {
        return tr("τ was set by hand.");
    }
    const ThresholdData* calibration = m_foreign ? nullptr : calibrationOf(*m_sources.runner);
    if (calibration != nullptr && shownScore() != Score::Confidence) {
        return tr("τ rejects %1 of the model's calibration images.")
            .arg(percentText(calibration->falseRejection));
    }
    if (calibration != nullptr && !calibration->origin.empty()) {
        return tr("The model's τ, saved as: %1.").arg(QString::fromStdString(calibration->origin));
    }
    if (analysis.included.flattering() > 0) {
        return tr("⚠ Some of the images shown trained the model or set its τ.");
    }
    return analysis.inStored ? tr("The model's own τ, fitted on these held-out images.")
                             : tr("The model's own τ.");
}

RunImages ThresholdState::modelTauImages() const
{
    const std::optional<TauFit> fit = m_sources.taus->choice().fit;
    if (!fit || m_foreign || shownScore() != Score::Confidence) {
        return {};
    }
    return m_fittedImages.empty() ? m_sources.browse->imagesOf(*fit) : m_fittedImages;
}

bool ThresholdState::canSaveToModel() const
{
    return tau() && !m_foreign && shownScore() == Score::Confidence && m_sources.runner->model() &&
           tau() != defaultTau();
}

void ThresholdState::saveToModel(const QString& path, const std::function<void(const QString&)>& onDone) const
{
    const ThresholdData* stored = calibrationOf(*m_sources.runner);
    ThresholdData calibration = stored != nullptr ? *stored : ThresholdData();
    calibration.tau = tau().value_or(0);
    const QString rule = m_sources.taus->choice().rule;
    calibration.origin = rule.isEmpty() ? "set by hand" : rule.toStdString();
    m_sources.runner->saveModel(path, calibration, modelTauImages(), onDone);
}

std::optional<double> ThresholdState::imageConfidence() const
{
    const std::optional<Explanation>& explanation = m_sources.inspector->current().explanation;
    if (const std::optional<double> selected = m_sources.selection->currentConfidence();
        selected || m_foreign) {
        return selected;
    }
    const std::optional<double> value = explanation ? explanation->score(shownScore()) : std::nullopt;
    return value ? std::optional(onUnitScale(shownScore(), *value)) : std::nullopt;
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
