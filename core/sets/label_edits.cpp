#include "core/sets/label_edits.h"

namespace apn {

std::string editName(const ScoredImage& image)
{
    return image.name.empty() ? "row " + std::to_string(image.id + 1) : image.name;
}

void EditCounts::add(Edit edit)
{
    relabelled += edit == Edit::Relabelled ? 1 : 0;
    excluded += edit == Edit::Excluded ? 1 : 0;
}

std::string EditCounts::text() const
{
    return std::to_string(relabelled) + " relabelled and " + std::to_string(excluded) + " excluded";
}

const char* nameOf(Edit edit)
{
    return std::array{"", "accept", "relabel", "exclude"}.at(static_cast<std::size_t>(edit));
}

} // namespace apn
