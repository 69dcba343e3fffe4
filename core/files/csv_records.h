#pragma once

#include "core/base/error.h"

#include <QFile>
#include <QStringDecoder>
#include <QStringList>

#include <memory>

namespace apn {

/// A text file cut into records and cells, whatever they mean. It handles quotes, a byte-order mark and any
/// line ending. Only a piece of the file is in memory at a time, so whatever moves through it throws Error if
/// the next piece is not UTF-8 or UTF-16 text.
class CsvRecords
{
public:
    /// Throws Error if the file cannot be read or holds more than `maxBytes`.
    CsvRecords(const QString& path, qint64 maxBytes);

    const QString& path() const { return m_path; }

    /// Goes back to the start. With a null separator, each record is one cell. A run of spaces is one
    /// separator.
    void restart(QChar separator);
    bool atEnd() const { return m_position == m_text.size(); }
    /// Reads one record. False if a quote in it is never closed. Throws Error if it has too many cells.
    bool read();
    /// Moves to the next record that is not empty, or a Markdown fence. False at the end. Throws Error for a
    /// quote that is never closed, and for a cell past the first `width`.
    bool nextRow(qsizetype width);

    /// Whether only empty rows follow.
    bool hasNoMoreRows() const { return m_position >= m_contentEnd; }
    /// Of the whole file, by its bytes. Throws Error.
    qsizetype lineCount() const;

    const QStringList& cells() const { return m_cells; }
    /// Where the record starts, from 1.
    qsizetype line() const { return m_line; }
    /// "path: line N: cause".
    Error error(const QString& cause, const QString& advice = {}) const;

private:
    void readPiece();
    void findContentEnd();
    bool readFromText();
    bool readQuoted(QString& cell);
    bool readCell(QString& cell);

    QString m_path;
    std::unique_ptr<QFile> m_file;
    QStringDecoder m_decoder;
    /// Until the file's end is in it, it goes on after m_position with more than empty rows.
    QString m_text;
    bool m_hasStart = true; ///< m_text starts where the file does
    bool m_hasEnd = false;
    qsizetype m_contentEnd = 0; ///< after the last letter of m_text that no empty row could have
    QChar m_separator;
    qsizetype m_position = 0;
    qsizetype m_line = 0;
    qsizetype m_nextLine = 1; ///< where m_position is
    QStringList m_cells;
};

bool isBlank(const QString& cell);

/// A header's cell in lower case, with underscores between its words.
QString columnName(const QString& cell);

} // namespace apn
