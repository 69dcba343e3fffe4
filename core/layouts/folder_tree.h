#pragma once

#include "core/datasets/dataset.h"

#include <span>

namespace apn {

/// A folder as a listing shows it: the run of images, sorted by name, that lie in it at any depth.
struct ListedFolder
{
    QString name;
    QString path; ///< from the dataset's folder, with a slash at its end unless it is that folder
    std::span<LayoutRow> images;

    std::vector<ListedFolder> subfolders() const;
    /// How many images lie directly in it.
    std::size_t looseCount() const;
    /// The folder itself, or the innermost of a chain such as train/train/images/ that only wraps its
    /// content.
    ListedFolder unwrapped() const;
    /// Whether its name says nothing more than that of the folder around it.
    bool onlyRepeats(const QString& outerName) const;
};

QStringList namesOf(std::span<const ListedFolder> folders);

/// "a, b, c and 5 more".
std::string someOf(const QStringList& names);

} // namespace apn
