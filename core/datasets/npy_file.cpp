#include "core/datasets/npy_file.h"

#include "core/files/file_io.h"
#include "core/files/mapped_file.h"

#include <QFileInfo>
#include <QFloat16>
#include <QLocale>
#include <QRegularExpression>
#include <QtEndian>

#include <archive.h>
#include <archive_entry.h>

#include <bit>
#include <utility>

// The format is that of the documentation of numpy.lib.format, in its versions 1 to 3.

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxNumpyBytes = qint64{2} << 30;
constexpr qsizetype maxNumpyArrays = 1000;
constexpr QByteArrayView npyMagic = "\x93NUMPY";

Error damagedArray(const QString& path, const QString& cause)
{
    return fileError(path, cause, u"The file is incomplete or damaged: save it again."_s);
}

template <typename Bits>
Bits bitsAt(const char* item, bool bigEndian)
{
    return bigEndian ? qFromBigEndian<Bits>(item) : qFromLittleEndian<Bits>(item);
}

template <typename Unsigned>
double integerAt(const char* item, const NpyArray& array)
{
    const auto bits = bitsAt<Unsigned>(item, array.bigEndian);
    return array.kind == 'i' ? static_cast<double>(static_cast<std::make_signed_t<Unsigned>>(bits))
                             : static_cast<double>(bits);
}

const char* itemAt(const NpyArray& array, qsizetype row, qsizetype column)
{
    const qsizetype place = array.byColumns ? (column * array.rows) + row : (row * array.columns) + column;
    return array.items.data() + (place * array.itemBytes);
}

/// Takes the header, which is a Python dictionary as text, off the front of the bytes.
QString takeNpyHeader(QByteArrayView& bytes, const QString& path, const QString& subject)
{
    constexpr qsizetype lengthAt = 8;
    constexpr qsizetype longest = 1 << 20;
    if (!bytes.startsWith(npyMagic) || bytes.size() < lengthAt + 4) {
        throw fileError(path, subject + u" is not in NumPy's format",
                        u"Save it with numpy.save or numpy.savez."_s);
    }
    const bool first = bytes[npyMagic.size()] == 1;
    const qsizetype start = lengthAt + (first ? 2 : 4);
    const qsizetype length = first ? qFromLittleEndian<quint16>(bytes.data() + lengthAt)
                                   : qFromLittleEndian<quint32>(bytes.data() + lengthAt);
    if (length > longest || start + length > bytes.size()) {
        throw damagedArray(path, subject + u" ends inside its header");
    }
    return QString::fromLatin1(std::exchange(bytes, bytes.sliced(start + length)).sliced(start, length));
}

void setNpyType(NpyArray& array, const QString& header, const QString& path, const QString& subject)
{
    static const QRegularExpression known(
        uR"('descr':\s*'([<>|=]?)(f[248]|[iu][1248]|b1|[US][1-9]\d{0,5})')"_s);
    static const QRegularExpression objects(uR"('descr':\s*'.?O)"_s);
    const QRegularExpressionMatch type = known.match(header);
    if (header.contains(objects)) {
        throw fileError(path, subject + u" holds Python objects, which are pickled and so are never read",
                        u"Convert it with astype(float) or astype(str), and save it again."_s);
    }
    if (!type.hasMatch()) {
        throw fileError(path, subject + u" holds records, or another type than plain numbers or text",
                        u"Save each field as an array of its own, with numpy.savez."_s);
    }
    array.bigEndian = type.captured(1) == u">";
    array.kind = type.captured(2).front().toLatin1();
    array.itemBytes = type.captured(2).sliced(1).toLongLong() * (array.kind == 'U' ? 4 : 1);
}

/// Nothing for an array with no axis, or with more than two.
std::optional<NpyArray> parseNpy(NpyArray array, const QString& path)
{
    static const QRegularExpression shape(uR"('shape':\s*\(([\dL, ]*)\))"_s);
    static const QRegularExpression order(uR"('fortran_order':\s*(True|False))"_s);
    const QString subject = array.name.isEmpty() ? u"the array"_s : u"the array " + array.name;
    const QString header = takeNpyHeader(array.items, path, subject);
    if (!header.contains(shape) || !header.contains(order)) {
        throw damagedArray(path, u"the header of %1 is malformed"_s.arg(subject));
    }
    std::vector<qsizetype> lengths;
    for (const QString& word :
         shape.match(header).captured(1).remove(u'L').remove(u' ').split(u',', Qt::SkipEmptyParts)) {
        bool valid = false;
        const qsizetype length = word.toLongLong(&valid);
        if (length != 1 || lengths.empty()) {
            lengths.push_back(valid ? length : maxNumpyBytes);
        }
    }
    if (array.name.isEmpty() || !lengths.empty()) {
        setNpyType(array, header, path, subject);
    }
    if (lengths.empty() || lengths.size() > 2) {
        return std::nullopt;
    }
    array.rows = lengths.front();
    array.columns = lengths.size() == 2 ? lengths.back() : 1;
    array.byColumns = order.match(header).captured(1) == u"True";
    qsizetype bytes = 0;
    if (qMulOverflow(array.rows, array.columns, &bytes) || qMulOverflow(bytes, array.itemBytes, &bytes) ||
        bytes > array.items.size()) {
        throw damagedArray(path, subject + u" has fewer values than its shape says");
    }
    if (bytes < array.items.size()) {
        throw fileError(path,
                        u"more follows %1, as when numpy.save is called twice on one file"_s.arg(subject),
                        u"Join the parts with numpy.concatenate, or save several arrays with numpy.savez."_s);
    }
    return array;
}

