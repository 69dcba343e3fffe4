#include "ui/document/tags.h"

namespace apn {

const std::set<std::string>* tagsOf(const SetTags* tags, const ScoredImage& image)
{
    if (tags == nullptr) {
        return nullptr;
    }
    // A filter asks for every image, so its name is not copied.
    const auto found = image.name.empty() ? tags->find(editName(image)) : tags->find(image.name);
    return found == tags->end() ? nullptr : &found->second;
}

std::string tagText(const SetTags* tags, const ScoredImage& image)
{
    std::string text;
    if (const std::set<std::string>* own = tagsOf(tags, image)) {
        for (const std::string& tag : *own) {
            text += (text.empty() ? "" : "; ") + tag;
        }
    }
    return text;
}

} // namespace apn
