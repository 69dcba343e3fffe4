#include "core/files/csv.h"

#include "core/files/file_io.h"

#include <algorithm>

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxTableBytes = qint64{1} << 30;
constexpr int maxTitleRows = 50;
constexpr qsizetype quotedLength = 40;

/// Whether the text, after any apostrophes, starts as a formula does. Such text gains one apostrophe when it
/// is written and loses one when it is read.
bool needsGuard(std::string_view text)
{
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

} // namespace

CsvReader::CsvReader(const QString& path, const QStringList& keys)
    : m_records(path, maxTableBytes)
{
    // The separator is the one that gives the header the most columns. With one column there is none, which
    // leaves a decimal comma whole.
    QChar best = QChar::Null;
    qsizetype widest = 1;
    for (const QChar separator : {u',', u';', u'\t'}) {
        if (findHeader(keys, separator) && m_header.size() > widest) {
            best = separator;
            widest = m_header.size();
        }
    }
    if (!findHeader(keys, best)) {
        throw fileError(path, u"no header row has a column called %1"_s.arg(keys.front()));
    }
}

bool CsvReader::findHeader(const QStringList& keys, QChar separator)
{
    m_records.restart(separator);
    for (int row = 0; row < maxTitleRows && !m_records.atEnd() && m_records.read(); ++row) {
        m_header.clear();
        std::ranges::transform(m_records.cells(), std::back_inserter(m_header), columnName);
        if (std::ranges::find_first_of(m_header, keys) != m_header.end()) {
            return true;
        }
    }
    return false;
}

std::optional<qsizetype> CsvReader::column(const QStringList& names) const
{
    for (const QString& name : names) {
        if (m_header.count(name) > 1) {
            throw fileError(m_records.path(), u"the header has the column %1 twice"_s.arg(name));
        }
        if (m_header.contains(name)) {
            return m_header.indexOf(name);
        }
    }
    return std::nullopt;
}

QString CsvReader::text(std::optional<qsizetype> column) const
{
    const QString cell = column ? m_records.cells().value(*column).trimmed() : QString();
    return cell.startsWith(u'\'') && needsGuard(cell.toStdString()) ? cell.sliced(1) : cell;
}

std::optional<double> CsvReader::fraction(std::optional<qsizetype> column) const
{
    const QString cell = text(column);
    if (!column || cell.isEmpty()) {
        return std::nullopt;
    }
    // A number below 1 has no thousands, so a comma can only be its decimal mark. A percentage is read
    // through its exponent, because dividing would move a value off a bin's edge.
    QString number = QString(cell).replace(u',', u'.');
    if (number.endsWith(u'%')) {
        number = number.chopped(1).trimmed() + u"e-2";
    }
    bool valid = false;
    const double value = number.toDouble(&valid);
    if (!valid || !(value >= 0) || value > 1) {
        throw error(
            u"the %1 \"%2\" is not a number from 0 to 1"_s.arg(m_header[*column], cell.left(quotedLength)),
            u"Write it as 0.85 or 85%."_s);
    }
    return value;
}

std::optional<double> CsvReader::number(std::optional<qsizetype> column) const
{
    const QString cell = text(column);
    if (!column || cell.isEmpty()) {
        return std::nullopt;
    }
    static const QRegularExpression ambiguous(uR"(^[1-9]\d{0,2},\d{3}$)"_s);
    if (ambiguous.match(cell).hasMatch()) {
        throw error(
            u"the comma in the %1 \"%2\" may mark decimals or thousands"_s.arg(m_header[*column], cell),
            u"Write it as 1234 or 1.234."_s);
    }
    bool valid = false;
    const double value = QString(cell).replace(u',', u'.').replace(u'−', u'-').toDouble(&valid);
    if (!valid || !(std::abs(value) <= std::numeric_limits<float>::max())) {
        throw error(
            u"the %1 \"%2\" is not a number such as 12.5"_s.arg(m_header[*column], cell.left(quotedLength)));
    }
    return value;
}

std::optional<bool> CsvReader::flag(std::optional<qsizetype> column) const
{
    static const QStringList yes = u"1 true yes y t"_s.split(u' ');
    static const QStringList no = u"0 false no n f"_s.split(u' ');
    const QString cell = text(column);
    if (!column || isMissingValue(cell)) {
        return std::nullopt;
    }
    bool numeric = false;
    const double number = QString(cell).replace(u',', u'.').toDouble(&numeric);
    const QString word = numeric ? QString::number(number) : cell.toLower();
    if (!yes.contains(word) && !no.contains(word)) {
        throw error(u"the %1 \"%2\" is neither yes nor no"_s.arg(m_header[*column], cell.left(quotedLength)),
                    u"Write 1 or 0, true or false, or yes or no."_s);
    }
    return yes.contains(word);
}

std::string csvCell(std::string_view text)
{
    std::string cell = needsGuard(text) ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    // Semicolons and tabs too: a spreadsheet that splits on them would start a new, unguarded cell there.
    return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

bool isMissingValue(const QString& cell)
{
    static const QStringList words = u"NA N/A n/a <NA> #N/A nan NaN NAN null NULL \\N"_s.split(u' ');
    return cell.isEmpty() || words.contains(cell);
}

} // namespace apn
