#include "core/layouts/open_dataset.h"

#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/files/fingerprints.h"
#include "core/layouts/layouts.h"

#include <QFileInfo>

#include <format>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

std::string counted(std::size_t count, const char* one, const char* several)
{
    return std::format("{} {}", count, count == 1 ? one : several);
}

void markCopiesOfTraining(Dataset& dataset, const Job& job)
{
    QStringList paths;
    std::vector<DatasetImage*> tests;
    for (DatasetImage& image : dataset.images) {
        if (isTrainable(image.split)) {
            paths.append(image.path);
        } else if (image.split == Split::Test) {
            tests.push_back(&image);
        }
    }
    const qsizetype training = paths.size();
    if (training == 0 || tests.empty()) {
        return;
    }
    std::ranges::transform(tests, std::back_inserter(paths), &DatasetImage::path);
    const std::vector<qsizetype> firsts = firstWithSameBytes(paths, job, training);
    for (qsizetype index = training; DatasetImage* image : tests) {
        image->copyOfTraining = firsts[index++] < training;
    }
}

} // namespace

DatasetLayout layoutAt(const QString& path)
{
    return (
        *std::ranges::find_if(datasetLayouts, [&](const auto layout) { return layout().detect(path); }))();
}

Dataset listDataset(const QString& path, const Job& job)
{
    const DatasetLayout layout = layoutAt(path);
    Dataset dataset = layout.list(path, job);
    dataset.layoutKey = layout.key;
    dataset.published = layout.published;
    return dataset;
}

Dataset openDataset(const QString& path, const Job& job)
{
    Dataset dataset = listDataset(path, job);
    if (dataset.images.empty()) {
        throw fileError(path, u"it lists no images"_s);
    }
    const QString first = dataset.images.front().path;
    removeAbsent(dataset, job);
    if (dataset.images.empty()) {
        throw fileError(path, u"none of the images that it lists is present"_s,
                        u"The first was looked for at " + first);
    }
    markCopiesOfTraining(dataset, job);
    return dataset;
}

ClassJoin joinClasses(const Dataset& dataset, const Model& model)
{
    ClassJoin join{.vocabulary = {.classes = model.classes.names,
                                  .attributes = model.attributeNames,
                                  .traits = model.classes.traits}};
    for (const bool seen : model.classes.seen) {
        join.vocabulary.familiarity.push_back(seen ? Familiarity::Seen : Familiarity::Unseen);
    }
    const std::vector<std::size_t> places = placesOf(dataset.classNames, model.classes.names);
    for (const std::string& name : dataset.classNames) {
        if (const std::size_t place = places[join.indices.size()]; place != noPlace) {
            join.indices.push_back(static_cast<std::int32_t>(place));
        } else {
            join.indices.push_back(static_cast<std::int32_t>(join.vocabulary.classes.size()));
            join.vocabulary.classes.push_back(name);
            join.vocabulary.familiarity.push_back(Familiarity::Unknown);
        }
    }
    return join;
}

DatasetSummary summarise(const Dataset& dataset, const Model& model)
{
    const ClassJoin join = joinClasses(dataset, model);
    DatasetSummary summary{
        .layout = dataset.layout, .images = dataset.images.size(), .absent = dataset.absent.size()};
    std::set<std::int32_t> classes;
    for (const DatasetImage& image : dataset.images) {
        summary.training += isTrainable(image.split) ? 1 : 0;
        summary.test += image.split == Split::Test ? 1 : 0;
        summary.copies += image.copyOfTraining ? 1 : 0;
        summary.unlabelled += image.classIndex == DatasetImage::unlabelled ? 1 : 0;
        classes.insert(join.trueClassOf(image));
    }
    classes.erase(noIndex);
    for (const std::int32_t index : classes) {
        const Familiarity familiarity = join.vocabulary.familiarity[index];
        summary.seenClasses += familiarity == Familiarity::Seen ? 1 : 0;
        summary.unseenClasses += familiarity == Familiarity::Unseen ? 1 : 0;
    }
    summary.unknownClasses = classes.size() - summary.seenClasses - summary.unseenClasses;
    return summary;
}

std::string DatasetSummary::text() const
{
    std::string words = layout + ": " + counted(images, "image", "images");
    if (training + test > 0) {
        words += std::format(" ({} training, {} test)", training, test);
    }
    words += absent > 0 ? std::format(", and {} listed but missing.", absent) : ".";
    if (copies > 0) {
        words += std::format(" Test images that are copies of training images, and do not count as test: {}.",
                             copies);
    }
    const std::size_t classes = seenClasses + unseenClasses + unknownClasses;
    if (classes == 0) {
        return words + " No labels were found, so there is no accuracy and no reliability diagram.";
    }
    words += " " + counted(classes, "class", "classes");
    if (looksOod()) {
        return words + ", none known to the model.";
    }
    words += std::format(": {} seen by the model, {} unseen", seenClasses, unseenClasses);
    words += unknownClasses > 0 ? std::format(", {} unknown to it and left out of accuracy.", unknownClasses)
                                : ".";
    return unlabelled > 0 ? std::format("{} Without a label: {}.", words, unlabelled) : words;
}

} // namespace apn
