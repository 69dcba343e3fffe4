#include "core/embeddings/suspects.h"

#include <algorithm>

namespace apn {

Opinion Opinion::of(std::span<const float> probabilities, std::int32_t label)
{
    Opinion opinion{.ofLabel = probabilities[static_cast<std::size_t>(label)], .rival = label == 0 ? 1 : 0};
    for (std::int32_t other = 0; other < std::ssize(probabilities); ++other) {
        if (const float probability = probabilities[static_cast<std::size_t>(other)];
            other != label && probability > opinion.ofRival) {
            opinion.rival = other;
            opinion.ofRival = probability;
        }
    }
    return opinion;
}

Suspicion suspicionOf(const Opinion& opinion)
{
    return {.score = (1 + opinion.ofRival - opinion.ofLabel) / 2, .suggested = opinion.rival};
}

std::vector<Suspicion> suspectLabels(const Embeddings& rows, std::span<const std::int32_t> labels,
                                     std::span<const std::optional<Opinion>> /*opinions*/, const Job& job)
{
    Matrix sums = Matrix::zeros(static_cast<std::size_t>(std::ranges::max(labels)) + 1, rows.width);
    std::vector<float> values(rows.width);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows.unpack(row, values);
        for (std::size_t column = 0; column < rows.width; ++column) {
            sums.at(static_cast<std::size_t>(labels[row]), column) += values[column];
        }
    }
    const Embeddings means = Embeddings::of(sums);
    std::vector<Suspicion> suspicions;
    std::vector<float> cosines(means.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        job.throwIfStopped();
        for (std::size_t mean = 0; mean < means.size(); ++mean) {
            const auto product = static_cast<float>(dotProduct(rows.row(row), means.row(mean)));
            cosines[mean] = std::max(0.0F, product * rows.scales[row] * means.scales[mean]);
        }
        suspicions.push_back(suspicionOf(Opinion::of(cosines, labels[row])));
    }
    return suspicions;
}

} // namespace apn
