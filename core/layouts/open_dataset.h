#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// Recognises the layout of a folder or a table, and lists every image, present or not. Throws Error.
Dataset listDataset(const QString& path, const Job& job = {});

/// The images that are present. Throws Error, also if there is none.
Dataset openDataset(const QString& path, const Job& job = {});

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
/// key.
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

    /// It has classes, and the model knows none of them.
    bool looksOod() const { return unknownClasses > 0 && seenClasses + unseenClasses == 0; }
    /// In a few sentences.
    std::string text() const;
};

DatasetSummary summarise(const Dataset& dataset, const Model& model);

} // namespace apn
