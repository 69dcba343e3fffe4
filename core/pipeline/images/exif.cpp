#include "core/pipeline/images/exif.h"

#include <QByteArray>
#include <QDataStream>
#include <QIODevice>

namespace apn {

int exifOrientation(std::span<const std::uint8_t> block)
{
    constexpr quint16 orientationTag = 0x0112;
    constexpr QByteArrayView signature("Exif\0\0", 6);
    QByteArrayView tiff(block.data(), static_cast<qsizetype>(block.size()));
    if (tiff.startsWith(signature)) {
        tiff = tiff.sliced(signature.size());
    }

    QDataStream stream(tiff.toByteArray());
    stream.setByteOrder(tiff.startsWith("II") ? QDataStream::LittleEndian : QDataStream::BigEndian);
    quint32 magic = 0;
    quint32 directory = 0;
    stream >> magic >> directory;
    if (directory >= tiff.size() || !stream.device()->seek(directory)) {
        return 1;
    }
    quint16 entries = 0;
    stream >> entries;
    for (; entries > 0 && stream.status() == QDataStream::Ok; --entries) {
        quint16 tag = 0;
        quint16 type = 0;
        quint32 count = 0;
        quint16 value = 0;
        quint16 padding = 0;
        stream >> tag >> type >> count >> value >> padding;
        if (tag == orientationTag && value >= 1 && value <= 8) {
            return value;
        }
    }
    return 1;
}

} // namespace apn
