#include "core/layouts/folder_tree.h"

#include "core/datasets/name_matching.h"
#include "core/layouts/split_words.h"

#include <algorithm>

namespace apn {

std::vector<ListedFolder> ListedFolder::subfolders() const
{
    std::vector<ListedFolder> folders;
    for (auto image = images.begin(); image != images.end();) {
        const qsizetype slash = image->name.indexOf(u'/', path.size());
        if (slash < 0) {
            ++image;
            continue;
        }
        const QString inner = image->name.first(slash + 1);
        const auto end = std::partition_point(
            image, images.end(), [&](const LayoutRow& row) { return row.name.startsWith(inner); });
        folders.push_back(
            {.name = inner.sliced(path.size()).chopped(1), .path = inner, .images = {image, end}});
        image = end;
    }
    return folders;
}

std::size_t ListedFolder::looseCount() const
{
    return std::ranges::count_if(
        images, [&](const LayoutRow& image) { return image.name.indexOf(u'/', path.size()) < 0; });
}

ListedFolder ListedFolder::unwrapped() const
{
    ListedFolder folder = *this;
    for (auto inner = subfolders(); inner.size() == 1 && inner.front().onlyRepeats(folder.name);
         inner = folder.subfolders()) {
        folder = inner.front();
    }
    return folder;
}

bool ListedFolder::onlyRepeats(const QString& outerName) const
{
    const QStringList words = wordsInName(name);
    const bool hasLetters = std::ranges::any_of(
        words, [](const QString& word) { return word.size() > 1 && word.front().isLetter(); });
    return name.compare(outerName, Qt::CaseInsensitive) == 0 || (hasLetters && arePlainWords(words));
}

QStringList namesOf(std::span<const ListedFolder> folders)
{
    QStringList names;
    std::ranges::transform(folders, std::back_inserter(names), &ListedFolder::name);
    return names;
}

std::string someOf(const QStringList& names)
{
    std::vector<std::string> texts;
    std::ranges::transform(names, std::back_inserter(texts), &QString::toStdString);
    return listed(texts, 5);
}

} // namespace apn