std::vector<NpyArray> unpackNpz(QByteArrayView bytes, const QString& path)
{
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    const auto check = [&](la_ssize_t status) {
        if (status < 0) {
            throw damagedArray(path, u"it could not be unpacked (%1)"_s.arg(
                                         QString::fromUtf8(archive_error_string(reader.get())).trimmed()));
        }
        return status;
    };
    const auto limit = [&](bool exceeded) {
        if (exceeded) {
            throw fileError(path, u"unpacked, it is larger than the limit of %1 GiB and %2 arrays"_s
                                      .arg(maxNumpyBytes >> 30)
                                      .arg(maxNumpyArrays));
        }
    };
    archive_read_support_format_zip_seekable(reader.get());
    check(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()));
    std::vector<NpyArray> arrays;
    std::vector<char> block(1 << 18);
    qint64 room = maxNumpyBytes;
    archive_entry* entry = nullptr;
    for (qsizetype count = 1; check(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF; ++count) {
        const QString name = QString::fromUtf8(archive_entry_pathname(entry));
        limit(count > maxNumpyArrays || archive_entry_size(entry) > room);
        if (!name.endsWith(u".npy") || name == u".npy") {
            continue;
        }
        const auto member = std::make_shared<QByteArray>();
        while (const la_ssize_t size = check(archive_read_data(reader.get(), block.data(), block.size()))) {
            limit((room -= size) < 0);
            member->append(block.data(), size);
        }
        if (std::optional<NpyArray> array =
                parseNpy({.name = name.chopped(4), .items = *member, .owner = member}, path)) {
            arrays.push_back(std::move(*array));
        }
    }
    return arrays;
}

} // namespace

double NpyArray::number(qsizetype row, qsizetype column) const
{
    const char* item = itemAt(*this, row, column);
    const bool real = kind == 'f';
    switch (itemBytes) {
    case 8:
        return real ? std::bit_cast<double>(bitsAt<quint64>(item, bigEndian))
                    : integerAt<quint64>(item, *this);
    case 4:
        return real ? std::bit_cast<float>(bitsAt<quint32>(item, bigEndian))
                    : integerAt<quint32>(item, *this);
    case 2:
        return real ? static_cast<float>(std::bit_cast<qfloat16>(bitsAt<quint16>(item, bigEndian)))
                    : integerAt<quint16>(item, *this);
    default:
        return integerAt<quint8>(item, *this);
    }
}

QString NpyArray::text(qsizetype row, qsizetype column) const
{
    if (!holdsText()) {
        constexpr int digitsOfFloat = 8;
        return kind == 'f' ? QString::number(number(row, column), 'g',
                                             itemBytes == 8 ? QLocale::FloatingPointShortest : digitsOfFloat)
                           : QString::number(number(row, column), 'f', 0);
    }
    // Text is padded with zeros.
    const char* item = itemAt(*this, row, column);
    if (kind == 'S') {
        return QString::fromUtf8(item, static_cast<qsizetype>(qstrnlen(item, itemBytes)));
    }
    std::u32string letters;
    for (qsizetype place = 0; place < itemBytes && bitsAt<quint32>(item + place, bigEndian) != 0;
         place += 4) {
        letters += static_cast<char32_t>(bitsAt<quint32>(item + place, bigEndian));
    }
    return QString::fromStdU32String(letters);
}

bool isNumpyFile(const QString& path)
{
    QFile file(path);
    return path.endsWith(u".npy", Qt::CaseInsensitive) || path.endsWith(u".npz", Qt::CaseInsensitive) ||
           (QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) &&
            file.read(npyMagic.size()) == npyMagic);
}

std::vector<NpyArray> readNumpyFile(const QString& path)
{
    const auto file = std::make_shared<const MappedFile>(path, maxNumpyBytes);
    std::vector<NpyArray> arrays;
    if (file->bytes().startsWith("PK")) {
        arrays = unpackNpz(file->bytes(), path);
    } else if (std::optional<NpyArray> array = parseNpy({.items = file->bytes(), .owner = file}, path)) {
        arrays.push_back(std::move(*array));
    }
    if (arrays.empty()) {
        throw fileError(path, u"it holds no array of one or two axes"_s,
                        u"Save an array with a row for each image, and at most a column for each class."_s);
    }
    return arrays;
}

} // namespace apn
