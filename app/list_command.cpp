#include "app/commands.h"
#include "app/output/console.h"
#include "app/output/shared_output.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/layouts/open_dataset.h"
#include "core/layouts/split_words.h"

#include <QDir>

#include <format>
#include <numeric>

namespace apn {
namespace {

constexpr std::array listedSplits{Split::Train, Split::Validation, Split::Test, Split::None};

/// A class's images in each of listedSplits.
struct SplitCounts
{
    std::array<std::size_t, listedSplits.size()> counts{};

    void add(Split split) { ++counts.at(std::ranges::find(listedSplits, split) - listedSplits.begin()); }
    std::size_t total() const { return std::reduce(counts.begin(), counts.end()); }
};

struct Census
{
    std::vector<SplitCounts> classes;
    SplitCounts unlabelled;
    SplitCounts all;

    explicit Census(const Dataset& dataset)
        : classes(dataset.classNames.size())
    {
        for (const DatasetImage& image : dataset.images) {
            (image.classIndex == DatasetImage::unlabelled ? unlabelled : classes[image.classIndex])
                .add(image.split);
            all.add(image.split);
        }
    }
};

const char* splitHeading(std::size_t index)
{
    return listedSplits.at(index) == Split::None ? "none" : nameOf(listedSplits.at(index));
}

OrderedJson splitsAsJson(const SplitCounts& counts)
{
    OrderedJson json = OrderedJson::object();
    for (std::size_t index = 0; index < listedSplits.size(); ++index) {
        json[splitHeading(index)] = counts.counts.at(index);
    }
    return json;
}

std::string listingAsJson(const Dataset& dataset, const Census& census)
{
    OrderedJson classes = OrderedJson::array();
    for (std::size_t index = 0; const SplitCounts& counts : census.classes) {
        if (counts.total() > 0) {
            classes.push_back({{"name", dataset.classNames[index]},
                               {"words", dataset.classWords.empty() ? OrderedJson()
                                                                    : OrderedJson(dataset.classWords[index])},
                               {"images", counts.total()},
                               {"splits", splitsAsJson(counts)}});
        }
        ++index;
    }
    std::vector<std::string> labelFiles;
    std::ranges::transform(dataset.labelFiles, std::back_inserter(labelFiles), &QString::toStdString);
    return OrderedJson{
        {"path", dataset.source.toStdString()},
        {"layout", dataset.layout},
        {"image_folder", dataset.imageFolder.toStdString()},
        {"images", dataset.images.size()},
        {"unlabelled", census.unlabelled.total()},
        {"missing", dataset.absent.size()},
        {"bit_depth", dataset.depth.bits > 0 ? OrderedJson(dataset.depth.bits) : OrderedJson()},
        {"splits", splitsAsJson(census.all)},
        {"classes", classes},
        {"label_files", labelFiles},
        {"notes", dataset.notes},
        {"passed_over", dataset.passedOver}}
        .dump();
}

std::string listingAsText(const Dataset& dataset, const Census& census)
{
    const auto classCount = std::ranges::count_if(census.classes, &SplitCounts::total);
    std::string text =
        std::format("{}: {} in {}.\n", dataset.layout, counted(dataset.images.size(), "image", "images"),
                    counted(classCount, "class", "classes"));
    for (const std::string& note : dataset.notes) {
        text += printable(note) + '\n';
    }
    text += dataset.depth.bits > 0 ? dataset.depth.text() + '\n' : "";
    // A dataset without splits needs no columns for them.
    const auto addRow = [&](const auto& cell, const auto& total, const std::string& name) {
        text += std::format("\n{:>9}", total);
        for (std::size_t index = 0;
             index < listedSplits.size() && census.all.counts.back() < census.all.total(); ++index) {
            text += census.all.counts.at(index) > 0 ? std::format("{:>9}", cell(index)) : "";
        }
        text += "  " + printable(name);
    };
    const auto addCounts = [&](const SplitCounts& counts, const std::string& name) {
        if (counts.total() > 0) {
            addRow([&](std::size_t index) { return counts.counts.at(index); }, counts.total(), name);
        }
    };
    addRow(
        [](std::size_t index) {
            return listedSplits.at(index) == Split::None ? "no split" : splitHeading(index);
        },
        "images", "class");
    for (std::size_t index = 0; index < census.classes.size(); ++index) {
        addCounts(census.classes[index], classInWords(dataset, index));
    }
    addCounts(census.unlabelled, "(no label)");
    addCounts(census.all, "(all)");
    text += dataset.passedOver.empty() ? "" : "\n\nPassed over:";
    for (const std::string& line : dataset.passedOver) {
        text += "\n  " + printable(line);
    }
    return text;
}

void writeImageTable(const Dataset& dataset, const QString& path)
{
    // A dataset's own table must not be lost to a slip of the hand.
    if (QFileInfo::exists(path)) {
        throw fileError(path, QStringLiteral("the file exists, and list never replaces one"),
                        QStringLiteral("Give another name."));
    }
    const QDir folder(QFileInfo(path).absoluteDir().canonicalPath());
    const QDir images(QDir(dataset.imageFolder).canonicalPath());
    std::string text = "path,label,split\n";
    for (const DatasetImage& image : dataset.images) {
        const bool labelled = image.classIndex != DatasetImage::unlabelled;
        text += std::format(
            "{},{},{}\n", csvCell(folder.relativeFilePath(images.filePath(image.name)).toStdString()),
            labelled ? csvCell(dataset.classNames[image.classIndex]) : "", nameOf(image.split));
    }
    writeFile(path, text);
}

} // namespace

int run(const ListArguments& arguments)
{
    Console console;
    const Dataset dataset = listPresentImages(arguments.dataset, console.job(), arguments.choices);
    if (!arguments.output.isEmpty()) {
        writeImageTable(dataset, arguments.output);
    }
    const Census census(dataset);
    printResult(arguments.json ? listingAsJson(dataset, census) : listingAsText(dataset, census));
    return dataset.unreadableFolders.isEmpty() ? exitSuccess : exitFailure;
}

} // namespace apn
