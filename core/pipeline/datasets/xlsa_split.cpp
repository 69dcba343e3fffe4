#include "core/pipeline/datasets/xlsa_split.h"

#include "core/pipeline/files/file_io.h"

#include <QFile>

#include <matio.h>

#include <algorithm>
#include <memory>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

template <typename Stored>
std::vector<double> elements(const matvar_t& variable)
{
    const std::span values(static_cast<const Stored*>(variable.data), variable.nbytes / sizeof(Stored));
    return {values.begin(), values.end()};
}

/// Empty if the file has no numeric variable of that name.
std::vector<double> readNumbers(const MatFile& file, const char* name)
{
    const MatVariable variable(Mat_VarRead(file.get(), name), Mat_VarFree);
    if (!variable || variable->data == nullptr || variable->isComplex != 0) {
        return {};
    }
    switch (variable->class_type) {
    case MAT_C_DOUBLE:
        return elements<double>(*variable);
    case MAT_C_SINGLE:
        return elements<float>(*variable);
    case MAT_C_UINT8:
        return elements<std::uint8_t>(*variable);
    case MAT_C_INT16:
    case MAT_C_UINT16:
        return elements<std::uint16_t>(*variable);
    case MAT_C_INT32:
    case MAT_C_UINT32:
        return elements<std::uint32_t>(*variable);
    case MAT_C_INT64:
    case MAT_C_UINT64:
        return elements<std::uint64_t>(*variable);
    default:
        return {};
    }
}

} // namespace

std::vector<Split> readXlsaSplit(const QString& path, std::size_t imageCount)
{
    const MatFile file(Mat_Open(QFile::encodeName(path).constData(), MAT_ACC_RDONLY), Mat_Close);
    if (!file) {
        throw fileError(path, u"this is not a MATLAB file"_s);
    }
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
        const std::vector<double> locations = readNumbers(file, name);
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
    for (const double location : readNumbers(file, "val_loc")) {
        if (Split& split = splitOf(location); split == Split::Train) {
            split = Split::Validation;
        }
    }
    return splits;
}

} // namespace apn
