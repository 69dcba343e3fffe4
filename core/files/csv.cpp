#include "core/files/csv.h"

#include "core/files/file_io.h"

#include <algorithm>
#include <cmath>
#include <map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxTableBytes = qint64{1} << 30;
constexpr int maxTitleRows = 50;

/// A row that may be the header, with one separator.
struct HeaderRow
{
    QChar separator;
    QStringList cells;
    qsizetype width = 0; ///< up to its last cell that is not blank
    qsizetype known = 0;
    qsizetype line = 0;
    qsizetype lineAbove = 0;
};

bool isFraction(const QString& cell)
{
    const double number = numberFromCell(cell).value_or(0);
    return std::isfinite(number) && number != std::floor(number);
}

HeaderRow likeliestHeader(CsvRecords& records, QChar separator,
                          const std::function<bool(const QString&)>& known)
{
    constexpr qsizetype mostCellsRead = 200'000;
    std::vector<HeaderRow> rows;
    std::map<qsizetype, int, std::greater<>> widths{{0, 0}};
    records.restart(separator);
    for (qsizetype row = 0, cells = 0, above = 0;
         row < maxTitleRows && cells < mostCellsRead && !records.atEnd() && records.read(); ++row) {
        const QStringList& found = records.cells();
        cells += found.size();
        if (const qsizetype width =
                found.rend() - std::ranges::find_if_not(found.rbegin(), found.rend(), isBlank);
            width > 0 && !found.front().startsWith(u"```")) {
            ++widths[width];
            // A row of values must not win because a class is called target or file.
            rows.push_back({.separator = separator,
                            .cells = found,
                            .width = width,
                            .known = std::min<qsizetype>(std::ranges::count_if(found, known),
                                                         std::ranges::any_of(found, isFraction) ? 1 : width),
                            .line = records.line(),
                            .lineAbove = above});
        }
        above = records.line();
    }
    const qsizetype usual =
        std::ranges::max_element(widths, {}, [](const auto& entry) { return entry.second; })->first;
    return rows.empty() ? HeaderRow() : std::ranges::max(rows, {}, [usual](const HeaderRow& row) {
        return std::pair(row.known, row.width >= usual);
    });
}

/// pandas calls unnamed columns 0, 1, 2 and so on, and a class may be called by any whole number.
bool holdsValues(const HeaderRow& row)
{
    std::vector<double> numbers;
    for (const QString& cell : row.cells) {
        if (const std::optional<double> number = numberFromCell(cell)) {
            numbers.push_back(*number);
        }
    }
    const bool namesClasses =
        numbers.size() > 1 && std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() &&
        std::ranges::none_of(row.cells, [](const QString& cell) { return cell.contains(u'.'); });
    return row.known == 0 && (std::ranges::any_of(row.cells, isFraction) ||
                              (std::ssize(numbers) == row.width && !namesClasses));
}

} // namespace

CsvReader::CsvReader(const QString& path)
    : m_records(path, maxTableBytes)
{
}

CsvReader::CsvReader(const QString& path, const QStringList& keys)
    : CsvReader(path)
{
    // The separator is the one that gives the header the most columns. With one column there is none, which
    // leaves a decimal comma whole.
    qsizetype widest = 1;
    for (const QChar separator : {u',', u';', u'\t'}) {
        if (findHeader(keys, separator) && titles().size() > widest) {
            m_separator = separator;
            widest = titles().size();
        }
    }
    if (!findHeader(keys, m_separator)) {
        throw fileError(path, u"no header row has a column called %1"_s.arg(keys.front()));
    }
}

bool CsvReader::findHeader(const QStringList& keys, QChar separator)
{
    m_records.restart(separator);
    for (int row = 0; row < maxTitleRows && !m_records.atEnd() && m_records.read(); ++row) {
        if (std::ranges::any_of(m_records.cells(),
                                [&](const QString& cell) { return keys.contains(columnName(cell)); })) {
            setTitles(m_records.cells());
            m_lastHeaderLine = m_records.line();
            return true;
        }
    }
    return false;
}

CsvReader CsvReader::withAnyHeader(const QString& path, const std::function<bool(const QString&)>& known)
{
    CsvReader table(path);
    // Where no name tells, a comma is the least sure sign, since it may be a decimal mark.
    std::optional<HeaderRow> best;
    for (const QChar separator : {u'\t', u';', u',', u' '}) {
        HeaderRow row = likeliestHeader(table.m_records, separator, known);
        const auto isNumber = [](const QString& cell) { return isBlank(cell) || numberFromCell(cell); };
        if ((separator != u' ' || std::ranges::all_of(row.cells, isNumber)) &&
            (!best || std::pair(row.known, row.width > 1) > std::pair(best->known, best->width > 1))) {
            best = std::move(row);
        }
    }
    HeaderRow header = best.value_or(HeaderRow());
    if (header.width == 0) {
        throw fileError(path, u"the file is empty"_s);
    }
    table.m_separator = header.separator;
    table.m_lastHeaderLine = header.line;
    if (holdsValues(header)) {
        table.m_lastHeaderLine = header.lineAbove;
        header.cells.clear();
        while (header.cells.size() < header.width) {
            header.cells.append(u"value_%1"_s.arg(header.cells.size()));
        }
    }
    table.setTitles(header.cells);
    table.rewind();
    return table;
}

void CsvReader::rewind()
{
    m_records.restart(m_separator);
    while (m_lastHeaderLine > 0 && m_records.read() && m_records.line() < m_lastHeaderLine) {
    }
    m_atFirstRow = true;
}

bool CsvReader::next()
{
    const bool found = m_records.nextRow(titles().size());
    return found && std::exchange(m_atFirstRow, false) && isRowOfUnits(m_records.cells())
               ? m_records.nextRow(titles().size())
               : found;
}

std::optional<double> CsvReader::value(qsizetype column) const
{
    return column < m_records.cells().size() ? numberFromCell(m_records.cells()[column]) : std::nullopt;
}

} // namespace apn
