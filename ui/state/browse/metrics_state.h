#pragma once

#include "core/sets/evaluation.h"
#include "ui/state/common/latest_task.h"

#include <QTimer>

namespace apn {

class BrowseState;
class OpenSets;
class ThresholdState;

/// The metrics of the analysis. Values come first. Their intervals and the softmax's metrics follow, once
/// scores have stopped streaming in. Nothing is computed while no one is looking.
class MetricsState : public QObject
{
    Q_OBJECT

public:
    MetricsState(const OpenSets& openSets, const BrowseState& browse, const ThresholdState& threshold,
                 QObject* parent = nullptr);

    void setWatched(bool watched);

    /// What the measurements are of, which may be a moment behind the plots'.
    const Analysis& analysis() const { return *m_analysis; }
    std::size_t bins() const { return m_bins; }
    Resampling resampling() const;
    Measurements measurements() const;
    /// Whether the intervals are there too.
    bool isComplete() const { return m_complete; }

signals:
    void changed();

private:
    void refresh();
    void measureTau(bool withIntervals);

    const OpenSets* m_openSets;
    const BrowseState* m_browse;
    const ThresholdState* m_threshold;
    std::shared_ptr<const Analysis> m_analysis = std::make_shared<const Analysis>();
    std::size_t m_bins = 0;
    Measurements m_general;
    Measurements m_atTau;
    bool m_watched = false;
    bool m_complete = false;
    bool m_wasBusy = false;
    QTimer m_tauRested;
    LatestTask m_measuring{LatestTask::Running::IsCancelled};
};

} // namespace apn
