#include "core/scoring/estimator.h"

#include <algorithm>

namespace apn {

Estimator::Estimator(const Model& model, const BatchRunner& classifier, const Job& job)
    : m_model(&model)
    , m_classifier(&classifier)
    , m_job(&job)
    , m_closeCalls(model)
{
}

void Estimator::run(std::span<Look> looks, std::span<const RgbImage> centres, const Recrop& recrop,
                    std::size_t threads)
{
    const std::vector<Look> starts(looks.begin(), looks.end());
    runLooks(looks, centres, *m_model, recrop, *m_classifier, m_detail, threads);
    if (looks.empty() || m_detail != Detail::Estimates) {
        return;
    }
    if (std::ranges::all_of(looks,
                            [](const Look& look) { return look.output.arithmetic >= Arithmetic::Half; })) {
        m_detail = Detail::Peaks;
        m_job->onNotice(
            "Integers gain nothing with this network on this device, so fast precision is the same as auto.");
        return;
    }
    m_hasEstimated = true;
    // A few at a time, so that what the first ones show counts for the next.
    for (std::size_t next = 0; next < looks.size();) {
        std::vector<std::size_t> doubtful;
        std::vector<Doubt> doubts;
        std::vector<Look> exact;
        std::vector<RgbImage> crops;
        for (; next < looks.size() && doubtful.size() < 2 * threads; ++next) {
            const Doubt doubt = m_closeCalls.failure().empty()
                                    ? m_closeCalls.doubtOf(looks[next], starts[next].crop)
                                    : Doubt::All;
            if (doubt != Doubt::None) {
                doubtful.push_back(next);
                doubts.push_back(doubt);
                exact.push_back(starts[next]);
                crops.push_back(centres[next]);
            }
        }
        const auto recropDoubtful = [&](std::size_t look,
                                        const CropGeometry& crop) -> std::optional<RgbImage> {
            if (doubts[look] == Doubt::Crop && crop == looks[doubtful[look]].crop) {
                doubts[look] = Doubt::None;
                return std::nullopt;
            }
            return recrop(doubtful[look], crop);
        };
        runLooks(exact, crops, *m_model, recropDoubtful, *m_classifier, Detail::Peaks, threads);
        for (std::size_t look = 0; look < exact.size(); ++look) {
            if (doubts[look] != Doubt::None) {
                m_closeCalls.compare(looks[doubtful[look]], exact[look]);
                looks[doubtful[look]] = std::move(exact[look]);
            }
        }
    }
    if (const std::string failure = m_closeCalls.failure(); !failure.empty()) {
        m_detail = Detail::Peaks;
        m_job->onNotice("The rest is scored in float32, because " + failure + ".");
    }
}

void Estimator::report() const
{
    if (m_hasEstimated) {
        m_job->onNotice(m_closeCalls.summary());
    }
}

} // namespace apn
