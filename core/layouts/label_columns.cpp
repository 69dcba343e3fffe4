#include "core/layouts/label_columns.h"

#include "core/datasets/label_table.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/layouts/folder_tree.h"
#include "core/layouts/layouts.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <numeric>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Columns = std::vector<qsizetype>;

/// Those after labelColumns(). None comes before another.
const QStringList& otherLabelNames()
{
    static const QStringList names =
        u"labels target category breed species diagnosis dx class_id classid classname label_id "
        "label_name category_id category_name y predictionstring"_s.split(u' ');
    return names;
}

QStringList cellsIn(const TableSample& sample, qsizetype column)
{
    QStringList cells;
    for (const QStringList& row : sample.rows) {
        if (!isMissingValue(row[column])) {
            cells.append(row[column]);
        }
    }
    return cells;
}

/// Captions, measures, boxes and ids are no labels.
bool mayHoldLabels(const TableSample& sample, qsizetype column)
{
    static const QRegularExpression name(
        u"^$|^unnamed|(^|_)(text|caption|captions|prompt|description|notes?|comments?|url|source|license|author|width|height|size|date|time|fold|kfold|index|idx)(_|$)"_s);
    static const QRegularExpression value(uR"(^-?\d*[.,]\d*[1-9]|^[{\[]|://|(\S+\s+){6})"_s);
    constexpr qsizetype fewRows = 20;
    const QStringList cells = cellsIn(sample, column);
    const qsizetype distinct = QSet<QString>(cells.begin(), cells.end()).size();
    return !sample.names[column].contains(name) && !cells.isEmpty() &&
           (distinct < cells.size() || distinct < fewRows) &&
           std::ranges::none_of(cells, [&](const QString& cell) { return cell.contains(value); });
}

std::optional<qsizetype> findSplitColumn(const TableSample& sample)
{
    if (const auto split = sample.column({u"split"_s})) {
        return split;
    }
    for (const QString& name :
         u"set subset data_set dataset partition usage phase stage mode fold"_s.split(u' ')) {
        const qsizetype column = sample.names.indexOf(name);
        const QStringList cells = column < 0 ? QStringList() : cellsIn(sample, column);
        if (!cells.isEmpty() &&
            std::ranges::all_of(cells, [](const QString& cell) { return splitCalled(cell).has_value(); })) {
            return column;
        }
    }
    return std::nullopt;
}

qsizetype onlyOneOf(const Columns& columns, const TableSample& sample)
{
    if (columns.size() > 1) {
        QStringList names;
        std::ranges::transform(columns, std::back_inserter(names),
                               [&](qsizetype column) { return sample.header[column]; });
        throw fileError(sample.path,
                        u"no column is called label, and the labels may be in %1"_s.arg(
                            QString::fromStdString(someOf(names))),
                        listingAdvice(u"Rename the right column to label"_s, u"--label-column NAME"_s));
    }
    return columns.front();
}

Columns those(Columns columns, const auto& isWanted)
{
    std::erase_if(columns, std::not_fn(isWanted));
    return columns;
}

} // namespace

const QStringList& pathColumns()
{
    static const QStringList names =
        u"path filepath file_path image_path filename file_name file image"_s.split(u' ');
    return names;
}

const QStringList& imageColumns()
{
    static const QStringList names =
        pathColumns() + u"filepaths filenames fname img_path image_file image_name img_name imagename "
                        "image_id imageid img_id img id_code id"_s.split(u' ');
    return names;
}

const QStringList& labelColumns()
{
    static const QStringList names = u"true_label label class_name class"_s.split(u' ');
    return names;
}

std::optional<qsizetype> TableSample::column(const QStringList& wanted) const
{
    const auto found = std::ranges::find_first_of(wanted, names);
    if (found != wanted.end() && names.count(*found) > 1) {
        throw fileError(path, u"the header has the column %1 twice"_s.arg(*found));
    }
    return found == wanted.end() ? std::nullopt : std::optional(names.indexOf(*found));
}

