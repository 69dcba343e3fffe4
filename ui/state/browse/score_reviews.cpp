#include "ui/state/browse/score_reviews.h"

#include "core/base/error.h"
#include "core/images/decode.h"
#include "core/reporting/score_tables.h"
#include "core/sets/score_comparison.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/patches.h"
#include "ui/drawing/photo.h"
#include "ui/drawing/score_text.h"

namespace apn {
namespace {

void loadPicture(PatchPicture& patch)
{
    constexpr int keptSide = 192;
    try {
        patch.picture = patchAround(toQImage(reducedImage(readImage(patch.path), 6 * keptSide)),
                                    patch.patch.peak.at, keptSide);
    } catch (const Error&) {
        patch.picture = {};
    }
}

} // namespace

ScoreReviews::ScoreReviews(const Parts& parts, QObject* parent)
    : QObject(parent)
    , m_parts(parts)
{
    connect(&m_auditing, &LatestTask::failed, this, [this](const QString& problem) {
        m_lastAsked.reset();
        emit auditFailed(problem);
    });
}

bool ScoreReviews::isBusy() const
{
    return m_comparing.isBusy() || m_disagreeing.isBusy() || m_recalibrating.isBusy() ||
           m_auditing.isBusy() || m_loading.isBusy();
}

ScoredInput ScoreReviews::input() const
{
    ScoredInput input = m_parts.browse.input();
    for (ScoreSource& source : input.sources) {
        source.tau = m_parts.threshold.tauFor(Score::Confidence);
    }
    input.tau = m_parts.threshold.tauFor(input.analysis->ranking->score);
    return input;
}

void ScoreReviews::compareScores(std::optional<std::size_t> oodSet)
{
    m_comparing.start([this, oodSet, input = input(), bins = m_parts.browse.binning().count](const Job& job) {
        return [this, scores = scoreTable({&input, 1}, job),
                chances = recalibrationTable({&input, 1}, bins, job),
                curves = scoreCurves(*input.analysis, oodSet ? CurveKind::Roc : CurveKind::RiskCoverage,
                                     oodSet, job)] { emit scoresCompared(scores, chances, curves); };
    });
}

void ScoreReviews::listDisagreements(Score other)
{
    m_disagreeing.start([this, other, analysis = m_parts.browse.analysis()](const Job&) {
        const auto list = std::make_shared<Shortlist>();
        std::vector<ScorePlaces> places = disagreementsWith(*analysis, other);
        list->title = tr("Percentile by %1 → by %2")
                          .arg(scoreName(analysis->ranking->score), scoreName(other))
                          .toStdString();
        for (const ScorePlaces& place : places) {
            list->keys.push_back(analysis->ranking->keyOf(*place.entry));
        }
        list->remark = [places = std::move(places)](std::size_t index) {
            return Remark{
                .text = (percentText(places[index].own, 0) + u" → " + percentText(places[index].other, 0))
                            .toStdString()};
        };
        return [this, list] { m_parts.browse.setShortlist(list); };
    });
}

void ScoreReviews::recalibrate(std::optional<double> tau)
{
    m_recalibrating.start(
        [this, tau, analysis = m_parts.browse.analysis(), binning = m_parts.browse.binning()](const Job&) {
            return [this, before = reliabilityOf(*analysis, Score::Confidence, Group::All, binning, tau),
                    after = reliabilityOf(*analysis, Score::Chance, Group::All, binning, tau)] {
                emit recalibrated(before, after);
            };
        });
}

void ScoreReviews::audit()
{
    const std::shared_ptr<const Analysis>& analysis = m_parts.browse.analysis();
    if (m_audit.analysis == analysis) {
        sendAudit();
    } else if (std::exchange(m_lastAsked, analysis).lock() != analysis) {
        m_auditing.start([this, input = input()](const Job& job) {
            return [this, audit = auditOf(input, job)] {
                m_audit = audit;
                sendAudit();
            };
        });
    }
}

void ScoreReviews::sendAudit()
{
    m_audit.setTau(m_parts.threshold.tauFor(Score::Confidence));
    emit audited(std::make_shared<const Audit>(m_audit));
}

void ScoreReviews::loadPatches(const std::shared_ptr<const Audit>& audit, std::size_t prototype)
{
    std::vector<PatchPicture> wanted;
    for (const Patch& patch : audit->prototypes[prototype].patches) {
        if (const OpenSet* set = m_parts.openSets.find(audit->analysis->ranking->sets[patch.entry->set].id)) {
            wanted.push_back({.patch = patch, .path = set->source.pathOf(*patch.entry->image)});
        }
    }
    m_loading.start([this, audit, wanted](const Job& job) {
        std::vector<PatchPicture> pictures = wanted;
        for (PatchPicture& picture : pictures) {
            job.throwIfStopped();
            loadPicture(picture);
        }
        return [this, audit, pictures] { emit patchesLoaded(audit, pictures); };
    });
}

} // namespace apn
