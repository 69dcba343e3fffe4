#include "core/datasets/dataset.h"

#include <QDir>

#include <algorithm>
#include <utility>

namespace apn {

QString listingAdvice(const QString& byHand, const QString& option)
{
    return QStringLiteral("%1. Or run \"apnscope list PATH %2 -o images.csv\", and open that table.")
        .arg(byHand, option);
}

void setImages(Dataset& dataset, std::vector<LayoutRow> images)
{
    std::map<QString, std::size_t> classes;
    for (const LayoutRow& image : images) {
        if (!image.className.isEmpty()) {
            classes.try_emplace(image.className);
        }
    }
    for (auto& [name, index] : classes) {
        index = dataset.classNames.size();
        dataset.classNames.push_back(name.toStdString());
    }
    if (!std::ranges::is_sorted(images, {}, &LayoutRow::name)) {
        std::ranges::stable_sort(images, {}, &LayoutRow::name);
    }
    const QDir folder(dataset.imageFolder);
    for (const LayoutRow& image : images) {
        dataset.images.push_back(
            {.path = folder.filePath(image.name),
             .name = image.name,
             .classIndex = image.className.isEmpty() ? DatasetImage::unlabelled : classes.at(image.className),
             .split = image.split});
    }
}

QString firstPresent(const QString& root, const QStringList& candidates)
{
    const QDir folder(root);
    const auto found =
        std::ranges::find_if(candidates, [&](const QString& path) { return folder.exists(path); });
    return found == candidates.end() ? QString() : folder.filePath(*found);
}

QStringList pathsOf(const Dataset& dataset)
{
    QStringList paths;
    std::ranges::transform(dataset.images, std::back_inserter(paths), &DatasetImage::path);
    return paths;
}

void removeAbsent(Dataset& dataset, const Job& job)
{
    if (dataset.allPresent) {
        return;
    }
    for (DatasetImage& image : std::exchange(dataset.images, {})) {
        job.throwIfStopped();
        (QFile::exists(image.path) ? dataset.images : dataset.absent).push_back(std::move(image));
    }
}

} // namespace apn
