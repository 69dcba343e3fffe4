#include "core/files/csv_records.h"

#include "core/files/file_io.h"

#include <QTextStream>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qsizetype maxCells = 100'000;

} // namespace

CsvRecords::CsvRecords(const QString& path, qint64 maxBytes)
    : m_path(path)
    , m_text(QTextStream(readFile(path, maxBytes)).readAll())
{
    if (m_text.contains(QChar::ReplacementCharacter) || m_text.contains(QChar::Null)) {
        throw fileError(path, u"this is not UTF-8 text"_s, u"Save the table as \"CSV UTF-8\"."_s);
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

bool CsvRecords::read()
{
    const QStringView text(m_text);
    m_cells.clear();
    m_line = m_nextLine++;
    while (true) {
        if (m_cells.size() == maxCells) {
            throw error(u"the row has more cells than the limit of %1"_s.arg(maxCells));
        }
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

bool CsvRecords::nextRow(qsizetype width)
{
    while (!atEnd()) {
        if (!read()) {
            throw error(u"a quotation mark is never closed"_s);
        }
        if (std::ranges::all_of(m_cells, isBlank)) {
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
    return cell.toLower().replace(u'_', u' ').replace(u'-', u' ').simplified().replace(u' ', u'_');
}

bool isBlank(const QString& cell)
{
    return QStringView(cell).trimmed().isEmpty();
}

} // namespace apn
