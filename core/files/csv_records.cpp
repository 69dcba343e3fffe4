#include "core/files/csv_records.h"

#include "core/files/file_io.h"

#include <QTextStream>

#include <algorithm>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qsizetype maxCells = 100'000;

} // namespace

CsvRecords::CsvRecords(const QString& path, qint64 maxBytes)
    : m_path(path)
    , m_text(QTextStream(readFile(path, maxBytes)).readAll())
{
    if (const qsizetype place = m_text.indexOf(QChar::ReplacementCharacter); place >= 0) {
        m_line = QStringView(m_text).first(place).count(u'\n') + 1;
        throw error(u"this is not UTF-8 text"_s, u"Save the table as \"CSV UTF-8\"."_s);
    }
    if (const qsizetype place = m_text.indexOf(QChar::Null); place >= 0) {
        m_line = QStringView(m_text).first(place).count(u'\n') + 1;
        throw error(u"there is a NUL character, so this is not UTF-8 text"_s,
                    u"Remove it, or save the table as \"CSV UTF-8\"."_s);
    }
}

void CsvRecords::restart(QChar separator)
{
    m_separator = separator;
    m_position = 0;
    m_nextLine = 1;
}

bool CsvRecords::readQuoted(QString& cell)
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

bool CsvRecords::readCell(QString& cell)
{
    const QStringView text(m_text);
    cell.resize(0); // which keeps its memory for the next row
    while (m_position < text.size() && text[m_position] == u' ') {
        ++m_position;
    }
    if (m_position < text.size() && text[m_position] == u'"' && !readQuoted(cell)) {
        return false;
    }
    const QStringView rest = text.sliced(m_position);
    const auto* end = std::ranges::find_if(rest, [separator = m_separator](QChar letter) {
        return letter == separator || letter == u'\n' || letter == u'\r';
    });
    cell += QStringView(rest.begin(), end);
    m_position += end - rest.begin();
    return true;
}

bool CsvRecords::read()
{
    const QStringView text(m_text);
    m_line = m_nextLine++;
    for (qsizetype count = 1;; ++count) {
        if (count > maxCells) {
            throw error(u"the row has more cells than the limit of %1"_s.arg(maxCells));
        }
        const bool closed = readCell(count > m_cells.size() ? m_cells.emplace_back() : m_cells[count - 1]);
        if (closed && !atEnd() && text[m_position] == m_separator) {
            ++m_position;
            continue;
        }
        if (closed && !atEnd()) {
            m_position += text.sliced(m_position).startsWith(u"\r\n") ? 2 : 1;
        }
        m_cells.resize(count);
        return closed;
    }
}

bool CsvRecords::hasNoMoreRows() const
{
    return std::ranges::all_of(QStringView(m_text).sliced(m_position), [this](QChar letter) {
        return letter.isSpace() || letter == m_separator || letter == u'"' || letter == u'`';
    });
}

bool CsvRecords::nextRow(qsizetype width)
{
    while (!atEnd()) {
        if (!read()) {
            throw error(u"a quotation mark is never closed"_s);
        }
        if (std::ranges::all_of(std::as_const(m_cells), isBlank) ||
            (m_cells.size() == 1 && m_cells.front().startsWith(u"```"))) {
            continue;
        }
        // A cell that no column claims means that the others have slipped.
        for (qsizetype index = m_cells.size() - 1; index >= width; --index) {
            if (!isBlank(m_cells[index])) {
                throw error(
                    u"the row has %1 cells, and the header has %2"_s.arg(index + 1).arg(width),
                    u"Put quotes around a cell that holds the separator, such as a number with a decimal comma."_s);
            }
        }
        return true;
    }
    return false;
}

Error CsvRecords::error(const QString& cause, const QString& advice) const
{
    return fileError(m_path, u"line %1: %2"_s.arg(QString::number(m_line), cause), advice);
}

QString columnName(const QString& cell)
{
    return cell.normalized(QString::NormalizationForm_KC)
        .toLower()
        .replace(u'_', u' ')
        .replace(u'-', u' ')
        .simplified()
        .replace(u' ', u'_');
}

bool isBlank(const QString& cell)
{
    return QStringView(cell).trimmed().isEmpty();
}

} // namespace apn
