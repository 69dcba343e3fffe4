#include "core/datasets/attribute_table.h"

#include "core/datasets/attribute_table_header.h"
#include "core/datasets/name_matching.h"
#include "core/files/csv_cells.h"
#include "core/files/file_io.h"

#include <QDir>
#include <QHash>

#include <algorithm>
#include <cmath>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxTableBytes = qint64{32} << 20;
constexpr std::size_t maxClasses = 100'000;
constexpr std::size_t maxCells = 4'000'000;
constexpr qsizetype maxNameLength = 200;
constexpr qsizetype quotedLength = 40;

struct Column
{
    QString name;
    std::vector<CellValue> values;
    bool hasNumbers = false;
    std::optional<Error> fault; ///< its first cell that is no number
};

struct ClassRow
{
    QString key;
    QString name;
    qsizetype line = 0;
    std::size_t place = 0; ///< in each column's values

    auto order() const { return std::tie(key, name); }
};

/// Throws Error if the name is too long, or was used before in whatever letter case and spacing.
void claim(QHash<QString, QString>& used, const QString& name, const QString& kind, const CsvRecords& records)
{
    if (name.size() > maxNameLength) {
        throw records.error(u"a name is longer than the limit of %1 characters"_s.arg(maxNameLength));
    }
    const QString key = name.toCaseFolded().replace(u'_', u' ').simplified();
    if (used.contains(key)) {
        throw records.error(
            u"the %1 \"%2\" is there twice (before as \"%3\")"_s.arg(kind, name, used.value(key)));
    }
    used.insert(key, name);
}

void addCell(Column& column, const QString& cell, const CsvRecords& records)
{
    const std::optional<CellValue> value = cellValue(cell);
    column.values.push_back(value.value_or(CellValue()));
    column.hasNumbers = column.hasNumbers || value;
    if (column.fault || (value && value->number >= 0 && value->number <= (value->absolute ? 1 : 100))) {
        return;
    }
    column.fault = isBlank(cell)
                       ? records.error(u"there is no value for \"%1\""_s.arg(column.name),
                                       u"Write 0 where a class lacks an attribute."_s)
                       : records.error(u"the value \"%1\" for \"%2\" is not a number from 0 to 100"_s.arg(
                             cell.trimmed().left(quotedLength), column.name));
}

/// Whether each number of the row is the sum or the mean of those above it, perhaps rounded.
bool sumsUp(const QStringList& cells, const TableHeader& header, const std::vector<Column>& columns)
{
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const std::optional<CellValue> value = cellValue(cells.value(header.valueColumns[index]));
        double sum = 0;
        for (const CellValue& above : columns[index].values) {
            sum += above.number;
        }
        const auto isNear = [number = value.value_or(CellValue()).number](double exact) {
            return std::abs(number - exact) <= 0.005 * std::max(exact, 1.0);
        };
        if (value && !isNear(sum) && !isNear(sum / static_cast<double>(columns[index].values.size()))) {
            return false;
        }
    }
    return true;
}

std::vector<ClassRow> readRows(CsvRecords& records, const TableHeader& header, std::vector<Column>& columns)
{
    std::vector<ClassRow> rows;
    QHash<QString, QString> used;
    while (records.nextRow(header.names.size())) {
        const QString name = records.cells().value(header.classColumn).simplified();
        if (rows.empty() && isRowOfUnits(records.cells())) {
            continue;
        }
        if (isSummaryWord(name) && rows.size() > 1 && sumsUp(records.cells(), header, columns)) {
            continue;
        }
        if (name.isEmpty()) {
            throw records.error(u"the row has no class name"_s);
        }
        if (isSummaryWord(name)) {
            throw records.error(u"the row \"%1\" looks like a summary, not a class"_s.arg(name),
                                u"Delete it."_s);
        }
        if (rows.size() == maxClasses || (rows.size() + 1) * header.names.size() > maxCells) {
            throw records.error(
                u"the table is past the limit of %1 classes or %2 cells, counting the column of class names"_s
                    .arg(maxClasses)
                    .arg(maxCells));
        }
        claim(used, name, u"class"_s, records);
        rows.push_back({.key = nameKey(name), .name = name, .line = records.line(), .place = rows.size()});
        for (std::size_t index = 0; index < columns.size(); ++index) {
            addCell(columns[index], records.cells().value(header.valueColumns[index]), records);
        }
    }
    return rows;
}

