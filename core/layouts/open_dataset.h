#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// Recognises the layout of a folder, an archive or a table, and lists every image, present or not. Throws
/// Error.
Dataset listDataset(const QString& path, const Job& job = {}, const ListingChoices& choices = {});

/// The images that are present, and their bit depth. Throws Error, also if there is none.
Dataset listPresentImages(const QString& path, const Job& job, const ListingChoices& choices = {});

/// The same, with the test images marked that are copies of training images.
Dataset openDataset(const QString& path, const Job& job = {});

/// Whether it has test images to be judged on. Those without labels do not count if other images have them.
bool hasTestSplit(const Dataset& dataset);

/// Its name, and the dataset's words for it if there are any.
std::string classInWords(const Dataset& dataset, std::size_t index);

/// "1 image" or "2 images".
std::string counted(std::size_t count, const char* one, const char* several);

/// A dataset's classes, joined to a model's by name.
struct ClassJoin
{
    /// The model's classes and attributes, then the dataset's classes that the model lacks.
    Vocabulary vocabulary;
    std::vector<std::int32_t> indices; ///< of each of the dataset's classes in the vocabulary

    std::int32_t trueClassOf(const DatasetImage& image) const
    {
        return image.classIndex == DatasetImage::unlabelled ? noIndex : indices[image.classIndex];
    }
};

/// An equal name joins first, and then one with the same nameKey(), if no other class of the model has that
/// key. If no name joins, the dataset's words for its classes are tried.
ClassJoin joinClasses(const Dataset& dataset, const Model& model);

/// What was found. Classes count only if an image of them is present.
struct DatasetSummary
{
    std::string layout;
    std::size_t images = 0;
    std::size_t absent = 0;
    std::size_t training = 0;
    std::size_t test = 0;
    std::size_t copies = 0; ///< of those, the ones with the bytes of a training image
    std::size_t unlabelled = 0;
    std::size_t seenClasses = 0; ///< by the model
    std::size_t unseenClasses = 0;
    std::size_t unknownClasses = 0;
    std::vector<std::string>
        details; ///< sentences on the classes, on how it was read, and on what was passed over

    /// It has classes, and the model knows none of them.
    bool looksOod() const { return unknownClasses > 0 && seenClasses + unseenClasses == 0; }
    /// The counts, in a few sentences.
    std::string text() const;
};

DatasetSummary summarise(const Dataset& dataset, const Model& model);

} // namespace apn
