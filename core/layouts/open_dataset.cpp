#include "core/layouts/open_dataset.h"

#include "core/datasets/archive_cache.h"
#include "core/datasets/edit_table.h"
#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/files/fingerprints.h"
#include "core/files/image_files.h"
#include "core/layouts/layouts.h"

#include <QFileInfo>

#include <format>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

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

DatasetLayout layoutAt(const QString& path)
{
    return (
        *std::ranges::find_if(datasetLayouts, [&](const auto layout) { return layout().detect(path); }))();
}

std::vector<std::size_t> placesInModel(const Dataset& dataset, const Model& model)
{
    std::vector<std::size_t> places = placesOf(dataset.classNames, model.classes.names);
    if (dataset.classWords.empty() || std::ranges::count(places, noPlace) < std::ssize(places)) {
        return places;
    }
    return placesOf(dataset.classWords, model.classes.names);
}

std::vector<std::string> detailsOf(const Dataset& dataset)
{
    constexpr std::size_t mostShown = 6;
    std::set<std::size_t> present;
    std::ranges::transform(dataset.images, std::inserter(present, present.end()), &DatasetImage::classIndex);
    present.erase(DatasetImage::unlabelled);
    std::vector<std::string> classes;
    std::ranges::transform(present, std::back_inserter(classes),
                           [&](std::size_t index) { return classInWords(dataset, index); });
    std::vector<std::string> details;
    if (!classes.empty()) {
        details.push_back(std::format("Classes: {}.", listed(classes, mostShown)));
    }
    if (const auto count = std::ranges::count(dataset.images, Split::Validation, &DatasetImage::split);
        count > 0) {
        details.push_back(std::format("Of the training images, the val split has {}.", count));
    }
    details.insert(details.end(), dataset.notes.begin(), dataset.notes.end());
    if (!dataset.passedOver.empty()) {
        details.push_back(std::format("Passed over: {}.", listed(dataset.passedOver, mostShown)));
    }
    return details;
}

} // namespace

std::string counted(std::size_t count, const char* one, const char* several)
{
    return std::format("{} {}", count, count == 1 ? one : several);
}

QStringList foldersInside(const QString& folder)
{
    constexpr qsizetype deepest = 8; // a link may lead in a circle
    QStringList folders;
    for (QString inner = folder; !inner.isEmpty() && folders.size() < deepest; inner = soleSubfolder(inner)) {
        folders.append(inner);
    }
    return folders;
}

LayoutPlace findLayout(const QString& path, const Job& job)
{
    const QString top = unpacked(path, job);
    if (layoutAt(top).key == folderLayout().key) {
        for (const QString& folder : foldersInside(top)) {
            if (const DatasetLayout layout = layoutAt(folder); layout.published) {
                return {.layout = layout, .path = folder};
            }
        }
    }
    return {.layout = layoutAt(top), .path = top};
}

Dataset listDataset(const QString& path, const Job& job, const ListingChoices& choices)
{
    refuseEditTable(path);
    QStringList notFiles;
    const QString folder = unpacked(path, job, &notFiles);
    const auto [layout, place] = findLayout(folder, job);
    Dataset dataset;
    try {
        dataset = layout.list(place, choices, job);
    } catch (const Error& error) {
        throw error.file() == folder.toStdString() ? error.inFile(path.toStdString()) : error;
    }
    if (!choices.labelColumn.isEmpty() && dataset.labelFiles.isEmpty()) {
        throw fileError(path, u"no table of its images has a column called %1"_s.arg(choices.labelColumn));
    }
    if (!choices.testSplit.isEmpty() &&
        std::ranges::count(dataset.images, Split::Test, &DatasetImage::split) == 0) {
        throw fileError(path, u"no row has %1 in a column called split"_s.arg(choices.testSplit));
    }
    dataset.source = path;
    dataset.layoutKey = layout.key;
    dataset.published = layout.published;
    dataset.layout += isArchivePath(path) ? ", in an archive" : "";
    passOver(dataset, notFiles, "links that lead to no file of the archive, or special files");
    passOver(dataset, dataset.unreadableFolders, "cannot be read");
    return dataset;
}

Dataset listPresentImages(const QString& path, const Job& job, const ListingChoices& choices)
{
    Dataset dataset = listDataset(path, job, choices);
    if (dataset.images.empty()) {
        throw fileError(path, u"it lists no images"_s);
    }
    const QString first = dataset.images.front().path;
    removeAbsent(dataset, job);
    if (dataset.images.empty()) {
        throw fileError(path, u"none of the images that it lists is present"_s,
                        u"The first was looked for at " + first);
    }
    QStringList missing;
    std::ranges::transform(dataset.absent, std::back_inserter(missing), &DatasetImage::name);
    passOver(dataset, missing, "listed but missing");
    dataset.depth = settleSampleDepth(pathsOf(dataset), job);
    return dataset;
}

Dataset openDataset(const QString& path, const Job& job)
{
    Dataset dataset = listPresentImages(path, job);
    markCopiesOfTraining(dataset, job);
    return dataset;
}

bool hasTestSplit(const Dataset& dataset)
{
    const auto isLabelled = [](const DatasetImage& image) {
        return image.classIndex != DatasetImage::unlabelled;
    };
    const bool hasLabels = std::ranges::any_of(dataset.images, isLabelled);
    return std::ranges::any_of(dataset.images, [&](const DatasetImage& image) {
        return image.split == Split::Test && (isLabelled(image) || !hasLabels);
    });
}

std::string classInWords(const Dataset& dataset, std::size_t index)
{
    const std::string& name = dataset.classNames[index];
    return dataset.classWords.empty() ? name : std::format("{} ({})", name, dataset.classWords[index]);
}

ClassJoin joinClasses(const Dataset& dataset, const Model& model)
{
    ClassJoin join{.vocabulary = {.classes = model.classes.names,
                                  .attributes = model.attributeNames,
                                  .traits = model.classes.traits}};
    for (const bool seen : model.classes.seen) {
        join.vocabulary.familiarity.push_back(seen ? Familiarity::Seen : Familiarity::Unseen);
    }
    const std::vector<std::size_t> places = placesInModel(dataset, model);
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
    DatasetSummary summary{.layout = dataset.layout,
                           .images = dataset.images.size(),
                           .absent = dataset.absent.size(),
                           .details = detailsOf(dataset)};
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
        words += ", none known to the model.";
    } else {
        words += std::format(": {} seen by the model, {} unseen", seenClasses, unseenClasses);
        words += unknownClasses > 0
                     ? std::format(", {} unknown to it and left out of accuracy.", unknownClasses)
                     : ".";
    }
    return unlabelled > 0 ? std::format("{} Without a label: {}.", words, unlabelled) : words;
}

} // namespace apn