/// Takes out the columns with no number at all, such as one of remarks. In any other, a fault is an Error.
void keepAttributes(std::vector<Column>& columns, const QString& path, const Job& job)
{
    std::vector<std::string> others;
    for (const Column& column : columns) {
        if (!column.hasNumbers) {
            others.push_back(column.name.toStdString());
        } else if (column.fault) {
            throw Error(*column.fault);
        }
    }
    std::erase_if(columns, std::not_fn(&Column::hasNumbers));
    if (columns.empty()) {
        throw fileError(path, u"no column holds an attribute's values"_s);
    }
    if (!others.empty()) {
        job.onNotice(std::format("{}: these columns hold no numbers, and are ignored: {}.",
                                 path.toStdString(), listed(others)));
    }
}

/// 1 or 100. One slip of the hand must not turn a table of ones and zeros into percentages.
double scaleOf(const std::vector<Column>& columns, const std::vector<ClassRow>& rows, const QString& path,
               const Job& job)
{
    std::size_t small = 0;
    std::size_t large = 0;
    double largest = 0;
    QString place;
    for (const Column& column : columns) {
        for (const ClassRow& row : rows) {
            const CellValue& value = column.values[row.place];
            if (value.absolute || value.number == 0) {
                continue;
            }
            ++(value.number > 1 ? large : small);
            if (value.number > std::max(largest, 1.0)) {
                largest = value.number;
                place = u"line %1: the value for \"%2\" is %3"_s.arg(QString::number(row.line), column.name,
                                                                     QString::number(largest));
            }
        }
    }
    if (large > 0 && small > large) {
        throw fileError(path, place + u", but most values are from 0 to 1",
                        u"Use one scale for the whole table: 0 to 1, or 0 to 100."_s);
    }
    if (large > 0 && largest <= 10) {
        job.onNotice(std::format("{}: the values are read as percentages, though the largest is {}. Ratings "
                                 "train better when they are scaled to run from 0 to 1.",
                                 path.toStdString(), largest));
    }
    return large > 0 ? 100 : 1;
}

} // namespace

AttributeTable readAttributeTable(const QString& path, const Job& job)
{
    CsvRecords records(path, maxTableBytes);
    const TableHeader header = findTableHeader(records);
    std::vector<Column> columns;
    columns.reserve(header.valueColumns.size());
    QHash<QString, QString> used;
    for (const qsizetype column : header.valueColumns) {
        claim(used, header.names[column], u"attribute"_s, records);
        columns.push_back({.name = header.names[column]});
    }
    std::vector<ClassRow> rows = readRows(records, header, columns);
    keepAttributes(columns, path, job);
    const double scale = scaleOf(columns, rows, path, job);
    std::ranges::sort(rows, {}, &ClassRow::order);

    AttributeTable table{.values = {.rows = columns.size(), .columns = rows.size()}};
    for (const ClassRow& row : rows) {
        table.classNames.push_back(row.name.toStdString());
    }
    for (const Column& column : columns) {
        table.attributeNames.push_back(column.name.toStdString());
        for (const ClassRow& row : rows) {
            const CellValue& value = column.values[row.place];
            table.values.values.push_back(static_cast<float>(value.number / (value.absolute ? 1 : scale)));
        }
    }
    return table;
}

QStringList possibleAttributeTables(const QString& folder)
{
    QStringList tables =
        QDir(folder).entryList({u"*.csv"_s, u"*.tsv"_s, u"*attribute*.txt"_s}, QDir::Files, QDir::Name);
    const auto prefer = [&](const auto& wanted) {
        if (std::ranges::any_of(tables, wanted)) {
            tables.removeIf(std::not_fn(wanted));
        }
    };
    tables.removeIf(
        [](const QString& name) { return name.startsWith(u"part_points.", Qt::CaseInsensitive); });
    prefer([](const QString& name) { return !name.contains(u"group", Qt::CaseInsensitive); });
    prefer([](const QString& name) { return name.contains(u"attribute", Qt::CaseInsensitive); });
    return tables;
}

QString findAttributeTable(const QString& folder)
{
    const QStringList tables = possibleAttributeTables(folder);
    if (tables.isEmpty()) {
        throw fileError(
            folder,
            u"this folder is not CUB, AWA2 or SUN, and has no attribute table (a row for each class, a column for each attribute)"_s,
            u"Save one there as attributes.csv, or name one with --attributes."_s);
    }
    if (tables.size() > 1) {
        throw fileError(folder, u"it holds several tables (%1)"_s.arg(tables.join(u", ")),
                        u"Say which is the attribute table with --attributes."_s);
    }
    return QDir(folder).filePath(tables.front());
}

} // namespace apn
