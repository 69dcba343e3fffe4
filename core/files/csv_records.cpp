#include "core/files/csv_records.h"

#include "core/files/file_io.h"

#include <algorithm>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qsizetype maxCells = 100'000;
constexpr qsizetype pieceBytes = 1 << 20;

} // namespace

CsvRecords::CsvRecords(const QString& path, qint64 maxBytes)
    : m_path(path)
    , m_file(std::make_unique<QFile>(path))
{
    openToRead(*m_file, maxBytes);
    readPiece();
}

void CsvRecords::readPiece()
{
    if (m_file->pos() == 0) {
        m_decoder = QStringDecoder(
            QStringConverter::encodingForData(m_file->peek(4)).value_or(QStringConverter::Utf8));
    }
    m_hasStart = m_hasStart && m_position == 0;
    m_text.remove(0, std::exchange(m_position, 0));
    // A record that is longer than a piece is read again after each, so the pieces grow with it.
    const QByteArray bytes = m_file->read(std::max(pieceBytes, m_text.size()));
    if (m_file->error() != QFile::NoError) {
        throw readError(*m_file);
    }
    m_hasEnd = bytes.isEmpty() || m_file->atEnd();
    m_text += QString(m_decoder(bytes));
    findContentEnd();
    const auto refuse = [this](QChar letter, const QString& cause, const QString& advice) {
        if (const qsizetype place = m_text.indexOf(letter); place >= 0) {
            m_line = m_nextLine + QStringView(m_text).first(place).count(u'\n');
            throw error(cause, advice);
        }
    };
    refuse(QChar::ReplacementCharacter, u"this is not UTF-8 text"_s, u"Save the table as \"CSV UTF-8\"."_s);
    refuse(QChar::Null, u"there is a NUL character, so this is not UTF-8 text"_s,
           u"Remove it, or save the table as \"CSV UTF-8\"."_s);
}

void CsvRecords::findContentEnd()
{
    m_contentEnd =
        m_text.crend() - std::ranges::find_if_not(m_text.crbegin(), m_text.crend(), [this](QChar letter) {
            return letter.isSpace() || letter == m_separator || letter == u'"' || letter == u'`';
        });
}

void CsvRecords::restart(QChar separator)
{
    m_separator = separator;
    m_position = 0;
    m_nextLine = 1;
    if (!std::exchange(m_hasStart, true)) {
        m_text.clear();
        m_file->seek(0);
        readPiece();
    }
    findContentEnd();
}

qsizetype CsvRecords::lineCount() const
{
    QFile file(m_path);
    openToRead(file, std::numeric_limits<qint64>::max());
    qsizetype feeds = 0;
    qsizetype returns = 0;
    bool isEnded = true;
    for (QByteArray bytes; !(bytes = file.read(pieceBytes)).isEmpty();) {
        feeds += bytes.count('\n');
        returns += bytes.contains('\r') ? bytes.count('\r') : 0;
        isEnded = bytes.endsWith('\n') || bytes.endsWith('\r');
    }
    return std::max(feeds, returns) + (isEnded ? 0 : 1);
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
    while (true) {
        const qsizetype start = m_position;
        const bool closed = readFromText();
        if (m_hasEnd || (closed && !hasNoMoreRows())) {
            return closed;
        }
        m_position = start;
        m_nextLine = m_line;
        readPiece();
    }
}

bool CsvRecords::readFromText()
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
