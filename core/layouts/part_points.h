#pragma once

#include "core/datasets/dataset.h"
#include "core/explain/parts.h"

#include <QHash>

namespace apn {

/// Where the parts are in a dataset's images.
struct PartPoints
{
    std::vector<std::string> names;
    QHash<QString, std::vector<PartPoint>> byImage; ///< by DatasetImage::name
};

/// CUB's parts/part_locs.txt, or a part_points.csv in the dataset's folder. It is empty where there is
/// neither. Throws Error with the file and the line.
PartPoints readPartPoints(const Dataset& dataset);

/// partsOfAttributes(), whatever the letter case and Unicode form of the attributes' names.
AttributeParts matchParts(std::span<const std::string> attributes, std::span<const std::string> parts);

} // namespace apn
