#include "core/layouts/image_index.h"

#include "core/files/image_files.h"

#include <QDir>

#include <algorithm>

namespace apn {
namespace {

QStringView withoutEnding(QStringView name)
{
    return isImageName(name) ? name.first(name.lastIndexOf(u'.')) : name;
}

/// What stays of a name in any spelling: macOS stores accents apart, and a spreadsheet makes 7 of 007.
QString looseKey(QStringView name, bool withFolder)
{
    const qsizetype start = name.lastIndexOf(u'/') + 1;
    QStringView stem = withoutEnding(name.sliced(start));
    if (std::ranges::all_of(stem, [](QChar letter) { return letter.isDigit(); })) {
        while (stem.size() > 1 && stem.front() == u'0') {
            stem = stem.sliced(1);
        }
    }
    const qsizetype folder = withFolder && start > 1 ? name.lastIndexOf(u'/', start - 2) + 1 : start;
    return QString(name.sliced(folder, start - folder).toString() + stem)
        .normalized(QString::NormalizationForm_C)
        .toCaseFolded();
}

/// How many letters they have in common at their ends.
qsizetype commonEnd(QStringView first, QStringView second)
{
    return std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first - first.rbegin();
}

} // namespace

ImageIndex::ImageIndex(std::span<const LayoutRow> images)
    : m_images(images)
{
}

std::vector<std::size_t> ImageIndex::find(const QString& name, const ImageScope& scope)
{
    const QString path =
        name.startsWith(u"../") ? QDir::cleanPath(scope.tableFolder + name) : scope.tableFolder + name;
    if (const auto exact = std::ranges::lower_bound(m_images, path, {}, &LayoutRow::name);
        exact != m_images.end() && exact->name == path) {
        return {static_cast<std::size_t>(exact - m_images.begin())};
    }
    const bool withFolder = name.lastIndexOf(u'/') > 0;
    QMultiHash<QString, std::size_t>& places = m_places.at(withFolder ? 1 : 0);
    if (places.isEmpty()) {
        places.reserve(std::ssize(m_images));
        for (std::size_t place = 0; place < m_images.size(); ++place) {
            places.insert(looseKey(m_images[place].name, withFolder), place);
        }
    }
    std::vector<std::size_t> best;
    std::pair bestFit(qsizetype{-1}, false);
    for (auto [entry, end] = std::as_const(places).equal_range(looseKey(name, withFolder)); entry != end;
         ++entry) {
        const LayoutRow& image = m_images[*entry];
        if (!image.name.startsWith(scope.within) || scope.split.value_or(image.split) != image.split) {
            continue;
        }
        // The slash makes 7 fit 7.jpg better than 07.jpg.
        const QString found = u'/' + image.name;
        const QString sought = u'/' + name;
        const std::pair fit(commonEnd(withoutEnding(found), withoutEnding(sought)), found.endsWith(sought));
        if (fit > bestFit) {
            best.clear();
            bestFit = fit;
        }
        if (fit == bestFit) {
            best.push_back(*entry);
        }
    }
    std::ranges::sort(best);
    return best;
}

bool ImageIndex::hasImagesIn(const QString& folder) const
{
    const auto first = std::ranges::lower_bound(m_images, folder, {}, &LayoutRow::name);
    return first != m_images.end() && first->name.startsWith(folder);
}

QString pathInCell(QString cell)
{
    return QDir::cleanPath(cell.replace(u'\\', u'/'));
}

} // namespace apn
