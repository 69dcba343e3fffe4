#pragma once

#include "core/base/job.h"
#include "core/embeddings/embeddings.h"

#include <optional>

namespace apn {

/// What a classifier that has not learned from an image makes of its label.
struct Opinion
{
    float ofLabel = 0;      ///< the label's probability
    std::int32_t rival = 0; ///< the likeliest other class
    float ofRival = 0;

    /// From the probabilities of two classes or more.
    static Opinion of(std::span<const float> probabilities, std::int32_t label);
};

struct Suspicion
{
    float score = 0;            ///< from 0 to 1, and higher where the label is likelier to be wrong
    std::int32_t suggested = 0; ///< the best class other than the label
};

/// Where nothing else is known of the image.
Suspicion suspicionOf(const Opinion& opinion);

/// For each row. The labels are from 0 and need not all occur, but two must. A row is judged by heads that
/// were fitted without it, and by the classifier's opinion, which is absent if the classifier has learned
/// from the row or lacks its class. Throws Cancelled.
std::vector<Suspicion> suspectLabels(const Embeddings& rows, std::span<const std::int32_t> labels,
                                     std::span<const std::optional<Opinion>> opinions, const Job& job = {});

} // namespace apn
