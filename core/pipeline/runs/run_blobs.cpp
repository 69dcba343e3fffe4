#include "core/pipeline/runs/run_blobs.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace apn {
namespace {

using StoredScores = std::array<float, scoreCount - 1>; // all but p(x)

constexpr std::size_t peakBytes = 5;

long quantised(double fraction, double steps)
{
    return std::lround(std::clamp(fraction, 0.0, 1.0) * steps);
}

} // namespace

std::vector<std::byte> packed(const ScoreValues& scores)
{
    StoredScores values{};
    std::ranges::transform(allScores().subspan(1), values.begin(), [&](Score score) {
        return static_cast<float>(scores[score].value_or(std::numeric_limits<double>::quiet_NaN()));
    });
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    return {bytes.begin(), bytes.end()};
}

bool unpack(std::string_view bytes, ScoreValues& scores)
{
    StoredScores values{};
    if (bytes.size() != sizeof(values)) {
        return bytes.empty();
    }
    std::memcpy(values.data(), bytes.data(), bytes.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (std::isfinite(values.at(index))) {
            scores.set(static_cast<Score>(index + 1), values.at(index));
        }
    }
    return true;
}

std::vector<std::byte> packed(std::span<const Peak> peaks)
{
    std::vector<std::byte> bytes;
    bytes.reserve(peakBytes * peaks.size());
    for (const Peak& peak : peaks) {
        const auto [high, low] = std::div(quantised(peak.confidence, 65535), 256L);
        for (const long value : {low, high, quantised(peak.at.x, 255), quantised(peak.at.y, 255),
                                 static_cast<long>(peak.onPart)}) {
            bytes.push_back(static_cast<std::byte>(value));
        }
    }
    return bytes;
}

bool unpack(std::string_view bytes, std::span<Peak> peaks)
{
    if (bytes.size() != peakBytes * peaks.size()) {
        return false;
    }
    const auto byte = [&](std::size_t offset) { return static_cast<std::uint8_t>(bytes[offset]); };
    for (Peak& peak : peaks) {
        if (byte(4) > static_cast<std::uint8_t>(Correctness::Wrong)) {
            return false;
        }
        peak = {.confidence = static_cast<float>(byte(0) + (256 * byte(1))) / 65535,
                .at = {.x = byte(2) / 255.0, .y = byte(3) / 255.0},
                .onPart = static_cast<Correctness>(byte(4))};
        bytes.remove_prefix(peakBytes);
    }
    return true;
}

} // namespace apn
