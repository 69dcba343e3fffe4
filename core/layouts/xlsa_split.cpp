#include "core/layouts/xlsa_split.h"

#include "core/datasets/mat_file.h"
#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"

#include <algorithm>
#include <cmath>

using namespace Qt::StringLiterals;

namespace apn {

QString findXlsaSplit(const QString& root, const QString& dataset)
{
    const QString archived = u"xlsa17/data/%1/att_splits.mat"_s.arg(dataset);
    return firstPresent(root, {u"att_splits.mat"_s, u"../att_splits.mat"_s, archived, u"../" + archived});
}

std::size_t xlsaImageCount(const QString& path)
{
    std::size_t count = 0;
    for (const char* name : {"trainval_loc", "test_seen_loc", "test_unseen_loc"}) {
        count += readMatNumbers(path, name).size();
    }
    return count;
}

std::vector<Split> readXlsaSplit(const QString& path, std::size_t imageCount)
{
    const auto mismatch = [&] {
        return fileError(path,
                         u"the split does not fit the %1 images that the dataset lists"_s.arg(imageCount),
                         u"It needs this dataset's own, complete list of images, even if some are absent."_s);
    };
    std::vector<Split> splits(imageCount, Split::None);
    const auto splitOf = [&](double location) -> Split& {
        if (!(location >= 1) || location > static_cast<double>(imageCount)) {
            throw mismatch();
        }
        return splits[static_cast<std::size_t>(location) - 1];
    };

    // Test comes last, so that an image that is listed twice is never trained on.
    for (const auto& [name, split] : {std::pair{"trainval_loc", Split::Train},
                                      {"test_seen_loc", Split::Test},
                                      {"test_unseen_loc", Split::Test}}) {
        const std::vector<double> locations = readMatNumbers(path, name);
        if (locations.empty()) {
            throw fileError(path, u"the variable %1 is missing or damaged"_s.arg(QLatin1StringView(name)));
        }
        for (const double location : locations) {
            splitOf(location) = split;
        }
    }
    // With a longer list than the split's, every location would point at the wrong image.
    if (splits.back() == Split::None) {
        throw mismatch();
    }
    // Some copies have no val_loc, and in some it includes test images.
    for (const double location : readMatNumbers(path, "val_loc")) {
        if (Split& split = splitOf(location); split == Split::Train) {
            split = Split::Validation;
        }
    }
    return splits;
}

std::optional<Matrix> readXlsaAttributes(const QString& path, const Dataset& dataset)
{
    const std::vector<double> values = readMatNumbers(path, "att");
    if (values.empty()) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    std::ranges::transform(readMatStrings(path, "allclasses_names"), std::back_inserter(names),
                           &QString::toStdString);
    const std::vector<std::size_t> columns =
        matchNames(dataset.classNames, names, path, u"allclasses_names lacks the classes"_s);
    Matrix matrix = Matrix::zeros(dataset.attributeNames.size(), columns.size());
    if (values.size() != matrix.rows * names.size() ||
        !std::ranges::all_of(values, [](double value) { return std::isfinite(static_cast<float>(value)); })) {
        throw fileError(
            path,
            u"att is not a table of numbers for the dataset's %1 attributes and %2 classes"_s.arg(matrix.rows)
                .arg(names.size()));
    }
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        for (std::size_t index = 0; index < columns.size(); ++index) {
            matrix.at(row, index) = static_cast<float>(values[(columns[index] * matrix.rows) + row]);
        }
    }
    return matrix;
}

} // namespace apn
