#pragma once

#include "core/reporting/scored_input.h"
#include "core/reporting/table.h"
#include "core/sets/curves.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/threshold_state.h"

#include <QImage>

namespace apn {

/// A photograph around a prototype's best match.
struct PatchPicture
{
    Patch patch;
    QString path;
    QImage picture; ///< square; null if the file cannot be read
};

/// What is computed from the analysis only for a view that asks: the scores side by side, the reliability
/// before and after recalibration, and the audit of the prototypes. Each answer is a signal.
class ScoreReviews : public QObject
{
    Q_OBJECT

public:
    struct Parts
    {
        const OpenSets& openSets;
        BrowseState& browse;
        const ThresholdState& threshold;
    };

    explicit ScoreReviews(const Parts& parts, QObject* parent = nullptr);

    /// The curves are against the OOD set, or for errors without one.
    void compareScores(std::optional<std::size_t> oodSet);
    /// Lists the images in the browser, with those first that this score and the chosen one rank most unlike.
    void listDisagreements(Score other);
    /// With a `tau`, of the images that it accepts.
    void recalibrate(std::optional<double> tau);
    /// The runs are read once for each analysis. After that, a new τ is answered at once.
    void audit();
    /// For a prototype of the audit, which the pictures' entries belong to.
    void loadPatches(const std::shared_ptr<const Audit>& audit, std::size_t prototype);

    bool isBusy() const;

signals:
    void scoresCompared(const apn::Table& scores, const apn::Table& recalibrations,
                        const std::vector<apn::ThresholdCurve>& curves);
    void recalibrated(const apn::Reliability& before, const apn::Reliability& after);
    void audited(const std::shared_ptr<const apn::Audit>& audit);
    void patchesLoaded(const std::shared_ptr<const apn::Audit>& audit,
                       const std::vector<apn::PatchPicture>& pictures);
    void auditFailed(const QString& problem);

private:
    ScoredInput input() const;
    void sendAudit();

    Parts m_parts;
    std::weak_ptr<const Analysis> m_lastAsked; ///< of the newest audit that is under way or done
    Audit m_audit;
    LatestTask m_comparing;
    LatestTask m_disagreeing;
    LatestTask m_recalibrating;
    LatestTask m_auditing;
    LatestTask m_loading;
};

} // namespace apn
