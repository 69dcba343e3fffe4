#include "core/files/table_reader.h"

#include "core/files/csv_cells.h"
#include "core/files/csv_records.h"
#include "core/files/file_io.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

using namespace Qt::StringLiterals;

namespace apn {

void TableReader::setTitles(const QStringList& titles)
{
    m_titles.clear();
    m_names.clear();
    for (const QString& title : titles) {
        m_titles.append(title.simplified());
        m_names.append(columnName(title));
    }
}

std::optional<qsizetype> TableReader::column(const QStringList& names) const
{
    for (const QString& name : names) {
        if (m_names.count(name) > 1) {
            throw fileError(path(), u"the header has the column %1 twice"_s.arg(name));
        }
        if (m_names.contains(name)) {
            return m_names.indexOf(name);
        }
    }
    return std::nullopt;
}

Error TableReader::cellError(qsizetype column, const QString& fault, const QString& advice) const
{
    constexpr qsizetype quotedLength = 40;
    return error(u"the %1 \"%2\" %3"_s.arg(m_names[column], text(column).left(quotedLength), fault), advice);
}

QString TableReader::text(std::optional<qsizetype> column) const
{
    if (!column) {
        return {};
    }
    const QString whole = cell(*column);
    const QStringView plain = plainCell(whole);
    const bool guarded = plain.startsWith(u'\'') && needsGuard(plain.toString().toStdString());
    return plain.size() == whole.size() && !guarded ? whole : plain.sliced(guarded ? 1 : 0).toString();
}

std::optional<double> TableReader::value(qsizetype column) const
{
    return numberFromCell(cell(column));
}

std::optional<double> TableReader::fraction(std::optional<qsizetype> column) const
{
    if (!column) {
        return std::nullopt;
    }
    // A number below 1 has no thousands, so a comma can only be its decimal mark.
    if (const std::optional<double> found = value(*column); found >= 0 && found <= 1 + roundingPastOne) {
        return std::min(found.value_or(0), 1.0);
    }
    if (text(column).isEmpty()) {
        return std::nullopt;
    }
    throw cellError(*column, u"is not a number from 0 to 1"_s, u"Write it as 0.85 or 85%."_s);
}

std::optional<double> TableReader::number(std::optional<qsizetype> column) const
{
    if (!column) {
        return std::nullopt;
    }
    static const QRegularExpression ambiguous(uR"(^[1-9]\d{0,2},\d{3}$)"_s);
    if (mayGroupThousands() && cell(*column).contains(u',') && ambiguous.match(text(column)).hasMatch()) {
        throw cellError(*column, u"has a comma that may mark decimals or thousands"_s,
                        u"Write it as 1234 or 1.234."_s);
    }
    if (const std::optional<double> found = value(*column);
        found && std::abs(*found) <= std::numeric_limits<float>::max()) {
        return found;
    }
    if (text(column).isEmpty()) {
        return std::nullopt;
    }
    throw cellError(*column, u"is not a number such as 0.85"_s);
}

std::optional<bool> TableReader::flag(std::optional<qsizetype> column) const
{
    static const QStringList yes = u"true yes y t"_s.split(u' ');
    static const QStringList no = u"false no n f"_s.split(u' ');
    if (!column) {
        return std::nullopt;
    }
    if (const std::optional<double> found = value(*column); found == 0 || found == 1) {
        return found == 1;
    }
    if (isMissingValue(text(column))) {
        return std::nullopt;
    }
    const QString word = keywordOf(text(column));
    if (!yes.contains(word) && !no.contains(word)) {
        throw cellError(*column, u"is neither yes nor no"_s, u"Write 1 or 0, true or false, or yes or no."_s);
    }
    return yes.contains(word);
}

} // namespace apn
