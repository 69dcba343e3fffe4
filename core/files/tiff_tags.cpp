#include "core/files/tiff_tags.h"

#include <QByteArray>
#include <QDataStream>
#include <QIODevice>

namespace apn {
namespace {

/// A 16-bit value of the first directory, or 0 if it has none.
int valueOfTag(QByteArrayView tiff, quint16 wanted)
{
    QDataStream stream(QByteArray::fromRawData(tiff.data(), tiff.size()));
    stream.setByteOrder(tiff.startsWith("II") ? QDataStream::LittleEndian : QDataStream::BigEndian);
    quint32 magic = 0;
    quint32 directory = 0;
    stream >> magic >> directory;
    if (directory >= tiff.size() || !stream.device()->seek(directory)) {
        return 0;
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
        if (tag == wanted) {
            return value;
        }
    }
    return 0;
}

} // namespace

int exifOrientation(QByteArrayView block)
{
    constexpr quint16 orientationTag = 274;
    constexpr QByteArrayView signature("Exif\0\0", 6);
    const int value =
        valueOfTag(block.startsWith(signature) ? block.sliced(signature.size()) : block, orientationTag);
    return value >= 1 && value <= 8 ? value : 1;
}

bool isPremultipliedTiff(QByteArrayView file)
{
    constexpr quint16 extraSamplesTag = 338;
    constexpr int associatedAlpha = 1;
    return valueOfTag(file, extraSamplesTag) == associatedAlpha;
}

} // namespace apn
