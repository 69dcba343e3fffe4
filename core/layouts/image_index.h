#pragma once

#include "core/datasets/dataset.h"

#include <QMultiHash>

#include <span>

namespace apn {

/// Where the images are that a table may mean.
struct ImageScope
{
    QString tableFolder; ///< from the dataset's folder, with a slash at its end unless it is that folder
    QString within;      ///< the same for the folder that they must be in
    std::optional<Split> split; ///< that their folders must give them
};

/// Finds the images that a table's cell names, although it may lack their folder or their ending.
class ImageIndex
{
public:
    /// The images are sorted by name, and must outlive it with their names.
    explicit ImageIndex(std::span<const LayoutRow> images);

    /// Their places. There are several only if nothing tells them apart.
    std::vector<std::size_t> find(const QString& name, const ImageScope& scope);
    const LayoutRow& at(std::size_t place) const { return m_images[place]; }
    bool hasImagesIn(const QString& folder) const;

private:
    std::span<const LayoutRow> m_images;
    /// By the file's name alone, and together with its folder's. Each is made when it is first needed.
    std::array<QMultiHash<QString, std::size_t>, 2> m_places;
};

/// A table's cell as a path with forward slashes and no detours.
QString pathInCell(QString cell);

} // namespace apn
