#include "core/network/graph/backbone_graph.h"

#include "core/base/error.h"

namespace apn {

BackboneGraph graphOf(const Weights& weights, const Preprocessing& preprocessing)
{
    for (const auto family : {vitGraph, resNetGraph}) {
        if (std::optional<BackboneGraph> graph = family(weights, preprocessing.cropSide)) {
            return std::move(*graph);
        }
    }
    throw Error({}, "the backbone is of no known family");
}

} // namespace apn
