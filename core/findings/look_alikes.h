#pragma once

#include "core/explain/subject.h"
#include "core/findings/stored_rows.h"

namespace apn {

/// What the images are to be like.
struct Query
{
    std::vector<std::int8_t> codes; ///< of its embedding
    std::vector<Peak> peaks;
};

/// A part of the upright photograph, in its pixels.
struct PhotoRegion
{
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;

    bool operator==(const PhotoRegion&) const = default;
};

/// From its run. Nothing if that has no embedding for it. Throws Error.
std::optional<Query> queryOf(const ScoredInput& input, const RankedRow& entry);

/// From the network. Of a region it sees nothing else. Throws
/// Error.
Query queryOf(const RgbImage& photo, const std::optional<PhotoRegion>& region, const Model& model,
              const BatchRunner& network, const CropWish& crop);

struct LookAlike
{
    const RankedRow* entry = nullptr;
    float similarity = 0; ///< the cosine
};

/// The most similar first. It compares with every row. Throws Error if the query is another model's.
std::vector<LookAlike> lookAlikes(const Embedded& embedded, const Query& query, std::size_t most,
                                  const Wanted& wanted);

} // namespace apn
