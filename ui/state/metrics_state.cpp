#include "ui/state/metrics_state.h"

#include "core/pipeline/runs/run_details.h"
#include "core/reporting/scored_input.h"
#include "ui/state/browse_state.h"
#include "ui/state/library.h"
#include "ui/state/threshold_state.h"

using namespace std::chrono_literals;

namespace apn {
namespace {

Resampling resamplingFor(const Analysis& analysis)
{
    return defaultResampling(analysis.inDistribution.size() + analysis.pooledOod.size());
}

} // namespace

MetricsState::MetricsState(const Library& library, const BrowseState& browse, const ThresholdState& threshold,
                           QObject* parent)
    : QObject(parent)
    , m_library(&library)
    , m_browse(&browse)
    , m_threshold(&threshold)
{
    m_tauRested.setSingleShot(true);
    m_tauRested.setInterval(150ms);
    connect(&m_tauRested, &QTimer::timeout, this, [this] { measureTau(true); });
    connect(m_threshold, &ThresholdState::tauChanged, this, [this] { measureTau(false); });
    connect(m_browse, &BrowseState::analysisChanged, this, &MetricsState::refresh);
    connect(m_browse, &BrowseState::binningChanged, this, &MetricsState::refresh);
    connect(m_library, &Library::setsChanged, this, [this] {
        if (std::exchange(m_wasBusy, m_library->isBusy()) && !m_wasBusy) {
            refresh();
        }
    });
}

MetricsState::~MetricsState()
{
    m_request.request_stop();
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
    m_request.request_stop();
    m_request = {};
    m_complete = false;
    if (!m_watched) {
        return;
    }

    m_worker.run([this, runPaths = runPathsOf(m_browse->input().sources), analysis = m_browse->analysis(),
                  bins = m_browse->binning().count, streaming = m_library->isBusy(),
                  job = Job{.stop = m_request.get_token()}] {
        const auto publish = [&](const Measurements& values, bool complete) {
            postTo(this, job.stop, [=, this] {
                m_analysis = analysis;
                m_bins = bins;
                m_general = values;
                m_complete = complete;
                measureTau(complete);
            });
        };
        Measurements values;
        try {
            job.throwIfStopped();
            publish(measure(*analysis, bins), false);
            if (streaming) {
                return;
            }
            values = measure(*analysis, bins, resamplingFor(*analysis), job);
            publish(values, false);
            if (const std::optional<ClassProbabilities> softmax =
                    readClassProbabilities(*analysis, runPaths, job)) {
                values.merge(measureSoftmax(*analysis, *softmax, bins, resamplingFor(*analysis), job));
            }
            publish(values, true);
        } catch (const std::exception&) {
            // Either a newer request has taken over and this is dropped, or the run's file has gone, and with
            // it only the softmax's metrics.
            publish(values, true);
        }
    });
}

} // namespace apn
