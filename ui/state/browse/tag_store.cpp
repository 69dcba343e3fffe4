#include "ui/state/browse/tag_store.h"

#include <ranges>

namespace apn {

void TagStore::replace(AllTags tags)
{
    std::erase_if(tags, [](const auto& set) { return set.second.empty(); });
    m_tags = std::make_shared<const AllTags>(std::move(tags));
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
    AllTags tags = *m_tags;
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
    AllTags tags = *m_tags;
    for (auto& [name, moved] : std::exchange(tags[from], {})) {
        tags[to][name].merge(moved);
    }
    replace(std::move(tags));
}

} // namespace apn
