#include "core/pipeline/datasets/xlsa_split.h"

#include "core/pipeline/datasets/mat_file.h"
#include "core/pipeline/files/file_io.h"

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

} // namespace apn
