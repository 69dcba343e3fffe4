#include "core/predictions/two_class_scores.h"

#include "core/files/csv_cells.h"

#include <algorithm>
#include <numeric>

using namespace Qt::StringLiterals;

namespace apn {

std::optional<bool> polarityOf(const std::string& name)
{
    static const QStringList positive = u"1 true yes pos positive"_s.split(u' ');
    static const QStringList negative = u"0 -1 false no neg negative"_s.split(u' ');
    const std::optional<double> number = numberFromCell(QString::fromStdString(name));
    const QString word = number ? QString::number(*number) : keywordOf(QString::fromStdString(name));
    return positive.contains(word) || negative.contains(word) ? std::optional(positive.contains(word))
                                                              : std::nullopt;
}

std::optional<std::int32_t> positiveClassOf(std::span<const ScoredImage> rows,
                                            std::span<const std::string> classes)
{
    // By predicted class. The last is for a class that no row names.
    std::vector<std::vector<double>> scores(classes.size() + 1);
    std::vector<std::size_t> mentions(scores.size());
    for (const ScoredImage& row : rows) {
        if (row.predictedClass != noIndex && row.error.empty()) {
            scores[row.predictedClass].push_back(row.confidence);
            ++mentions[row.predictedClass];
            ++mentions[row.trueClass == noIndex ? row.predictedClass : row.trueClass];
        }
    }
    std::vector<std::size_t> order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return mentions[index]; });
    // A stray label, such as "unsure", makes no third class.
    const std::size_t all = std::accumulate(mentions.begin(), mentions.end(), std::size_t{0});
    if (all == 0 || 10 * (mentions[order[0]] + mentions[order[1]]) < 9 * all) {
        return std::nullopt;
    }

    // Nor do a few rows on the wrong side of the cut undo it.
    const auto rangeOf = [&](std::size_t index) {
        std::vector<double>& own = scores[index];
        std::ranges::sort(own);
        const std::size_t strays = own.size() / 30;
        return own.empty() ? std::pair(1.0, 1.0) : std::pair(own[strays], own[own.size() - 1 - strays]);
    };
    const bool firstIsLower = rangeOf(order[0]) <= rangeOf(order[1]);
    const std::size_t lower = order[firstIsLower ? 0 : 1];
    const std::size_t upper = order[firstIsLower ? 1 : 0];
    const auto [least, topOfLower] = rangeOf(lower);
    const double bottomOfUpper = rangeOf(upper).first;
    if (least >= 0.5 || topOfLower > bottomOfUpper) {
        return std::nullopt;
    }
    // A few rows can fall apart like this by chance, so they need the usual names, or else the usual cut.
    const bool atHalf = topOfLower <= 0.5 && bottomOfUpper >= 0.5;
    const bool named = polarityOf(classes[lower]) == false &&
                       (upper == classes.size() || polarityOf(classes[upper]) == true);
    const std::size_t fewer = std::min(scores[lower].size(), scores[upper].size());
    if ((atHalf && (named || fewer >= 3)) || fewer >= (named ? 3U : 8U)) {
        return upper == classes.size() ? noIndex : static_cast<std::int32_t>(upper);
    }
    return std::nullopt;
}

} // namespace apn
