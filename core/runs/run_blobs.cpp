#include "core/runs/run_blobs.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace apn {
namespace {

constexpr std::size_t peakBytes = 5;

long quantised(double fraction, double steps)
{
    return std::lround(std::clamp(fraction, 0.0, 1.0) * steps);
}

} // namespace

ScoreColumns::ScoreColumns(std::span<const std::string> keys)
{
    std::ranges::transform(keys, std::back_inserter(m_scores), scoreCalled);
}

std::vector<std::byte> ScoreColumns::packed(const ScoreValues& scores) const
{
    std::vector<std::byte> bytes(m_scores.size() * sizeof(float));
    for (std::size_t offset = 0; const std::optional<Score> score : m_scores) {
        const auto value = static_cast<float>(
            (score ? scores[*score] : std::nullopt).value_or(std::numeric_limits<double>::quiet_NaN()));
        std::memcpy(&bytes[offset], &value, sizeof(value));
        offset += sizeof(value);
    }
    return bytes;
}

bool ScoreColumns::unpack(std::string_view bytes, ScoreValues& scores) const
{
    // Only version 1 has rows without any, and every later row has those of version 2.
    constexpr std::size_t ofVersion2 = 13;
    if (!bytes.empty() && bytes.size() < std::min(m_scores.size(), ofVersion2) * sizeof(float)) {
        return false;
    }
    for (const std::optional<Score> score : m_scores) {
        float value = 0;
        if (bytes.size() < sizeof(value)) {
            break;
        }
        std::memcpy(&value, bytes.data(), sizeof(value));
        bytes.remove_prefix(sizeof(value));
        if (score && std::isfinite(value)) {
            scores.set(*score, value);
        }
    }
    return bytes.empty();
}

std::vector<std::string> withAllScores(std::vector<std::string> keys)
{
    for (const Score score : modelScores().subspan(1)) {
        if (std::ranges::count(keys, infoOf(score).key) == 0) {
            keys.emplace_back(infoOf(score).key);
        }
    }
    return keys;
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
