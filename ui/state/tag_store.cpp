#include "ui/state/tag_store.h"

#include "core/domain/scores.h"

#include <ranges>

namespace apn {

std::string tagNameOf(const ScoredImage& image)
{
    return image.name.empty() ? "row " + std::to_string(image.id + 1) : image.name;
}

const std::set<std::string>* tagsOf(const SetTags* tags, const ScoredImage& image)
{
    if (tags == nullptr) {
        return nullptr;
    }
    // A filter asks for every image, so its name is not copied.
    const auto found = image.name.empty() ? tags->find(tagNameOf(image)) : tags->find(image.name);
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

void TagStore::replace(Tags tags)
{
    std::erase_if(tags, [](const auto& set) { return set.second.empty(); });
    m_tags = std::make_shared<const Tags>(std::move(tags));
    emit changed();
}

const SetTags* TagStore::of(const QString& setPath) const
{
    const auto found = m_tags->find(setPath);
    return found == m_tags->end() ? nullptr : &found->second;
}

QStringList TagStore::names() const
{
    std::set<std::string> used;
    for (const std::set<std::string>& tags :
         *m_tags | std::views::values | std::views::join | std::views::values) {
        used.insert(tags.begin(), tags.end());
    }
    QStringList list;
    std::ranges::transform(used, std::back_inserter(list), QString::fromStdString);
    return list;
}

void TagStore::setTag(const std::map<QString, std::vector<std::string>>& images, const std::string& tag,
                      bool present)
{
    Tags tags = *m_tags;
    for (const auto& [path, names] : images) {
        SetTags& set = tags[path];
        for (const std::string& name : names) {
            if (present) {
                set[name].insert(tag);
            } else if (set[name].erase(tag); set[name].empty()) {
                set.erase(name);
            }
        }
    }
    replace(std::move(tags));
}

void TagStore::moveSet(const QString& from, const QString& to)
{
    Tags tags = *m_tags;
    for (auto& [name, moved] : std::exchange(tags[from], {})) {
        tags[to][name].merge(moved);
    }
    replace(std::move(tags));
}

} // namespace apn
