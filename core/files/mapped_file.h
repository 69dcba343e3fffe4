#pragma once

#include <QFile>

namespace apn {

/// A file's bytes, which are read from disk only where they are looked at. So a large file with a faulty
/// header is refused without taking its size in memory.
class MappedFile
{
public:
    /// Throws the Errors of readFile().
    MappedFile(const QString& path, qint64 maxBytes);

    QByteArrayView bytes() const { return m_bytes; }

private:
    QFile m_file;
    QByteArray m_bytes;
};

} // namespace apn
