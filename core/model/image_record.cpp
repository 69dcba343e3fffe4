#include "core/model/image_record.h"

#include <algorithm>
#include <array>

namespace apn {

const char* nameOf(Exposure exposure)
{
    return std::array{"", "calibrated", "trained"}.at(static_cast<std::size_t>(exposure));
}

ImageSet::ImageSet(std::vector<Fingerprint> fingerprints)
    : m_ascending(std::move(fingerprints))
{
    std::erase(m_ascending, 0);
    std::ranges::sort(m_ascending);
    m_ascending.erase(std::ranges::unique(m_ascending).begin(), m_ascending.end());
}

void ImageSet::add(std::span<const ImagePrint> images)
{
    for (const auto& [content, name] : images) {
        m_ascending.insert(m_ascending.end(), {content, name});
    }
    *this = ImageSet(std::move(m_ascending));
}

bool ImageSet::contains(ImagePrint image) const
{
    return std::ranges::binary_search(m_ascending, image.content) ||
           std::ranges::binary_search(m_ascending, image.name);
}

Exposure ImageRecord::exposureOf(ImagePrint image) const
{
    if (trained.contains(image)) {
        return Exposure::Trained;
    }
    return calibrated.contains(image) ? Exposure::Calibrated : Exposure::None;
}

} // namespace apn
