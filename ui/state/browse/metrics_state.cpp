#include "ui/state/browse/metrics_state.h"

#include "core/reporting/scored_input.h"
#include "core/runs/run_details.h"
#include "ui/state/browse/browse_state.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/threshold_state.h"

using namespace std::chrono_literals;

namespace apn {
namespace {

Resampling resamplingFor(const Analysis& analysis)
{
    return defaultResampling(analysis.inDistribution.size() + analysis.pooledOod.size());
}

} // namespace

MetricsState::MetricsState(const OpenSets& openSets, const BrowseState& browse,
                           const ThresholdState& threshold, QObject* parent)
    : QObject(parent)
    , m_openSets(&openSets)
    , m_browse(&browse)
    , m_threshold(&threshold)
{
    m_tauRested.setSingleShot(true);
    m_tauRested.setInterval(150ms);
    connect(&m_measuring, &LatestTask::failed, this, [this] {
        m_complete = true;
        measureTau(true);
    });
    connect(&m_tauRested, &QTimer::timeout, this, [this] { measureTau(true); });
    connect(m_threshold, &ThresholdState::tauChanged, this, [this] { measureTau(false); });
    connect(m_browse, &BrowseState::analysisChanged, this, &MetricsState::refresh);
    connect(m_browse, &BrowseState::binningChanged, this, &MetricsState::refresh);
    connect(m_openSets, &OpenSets::setsChanged, this, [this] {
        if (std::exchange(m_wasBusy, m_openSets->isBusy()) && !m_wasBusy) {
            refresh();
        }
    });
}

void MetricsState::setWatched(bool watched)
{
    if (std::exchange(m_watched, watched) == watched) {
        return;
    }
    if (m_complete && m_analysis == m_browse->analysis()) {
        measureTau(true);
    } else {
        refresh();
    }
}

Resampling MetricsState::resampling() const
{
    return resamplingFor(*m_analysis);
}

Measurements MetricsState::measurements() const
{
    Measurements all = m_general;
    all.insert(m_atTau.begin(), m_atTau.end());
    return all;
}

void MetricsState::measureTau(bool withIntervals)
{
    if (!m_watched) {
        return;
    }
    const std::optional<double> tau = m_threshold->tau();
    m_atTau =
        tau ? measureAtTau(*m_analysis, *tau, withIntervals ? resampling() : Resampling()) : Measurements();
    if (!withIntervals && m_complete) {
        m_tauRested.start();
    }
    emit changed();
}

void MetricsState::refresh()
{
    m_measuring.cancel();
    m_complete = false;
    if (!m_watched) {
        return;
    }

    m_measuring.start([this, runPaths = runPathsOf(m_browse->input().sources),
                       analysis = m_browse->analysis(), bins = m_browse->binning().count,
                       streaming = m_openSets->isBusy()](const Job& job) {
        const auto showing = [&](const Measurements& values, bool complete) {
            return [=, this] {
                m_analysis = analysis;
                m_bins = bins;
                m_general = values;
                m_complete = complete;
                measureTau(complete);
            };
        };
        Measurements values = measure(*analysis, bins);
        if (streaming) {
            return showing(values, false);
        }
        postTo(this, job.stop, showing(values, false));
        values = measure(*analysis, bins, resamplingFor(*analysis), job);
        postTo(this, job.stop, showing(values, false));
        // If the run's file has gone, this fails, and the other metrics stay.
        if (const std::optional<ClassProbabilities> softmax =
                readClassProbabilities(*analysis, runPaths, job)) {
            values.merge(measureSoftmax(*analysis, *softmax, bins, resamplingFor(*analysis), job));
        }
        return showing(values, true);
    });
}

} // namespace apn
