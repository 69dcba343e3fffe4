#include "core/pipeline/files/csv.h"

#include "core/pipeline/files/file_io.h"

#include <QTextStream>

#include <algorithm>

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

QString columnName(const QString& cell)
{
    return cell.toLower().replace(u'_', u' ').replace(u'-', u' ').simplified().replace(u' ', u'_');
}

bool isBlank(const QString& cell)
{
    return QStringView(cell).trimmed().isEmpty();
}

} // namespace

CsvReader::CsvReader(const QString& path, const QStringList& keys)
    : m_path(path)
    , m_text(QTextStream(readFile(path, maxTableBytes)).readAll())
{
    if (m_text.contains(QChar::ReplacementCharacter) || m_text.contains(QChar::Null)) {
        throw fileError(path, u"this is not UTF-8 text"_s, u"Save the table as \"CSV UTF-8\"."_s);
    }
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
    m_separator = separator;
    m_position = 0;
    m_nextLine = 1;
    for (int row = 0; row < maxTitleRows && m_position < m_text.size() && readRecord(); ++row) {
        m_header.clear();
        std::ranges::transform(m_cells, std::back_inserter(m_header), columnName);
        if (std::ranges::find_first_of(m_header, keys) != m_header.end()) {
            return true;
        }
    }
    return false;
}

bool CsvReader::readQuoted(QString& cell)
{
    while (true) {
        const qsizetype quote = m_text.indexOf(u'"', m_position + 1);
        if (quote < 0) {
            return false;
        }
        cell += QStringView(m_text).sliced(m_position + 1, quote - m_position - 1);
        m_position = quote + 1;
        if (m_position == m_text.size() || m_text.at(m_position) != u'"') {
            m_nextLine += cell.count(u'\n');
            return true;
        }
        cell += u'"';
    }
}

bool CsvReader::readRecord()
{
    const QStringView text(m_text);
    m_cells.clear();
    m_line = m_nextLine++;
    while (true) {
        QString& cell = m_cells.emplace_back();
        while (m_position < text.size() && text[m_position] == u' ') {
            ++m_position;
        }
        if (m_position < text.size() && text[m_position] == u'"' && !readQuoted(cell)) {
            return false;
        }
        const qsizetype start = m_position;
        while (m_position < text.size() && text[m_position] != m_separator && text[m_position] != u'\n' &&
               text[m_position] != u'\r') {
            ++m_position;
        }
        cell += text.sliced(start, m_position - start);
        if (m_position == text.size()) {
            return true;
        }
        if (text[m_position++] != m_separator) {
            m_position += text.sliced(m_position - 1).startsWith(u"\r\n") ? 1 : 0;
            return true;
        }
    }
}

std::optional<qsizetype> CsvReader::column(const QStringList& names) const
{
    for (const QString& name : names) {
        if (m_header.count(name) > 1) {
            throw fileError(m_path, u"the header has the column %1 twice"_s.arg(name));
        }
        if (m_header.contains(name)) {
            return m_header.indexOf(name);
        }
    }
    return std::nullopt;
}

bool CsvReader::next()
{
    while (m_position < m_text.size()) {
        if (!readRecord()) {
            throw error(u"a quotation mark is never closed"_s);
        }
        if (std::ranges::all_of(m_cells, isBlank)) {
            continue;
        }
        // A cell that no column claims means that the others have slipped.
        for (qsizetype index = m_cells.size() - 1; index >= m_header.size(); --index) {
            if (!isBlank(m_cells[index])) {
                throw error(
                    u"the row has %1 cells, and the header has %2"_s.arg(index + 1).arg(m_header.size()),
                    u"Put quotes around a cell that holds the separator, such as a number with a decimal comma."_s);
            }
        }
        return true;
    }
    return false;
}

QString CsvReader::text(std::optional<qsizetype> column) const
{
    const QString cell = column ? m_cells.value(*column).trimmed() : QString();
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

std::optional<bool> CsvReader::flag(std::optional<qsizetype> column) const
{
    static const QStringList yes = u"1 true yes y t"_s.split(u' ');
    static const QStringList no = u"0 false no n f"_s.split(u' ');
    const QString cell = text(column);
    if (!column || cell.isEmpty()) {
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

Error CsvReader::error(const QString& cause, const QString& advice) const
{
    return fileError(m_path, u"line %1: %2"_s.arg(QString::number(m_line), cause), advice);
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

} // namespace apn
