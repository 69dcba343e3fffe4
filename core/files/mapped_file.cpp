#include "core/files/mapped_file.h"

#include "core/files/file_io.h"

#include <QFileInfo>

namespace apn {

MappedFile::MappedFile(const QString& path, qint64 maxBytes)
    : m_file(path)
{
    const bool opened =
        QFileInfo(path).isFile() && m_file.size() <= maxBytes && m_file.open(QIODevice::ReadOnly);
    const qint64 size = opened ? m_file.size() : 0;
    const uchar* mapped = opened ? m_file.map(0, size) : nullptr;
    // readFile() names the fault, and serves empty files and file systems that cannot map.
    m_bytes = mapped != nullptr ? QByteArray::fromRawData(reinterpret_cast<const char*>(mapped), size)
                                : readFile(path, maxBytes);
}

} // namespace apn
