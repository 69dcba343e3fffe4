#pragma once

#include "core/base/job.h"
#include "core/sets/scores.h"

#include <QStringList>

namespace apn {

struct DatasetImage
{
    static constexpr std::size_t unlabelled = SIZE_MAX;

    QString path;
    QString name; ///< as the dataset lists it, from its image folder
    std::size_t classIndex = unlabelled;
    Split split = Split::None;
    bool copyOfTraining = false; ///< set by openDataset(): a test image with the bytes of a training image
};

struct Dataset
{
    QString source;      ///< the folder or the CSV file that was named
    QString imageFolder; ///< where the images' names start from
    std::string layout;  ///< in words, such as "CUB with the xlsa17 split"
    bool hasXlsaSplit = false;
    std::vector<std::string> classNames;
    std::string_view layoutKey;       ///< of the DatasetLayout that listed it
    std::vector<DatasetImage> images; ///< sorted by name
    std::vector<DatasetImage> absent; ///< listed, and taken out by removeAbsent()
    QStringList unreadableFolders;    ///< whose images are therefore not listed
    bool published = false;           ///< CUB, AWA2 or SUN, whose names identify their images
    bool hasOwnSplit = false; ///< set by readLabelledDataset(): it says itself which images are for training

    // Only where the layout has them and they are read.
    std::vector<std::string> attributeNames;
    Matrix attributeValues; ///< attributes x classes, from 0 to 1
};

/// An image as a layout lists it. An empty class name leaves it unlabelled.
struct LayoutRow
{
    QString name;
    QString className;
    Split split = Split::None;
};

/// Sets the dataset's images and classes, both sorted by name.
void setImages(Dataset& dataset, std::vector<LayoutRow> images);

/// The first of the paths that exists under `root`; empty if none does.
QString firstPresent(const QString& root, const QStringList& candidates);

/// Takes out the images that are not on disk, and keeps them as absent.
void removeAbsent(Dataset& dataset, const Job& job);

} // namespace apn
