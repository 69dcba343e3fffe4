#include "core/predictions/given_labels.h"

#include "core/datasets/npy_file.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/predictions/column_names.h"
#include "core/predictions/open_table.h"

#include <QDir>

#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Each line is one label, whatever commas it has.
QStringList linesOf(const QString& path)
{
    constexpr qint64 maxListBytes = qint64{1} << 30;
    CsvRecords records(path, maxListBytes);
    records.restart(QChar::Null);
    QStringList lines;
    while (records.nextRow(1)) {
        lines.append(plainCell(records.cells().front()).toString());
    }
    return lines;
}

/// The ways to name an image, from the most exact.
QStringList spellingsOf(QString name)
{
    const QString path = QDir::cleanPath(name.replace(u'\\', u'/'));
    const QString file = path.section(u'/', -1);
    return {path, file, file.contains(u'.') ? file.section(u'.', 0, -2) : file};
}

/// Empty for a file that is a plain list.
ColumnGroup labelColumnsOf(TableReader& table, const QString& named)
{
    const QStringList& titles = table.titles();
    if (titles.size() == 1) {
        return isNumpyFile(table.path()) ? ColumnGroup{.columns = {0}} : ColumnGroup();
    }
    if (ColumnGroup group = named.isEmpty() ? ColumnGroup() : columnsMeantBy(named, {.table = &table});
        !group.isEmpty()) {
        return group;
    }
    for (const ColumnName name : {ColumnName::Truth, ColumnName::Label}) {
        if (const std::optional<qsizetype> column = columnCalled(table, name)) {
            return {.columns = {*column}};
        }
    }
    // pandas' index or the images' names, and then the labels under any title.
    if (titles.size() == 2 &&
        (isCalled(titles[0], ColumnName::Numbering) || isCalled(titles[0], ColumnName::Path))) {
        return {.columns = {1}};
    }
    const NumberSample sample(table);
    GroupSearch search{.table = &table, .sample = &sample};
    for (qsizetype column = 0; column < titles.size(); ++column) {
        if (sample.isNumeric(column) && !isCalled(titles[column], ColumnName::Numbering)) {
            search.unclaimed.push_back(column);
        }
    }
    if (search.unclaimed.size() > 1 && sample.holdsOnesAndZeros(search.unclaimed)) {
        return groupOf(search.unclaimed, search);
    }
    if (isNumpyFile(table.path()) || !search.unclaimed.empty()) {
        throw fileError(table.path(),
                        u"it has several columns, which are not one-hot, and none is called label"_s,
                        u"Name the labels' column with --map true_label=COLUMN."_s);
    }
    return {};
}

} // namespace

QString oneHotLabel(const TableReader& table, const ColumnGroup& group)
{
    QString label;
    for (qsizetype place = 0; const qsizetype column : group.columns) {
        const std::optional<double> value = table.value(column);
        if (value == 1 && label.isEmpty()) {
            label = group.classNames[place];
        } else if (value != 0 && !isMissingValue(table.text(column))) {
            throw table.cellError(column, u"does not fit one-hot labels, which have one 1 among zeros"_s);
        }
        ++place;
    }
    return label;
}

GivenLabels::GivenLabels(QString path, const NamedColumns& named)
    : m_path(std::move(path))
{
    const std::unique_ptr<TableReader> table = openTable(m_path, named).rows;
    const QString column =
        named.contains(ColumnRole::TrueLabel) ? named.at(ColumnRole::TrueLabel) : QString();
    const ColumnGroup group = labelColumnsOf(*table, column);
    if (group.isEmpty()) {
        m_labels = linesOf(m_path);
        if (const QString first = m_labels.value(0);
            !m_labels.isEmpty() &&
            (first == column || isCalled(first, ColumnName::Truth) || isCalled(first, ColumnName::Label))) {
            m_labels.removeFirst();
        }
        return;
    }
    const std::optional<qsizetype> names = columnCalled(*table, ColumnName::Path);
    while (table->next()) {
        QStringList spellings = names ? spellingsOf(table->text(names)) : QStringList();
        spellings.removeDuplicates();
        for (const QString& name : std::as_const(spellings)) {
            m_byName.insert(name, m_byName.contains(name) ? -1 : m_labels.size());
        }
        m_labels.append(group.columns.size() == 1 ? table->text(group.columns.front())
                                                  : oneHotLabel(*table, group));
    }
}

QString GivenLabels::labelOf(const TableReader& table, std::size_t row, const QString& name)
{
    if (m_byName.isEmpty() || name.isEmpty()) {
        return m_matchedByName ? QString() : m_labels.value(static_cast<qsizetype>(row));
    }
    m_matchedByName = true;
    for (const QString& spelling : spellingsOf(name)) {
        if (const qsizetype place = m_byName.value(spelling, -1); place >= 0) {
            return m_labels[place];
        }
    }
    throw table.error(u"%1 has no row for %2, or has several"_s.arg(m_path, name),
                      u"To pair the rows by their order instead, give --map path=."_s);
}

void GivenLabels::requireRows(std::size_t rows, const QString& table) const
{
    if (!m_matchedByName && std::cmp_not_equal(rows, m_labels.size())) {
        throw fileError(
            m_path,
            u"it has %1 labels, and %2 has %3 rows"_s.arg(QString::number(m_labels.size()), table,
                                                          QString::number(rows)),
            u"Both need a row for each image, in the same order. A header above the labels must be called label."_s);
    }
}

QStringList readClassNames(const QString& path)
{
    QStringList names = isNumpyFile(path) ? GivenLabels(path, {}).labels() : linesOf(path);
    if (names.size() < 2) {
        throw fileError(path, u"it names fewer than two classes"_s, u"Write one on each line."_s);
    }
    return names;
}

} // namespace apn
