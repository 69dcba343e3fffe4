#include "core/predictions/open_table.h"

#include "core/datasets/npy_file.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/predictions/column_names.h"

#include <QFileInfo>

#include <algorithm>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qsizetype maxArrayColumns = 100'000;
constexpr qsizetype maxArrayValues = 250'000'000;

using IsKnown = std::function<bool(const QString&)>;

class ArrayTable final : public TableReader
{
public:
    /// The arrays have as many rows each.
    ArrayTable(QString path, std::vector<NpyArray> arrays)
        : m_path(std::move(path))
        , m_arrays(std::move(arrays))
    {
        QStringList names;
        for (const NpyArray& array : m_arrays) {
            const qsizetype width = names.size() + std::min(array.columns, maxArrayColumns + 1);
            if (array.rows > maxTableRows || width > maxArrayColumns || array.rows * width > maxArrayValues) {
                throw fileError(m_path, u"the arrays are past the limit of %1 rows, %2 columns or %3 values"_s
                                            .arg(maxTableRows)
                                            .arg(maxArrayColumns)
                                            .arg(maxArrayValues));
            }
            for (qsizetype column = 0; column < array.columns; ++column) {
                m_columns.emplace_back(&array, column);
                const QString stem = array.name.isEmpty() ? u"value"_s : array.name;
                names.append(array.columns == 1 && !array.name.isEmpty()
                                 ? stem
                                 : stem + u'_' + QString::number(column));
            }
        }
        setTitles(names);
    }
    ~ArrayTable() override = default;
    Q_DISABLE_COPY_MOVE(ArrayTable)

    bool next() override { return ++m_row < m_arrays.front().rows; }
    void rewind() override { m_row = -1; }
    bool isLastRow() const override { return m_row + 1 == m_arrays.front().rows; }
    qsizetype mostRows() const override { return m_arrays.front().rows; }

    std::optional<double> value(qsizetype column) const override
    {
        const auto& [array, own] = m_columns[column];
        return array->holdsText() ? TableReader::value(column) : array->number(m_row, own);
    }

    Error error(const QString& cause, const QString& advice) const override
    {
        return fileError(m_path, u"row %1, counting from 0: %2"_s.arg(QString::number(m_row), cause), advice);
    }
    const QString& path() const override { return m_path; }

private:
    QString cell(qsizetype column) const override
    {
        return m_columns[column].first->text(m_row, m_columns[column].second);
    }

    QString m_path;
    std::vector<NpyArray> m_arrays;
    std::vector<std::pair<const NpyArray*, qsizetype>> m_columns;
    qsizetype m_row = -1;
};

OpenTable tableOfArrays(const QString& path, const IsKnown& known)
{
    static const QStringList namesOfClasses = u"classes classnames labelnames targetnames"_s.split(u' ');
    std::vector<NpyArray> arrays = readNumpyFile(path);
    const auto isOfClasses = [](const NpyArray& array) {
        return array.columns == 1 && namesOfClasses.contains(columnKey(array.name));
    };
    // The images are as many as the arrays with known names say, or else as most arrays do.
    std::map<qsizetype, std::pair<int, int>, std::greater<>> votes;
    for (const NpyArray& array : arrays) {
        votes[array.rows].first += known(array.name) ? 1 : 0;
        votes[array.rows].second += isOfClasses(array) ? 0 : 1;
    }
    const qsizetype rows =
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    const bool square = std::ranges::count(arrays, rows, &NpyArray::columns) > 0;

    OpenTable table;
    std::vector<NpyArray> kept;
    for (const NpyArray& array : arrays) {
        if (isOfClasses(array) && array.rows <= maxArrayColumns &&
            (array.rows != rows || (square && rows > 1))) {
            table.classNames.clear();
            for (qsizetype row = 0; row < array.rows; ++row) {
                table.classNames.append(array.text(row, 0));
            }
        } else if (array.rows == rows) {
            kept.push_back(array);
        } else if (known(array.name)) {
            throw fileError(
                path,
                u"the array %1 has %2 rows, and another has %3"_s.arg(array.name).arg(array.rows).arg(rows),
                u"Each array needs a row for each image. --map names the arrays to read."_s);
        }
    }
    if (kept.empty()) {
        throw fileError(path, u"it holds only the names of classes"_s);
    }
    table.rows = std::make_unique<ArrayTable>(path, std::move(kept));
    return table;
}

/// Or they would all be refused as text that is not UTF-8, or as a table without the right columns.
void refuseOtherFormats(const QString& path)
{
    static const std::map<QByteArray, QString> formats{
        {"PAR1", u"a Parquet file"_s},
        {"ARROW1", u"an Arrow or Feather file"_s},
        {"\x89HDF", u"an HDF5 file"_s},
        {"MATLAB 5", u"a MATLAB file"_s},
        {"PK\3\4", u"an Excel workbook, a PyTorch file or another zip archive"_s},
        {"\xD0\xCF\x11\xE0", u"an Excel workbook"_s},
        {"\x1F\x8B", u"a gzip archive"_s},
        {"\x80", u"a Python pickle"_s},
        {"{\"", u"JSON"_s},
        {"[{", u"JSON"_s}};
    QFile file(path);
    const QByteArray start =
        QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.read(8) : QByteArray();
    for (const auto& [magic, format] : formats) {
        if (start.startsWith(magic)) {
            throw fileError(
                path, u"this is %1, which is not read as a table"_s.arg(format),
                u"Save the table as CSV, for example with pandas' to_csv, or its arrays with numpy.savez."_s);
        }
    }
}

} // namespace

OpenTable openTable(const QString& path, const NamedColumns& named)
{
    QStringList given;
    for (const QString& name : named | std::views::values) {
        given.append(columnKey(name.section(u".."_s, 0, 0)));
    }
    given.removeAll(QString());
    const auto isGiven = [&](const QString& title) { return given.contains(columnKey(title)); };
    if (isNumpyFile(path)) {
        // The arrays that the user names decide, since a file may have those of several splits.
        return tableOfArrays(path, [&](const QString& name) {
            return given.isEmpty() ? isKnownColumn(name) || isKnownColumn(name + u"_0")
                                   : isGiven(name) || isGiven(name + u"_0");
        });
    }
    refuseOtherFormats(path);
    const auto known = [&](const QString& title) { return isKnownColumn(title) || isGiven(title); };
    return {.rows = std::make_unique<CsvReader>(CsvReader::withAnyHeader(path, known))};
}

} // namespace apn
