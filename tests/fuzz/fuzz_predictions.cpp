// Needs: core/base/crop.cpp core/base/heatmap.cpp core/base/names.cpp core/datasets/dataset.cpp
// Needs: core/datasets/label_table.cpp core/datasets/list_file.cpp core/datasets/name_matching.cpp
// Needs: core/datasets/npy_file.cpp core/explain/explanation.cpp core/files/csv.cpp
// Needs: core/files/csv_cells.cpp core/files/csv_records.cpp core/files/file_io.cpp
// Needs: core/files/image_files.cpp core/files/mapped_file.cpp core/files/table_reader.cpp
// Needs: core/layouts/class_folders.cpp core/datasets/class_words.cpp core/layouts/folder_tree.cpp
// Needs: core/datasets/image_index.cpp core/layouts/label_columns.cpp core/layouts/label_files.cpp
// Needs: core/layouts/split_folders.cpp core/layouts/split_words.cpp core/layouts/table_names.cpp
// Needs: core/layouts/table_rows.cpp core/model/classification.cpp core/model/image_record.cpp
// Needs: core/model/recalibration.cpp core/model/reference.cpp core/model/score_kinds.cpp
// Needs: core/model/trials.cpp core/predictions/class_values.cpp core/predictions/column_groups.cpp
// Needs: core/predictions/column_mapping.cpp core/predictions/column_names.cpp
// Needs: core/predictions/confidence_values.cpp core/predictions/given_labels.cpp
// Needs: core/predictions/number_sample.cpp core/predictions/open_table.cpp
// Needs: core/predictions/prediction_rows.cpp core/predictions/prediction_table.cpp
// Needs: core/predictions/table_columns.cpp core/predictions/table_labels.cpp
// Needs: core/predictions/two_class_scores.cpp core/sets/scores.cpp core/sets/table_scores.cpp
// Needs: core/stats/regression.cpp core/stats/temperature.cpp -larchive

#include "core/predictions/prediction_table.h"
#include "tests/fuzz/fuzz_target.h"

#include <QTemporaryDir>

#include <algorithm>
#include <utility>

using namespace apn;
using namespace Qt::StringLiterals;

namespace {

void requireSound(const ScoreSet& set)
{
    const auto isFraction = [](double value) { return value >= 0 && value <= 1; };
    const auto classes = std::ssize(set.vocabulary.classes);
    fuzz::require(std::ssize(set.vocabulary.familiarity) == classes);
    for (const ScoredImage& row : *set.chunks.front()) {
        fuzz::require(isFraction(row.confidence) && isFraction(row.scores[Score::Chance].value_or(0)) &&
                      row.trueClass < classes && row.predictedClass < classes &&
                      (!set.classColumns || row.id < set.classColumns->probabilities.rows));
    }
    if (set.classColumns) {
        fuzz::require(std::ranges::all_of(set.classColumns->probabilities.values, isFraction) &&
                      std::cmp_less_equal(set.classColumns->probabilities.columns, classes));
    }
}

} // namespace

/// Tables of predictions and files of labels, as CSV, .npy and .npz. A first line that starts with "@" is the
/// text of --map.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    QByteArrayView bytes(data, static_cast<qsizetype>(size));
    ColumnMapping mapping{.values = valueKindWords().value(static_cast<qsizetype>(size % 16))};
    if (const qsizetype end = bytes.indexOf('\n'); bytes.startsWith('@') && end > 0) {
        mapping.columns = QString::fromUtf8(bytes.sliced(1, end - 1));
        bytes = bytes.sliced(end + 1);
    }
    // A .npz is known by its name.
    static const QTemporaryDir folder;
    QString path = fuzz::asFile(bytes);
    if (bytes.startsWith("PK")) {
        QFile::link(path, folder.filePath(u"arrays.npz"_s));
        path = folder.filePath(u"arrays.npz"_s);
    }
    fuzz::isAccepted([&] { std::ranges::for_each(readPredictionTable(path, mapping).sets, requireSound); });
    if (size % 4 == 0) {
        mapping.labels = path;
        mapping.classNames = size % 8 == 0 ? path : QString();
        fuzz::isAccepted(
            [&] { std::ranges::for_each(readPredictionTable(path, mapping).sets, requireSound); });
    }
    return 0;
}
