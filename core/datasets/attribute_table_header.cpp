#include "core/datasets/attribute_table_header.h"

#include "core/files/csv_cells.h"
#include "core/files/file_io.h"

#include <algorithm>
#include <cmath>
#include <map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct Row
{
    qsizetype line = 0;
    QStringList cells; ///< simplified, up to the last that is not blank
    qsizetype numbers = 0;
    qsizetype words = 0;
};

struct Candidate
{
    QChar separator;
    Row header;
    Row firstValues;
};

bool namesTheClass(const QString& cell)
{
    static const QStringList names =
        u"class class_name classname classes label name category species"_s.split(u' ');
    return names.contains(columnName(cell));
}

bool numbersTheRows(const QString& cell)
{
    static const QStringList names = u"id class_id index # no. nr nr. unnamed:_0"_s.split(u' ');
    return cell.isEmpty() || names.contains(columnName(cell));
}

/// The first rows that have two cells or more.
std::vector<Row> firstRows(CsvRecords& records, QChar separator)
{
    constexpr int maxRecords = 200;
    constexpr qsizetype mostCellsRead = 200'000;
    std::vector<Row> rows;
    qsizetype cells = 0;
    records.restart(separator);
    for (int count = 0; count < maxRecords && cells < mostCellsRead && !records.atEnd() && records.read();
         ++count) {
        cells += records.cells().size();
        Row row{.line = records.line()};
        for (const QString& cell : records.cells()) {
            if (!row.cells.emplace_back(cell.simplified()).isEmpty()) {
                ++(cellValue(cell) ? row.numbers : row.words);
            }
        }
        while (!row.cells.isEmpty() && row.cells.back().isEmpty()) {
            row.cells.removeLast();
        }
        if (row.cells.size() > 1 && !isRowOfUnits(row.cells)) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

/// The commonest length of the rows that have a number.
qsizetype usualWidth(const std::vector<Row>& rows)
{
    std::map<qsizetype, int, std::greater<>> counts{{0, 0}};
    for (const Row& row : rows) {
        counts[row.cells.size()] += row.numbers > 0 ? 1 : 0;
    }
    return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

std::optional<Candidate> findHeader(CsvRecords& records, QChar separator)
{
    const std::vector<Row> rows = firstRows(records, separator);
    const qsizetype width = usualWidth(rows);
    std::optional<Candidate> best;
    // A title can have several cells too, but fewer than the table.
    for (std::size_t index = 0; index + 1 < rows.size() && (!best || best->header.cells.size() < width);
         ++index) {
        const Row& row = rows[index];
        // Attributes may be called 1, 2 and 3, under a corner that says so.
        const bool named = row.numbers < row.words || namesTheClass(row.cells.front()) ||
                           (row.cells.front().isEmpty() && row.words == 0);
        if (named && rows[index + 1].numbers > 0 && (!best || row.cells.size() > best->header.cells.size())) {
            // A row of units can come between the header and the numbers, and must not name the attributes.
            const bool headerIsAbove = index > 0 && namesTheClass(rows[index - 1].cells.front()) &&
                                       !namesTheClass(row.cells.front()) &&
                                       rows[index - 1].cells.size() == row.cells.size();
            best = {.separator = separator,
                    .header = rows[headerIsAbove ? index - 1 : index],
                    .firstValues = rows[index + 1]};
        }
    }
    return best;
}

qsizetype classColumnOf(const Candidate& found)
{
    const QStringList& names = found.header.cells;
    const auto isWord = [&](qsizetype column) {
        const QString cell = found.firstValues.cells.value(column);
        return !cell.isEmpty() && !cellValue(cell);
    };
    // The first column that is called so and holds words, or else the first that is not a numbering.
    for (qsizetype column = 0; column < names.size(); ++column) {
        if (namesTheClass(names[column]) && isWord(column)) {
            return column;
        }
    }
    qsizetype column = 0;
    while (column < names.size() && numbersTheRows(names[column]) && !isWord(column)) {
        ++column;
    }
    // Classes may be numbers themselves.
    return column == 0 || (column < names.size() && (isWord(column) || namesTheClass(names[column])))
               ? column
               : column - 1;
}

} // namespace

std::optional<CellValue> cellValue(const QString& cell)
{
    // No value reaches a thousand, so a comma can only be a decimal mark.
    if (const std::optional<double> number = numberFromCell(cell); number && std::isfinite(*number)) {
        return CellValue{.number = *number, .absolute = cell.contains(u'%') || cell.contains(u'％')};
    }
    static const QStringList answers = u"no yes false true n y"_s.split(u' ');
    const qsizetype answer = answers.indexOf(keywordOf(cell));
    return answer < 0 ? std::nullopt
                      : std::optional(CellValue{.number = static_cast<double>(answer % 2), .absolute = true});
}

TableHeader findTableHeader(CsvRecords& records)
{
    std::optional<Candidate> best;
    for (const QChar separator : {u'\t', u';', u','}) {
        const std::optional<Candidate> found = findHeader(records, separator);
        if (found && (!best || found->firstValues.numbers > best->firstValues.numbers)) {
            best = found;
        }
    }
    if (!best) {
        throw fileError(
            records.path(), u"no row of attribute names was found above rows of numbers"_s,
            u"The table needs a header such as \"class,red,round\", and then a row for each class "
            "such as \"tomato,1,1\", with commas, semicolons or tabs."_s);
    }
    records.restart(best->separator);
    while (records.read() && records.line() < best->header.line) {
    }
    TableHeader header{.names = best->header.cells, .classColumn = classColumnOf(*best)};
    for (qsizetype column = 0; column < header.names.size(); ++column) {
        if (column > header.classColumn && header.names[column].isEmpty() &&
            !best->firstValues.cells.value(column).isEmpty()) {
            throw records.error(u"column %1 has values and no name"_s.arg(column + 1));
        }
        if (column != header.classColumn && !numbersTheRows(header.names[column])) {
            header.valueColumns.push_back(column);
        }
    }
    return header;
}

} // namespace apn
