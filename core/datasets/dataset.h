#pragma once

#include "core/base/job.h"
#include "core/images/sample_depth.h"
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
    Edit edit = Edit::None;
};

struct Dataset
{
    QString source;      ///< the folder, the archive or the table that was named
    QString imageFolder; ///< where the images' names start from
    std::string layout;  ///< in words, such as "CUB with the xlsa17 split"
    bool hasXlsaSplit = false;
    std::vector<std::string> classNames;
    std::string_view layoutKey;       ///< of the DatasetLayout that listed it
    std::vector<DatasetImage> images; ///< sorted by name
    std::vector<DatasetImage> absent; ///< listed, and taken out by removeAbsent()
    QStringList unreadableFolders;    ///< whose images are therefore not listed
    bool allPresent = false;          ///< the listing has found that none is absent
    bool published = false;           ///< CUB, AWA2 or SUN, whose names identify their images
    SampleDepth depth;                ///< once the absent images are taken out
    bool hasOwnSplit = false; ///< set by readLabelledDataset(): it says itself which images are for training

    // How it was understood, for the user.
    std::vector<std::string> notes;      ///< sentences
    std::vector<std::string> passedOver; ///< each a name or a count, and why
    QStringList labelFiles;              ///< the tables that its labels or splits come from
    /// Where classes are numbers or ids: for each, the words that the dataset has for it, if any.
    std::vector<std::string> classWords;

    // Only where the layout has them and they are read.
    std::vector<std::string> attributeNames;
    Matrix attributeValues; ///< attributes x classes, from 0 to 1
};

/// What the user says where a dataset can be read in several ways. Each is an option of `apnscope list`.
struct ListingChoices
{
    enum class Folders : std::uint8_t { Unsaid, Classes, Splits };

    Folders folders = Folders::Unsaid; ///< what the top folders are. If it is said, no table is read
    QString labelColumn;
    QString testSplit;   ///< a value of the split column. Other unknown ones are then for training
    QString imageFolder; ///< from the dataset's folder: the one whose images a table names
    bool skipsMultiLabel = false;
};

/// The advice for a refusal: the user can do `byHand`, or give `apnscope list` the `option`.
QString listingAdvice(const QString& byHand, const QString& option);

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

QStringList pathsOf(const Dataset& dataset);

} // namespace apn
