#pragma once

#include "core/domain/array.h"

#include <QString>

namespace apn {

enum class Split : std::uint8_t {
    None,       ///< the split does not list the image
    Train,      ///< may be trained on
    Validation, ///< may be trained on; its class is one that the split suggests as a stand-in for unseen ones
    Test,
};

struct DatasetImage
{
    QString path;
    QString name; ///< as the dataset lists it, relative to its images folder
    std::size_t classIndex = 0;
    Split split = Split::None;
};

/// Labelled images of classes that are described by attributes.
struct Dataset
{
    QString folder;
    std::vector<std::string> attributeNames;
    std::vector<std::string> classNames;
    Matrix attributeValues;           ///< attributes x classes, from 0 to 1
    std::vector<DatasetImage> images; ///< those that are present, sorted by name
    std::size_t listedImages = 0;     ///< present or not
};

} // namespace apn
