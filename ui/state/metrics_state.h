#pragma once

#include "core/domain/evaluation.h"
#include "ui/state/worker.h"

#include <QTimer>

namespace apn {

class BrowseState;
class Library;
class ThresholdState;

/// The metrics of the analysis. Values come first. Their intervals and the softmax's metrics follow, once
/// scores have stopped streaming in. Nothing is computed while no one is looking.
class MetricsState : public QObject
{
    Q_OBJECT

public:
    MetricsState(const Library& library, const BrowseState& browse, const ThresholdState& threshold,
                 QObject* parent = nullptr);
    ~MetricsState() override;
    Q_DISABLE_COPY_MOVE(MetricsState)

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

    const Library* m_library;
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
    std::stop_source m_request;
    Worker m_worker;
};

} // namespace apn
