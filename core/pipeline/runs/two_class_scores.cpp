#include "core/pipeline/runs/two_class_scores.h"

#include "core/domain/heatmap.h"

#include <QStringList>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {

std::optional<bool> polarityOf(const std::string& name)
{
    static const QStringList positive = u"1 1.0 +1 true yes pos positive"_s.split(u' ');
    static const QStringList negative = u"0 0.0 -1 -1.0 false no neg negative"_s.split(u' ');
    const QString word = QString::fromStdString(name).toLower();
    return positive.contains(word) || negative.contains(word) ? std::optional(positive.contains(word))
                                                              : std::nullopt;
}

std::optional<std::int32_t> positiveClassOf(std::span<const ScoredImage> rows,
                                            std::span<const std::string> classes)
{
    if (classes.empty() || classes.size() > 2) {
        return std::nullopt;
    }
    std::array<ValueRange, 2> ranges{{{.low = 1, .high = 0}, {.low = 1, .high = 0}}};
    std::array<std::size_t, 2> counts{};
    for (const ScoredImage& row : rows) {
        if (row.predictedClass != noIndex && row.error.empty()) {
            ValueRange& range = ranges.at(row.predictedClass);
            range = range.united({.low = row.confidence, .high = row.confidence});
            ++counts.at(row.predictedClass);
        }
    }
    const std::size_t lower = ranges[0].low <= ranges[1].low ? 0 : 1;
    const std::size_t upper = 1 - lower;
    const ValueRange below = ranges.at(lower);
    const ValueRange above = ranges.at(upper);
    if (below.low >= 0.5 || below.high > above.low) {
        return std::nullopt;
    }
    // A few rows can fall apart like this by chance, so they need the usual names, or else the usual cut.
    const bool atHalf = below.high <= 0.5 && above.low >= 0.5;
    const bool named = polarityOf(classes[lower]) == false &&
                       (upper == classes.size() || polarityOf(classes[upper]) == true);
    const std::size_t fewer = std::ranges::min(counts);
    if ((atHalf && (named || fewer >= 3)) || fewer >= (named ? 3U : 8U)) {
        return upper == classes.size() ? noIndex : static_cast<std::int32_t>(upper);
    }
    return std::nullopt;
}

} // namespace apn
