#include "core/embeddings/duplicates.h"

#include <map>

namespace apn {

std::vector<std::uint32_t> firstCopies(std::span<const Sketch> sketches, const Job& job)
{
    std::vector<std::uint32_t> firsts;
    std::map<Sketch, std::uint32_t> known;
    for (const Sketch& sketch : sketches) {
        job.throwIfStopped();
        firsts.push_back(known.try_emplace(sketch, static_cast<std::uint32_t>(firsts.size())).first->second);
    }
    return firsts;
}

} // namespace apn