TableSample sampleTable(const QString& path)
{
    constexpr std::size_t mostRows = 2000;
    constexpr std::size_t mostCells = 1'000'000;
    TableSample sample{.path = path, .keys = imageColumns()};
    std::unique_ptr<LabelTable> table;
    try {
        table = openLabelTable(path, sample.keys);
    } catch (const Error&) {
        // These come second, because a title above the header may well be "Labels".
        sample.keys += labelColumns() + otherLabelNames() + QStringList{u"name"_s};
        table = openLabelTable(path, sample.keys);
    }
    sample.header = table->header;
    std::ranges::transform(sample.header, std::back_inserter(sample.names), columnName);
    while (sample.rows.size() < mostRows && sample.rows.size() * sample.names.size() < mostCells &&
           table->next()) {
        QStringList& row = sample.rows.emplace_back();
        for (qsizetype column = 0; column < sample.names.size(); ++column) {
            row.append(table->text(column));
        }
    }
    return sample;
}

std::optional<qsizetype> findImageColumn(const TableSample& sample, ImageIndex& index,
                                         const ImageScope& scope)
{
    const auto namedImages = [&](qsizetype column) {
        QStringList cells = cellsIn(sample, column);
        cells.removeDuplicates();
        return std::ranges::count_if(
            cells, [&](const QString& cell) { return !index.find(pathInCell(cell), scope).empty(); });
    };
    for (const QString& name : imageColumns()) {
        if (const auto column = sample.column({name}); column && namedImages(*column) > 0) {
            return column;
        }
    }
    // Numbers of rows or of classes may name images by chance, so another column must name one on most rows.
    std::optional<qsizetype> best;
    auto most = std::ssize(sample.rows) / 2;
    for (qsizetype column = 0; column < sample.names.size(); ++column) {
        const QString& name = sample.names[column];
        const bool barred = name.isEmpty() || name.startsWith(u"unnamed") || name == u"index" ||
                            labelColumns().contains(name) || otherLabelNames().contains(name);
        if (const auto count = barred ? 0 : namedImages(column); count > most) {
            best = column;
            most = count;
        }
    }
    return best ? best : sample.column(imageColumns());
}

LabelColumns findLabelColumns(const TableSample& sample, qsizetype image, bool mustLabel,
                              const ListingChoices& choices)
{
    LabelColumns columns{.image = image};
    Columns rest(sample.names.size());
    std::iota(rest.begin(), rest.end(), 0);
    rest = those(rest, [&](qsizetype column) { return column != image && !sample.names[column].isEmpty(); });
    const auto holdsMarks = [&](qsizetype column) {
        return std::ranges::all_of(sample.rows,
                                   [&](const QStringList& row) { return markIn(row[column]).has_value(); });
    };
    // Roboflow's classes may have any name, such as "label" or "split".
    if (QFileInfo(sample.path).fileName().toLower() == u"_classes.csv" && choices.labelColumn.isEmpty() &&
        std::ranges::any_of(rest, holdsMarks)) {
        columns.oneHot = rest;
        return columns;
    }
    columns.split = findSplitColumn(sample);
    columns.label = sample.column(
        choices.labelColumn.isEmpty() ? labelColumns() : QStringList{columnName(choices.labelColumn)});
    if (columns.label || !choices.labelColumn.isEmpty()) {
        return columns;
    }
    rest = those(rest, [&](qsizetype column) {
        return column != columns.split && !imageColumns().contains(sample.names[column]);
    });
    const Columns named =
        those(rest, [&](qsizetype column) { return otherLabelNames().contains(sample.names[column]); });
    const Columns possible =
        those(rest, [&](qsizetype column) { return mustLabel && mayHoldLabels(sample, column); });
    if (!named.empty()) {
        columns.label = onlyOneOf(named, sample);
    } else if (possible.size() > 1 && std::ranges::all_of(possible, holdsMarks)) {
        columns.oneHot = possible;
    } else if (!possible.empty()) {
        columns.label = onlyOneOf(possible, sample);
    }
    return columns;
}

std::optional<bool> markIn(const QString& cell)
{
    if (cell.isEmpty() || cell == u"0" || cell == u"1") {
        return cell == u"1";
    }
    static const QRegularExpression mark(u"^(?:(1[.,]0+|true)|0[.,]0+|false)$"_s,
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = mark.match(cell);
    return match.hasMatch() ? std::optional(match.hasCaptured(1)) : std::nullopt;
}

} // namespace apn
