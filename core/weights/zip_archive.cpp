#include "core/weights/zip_archive.h"

#include "core/weights/byte_reader.h"

#include <format>

// The records and their offsets are those of PKWARE's APPNOTE.TXT, section 4.3.

namespace apn {
namespace {

constexpr quint64 maxMembers = 50'000;

void expect(ByteReader& reader, QByteArrayView signature)
{
    if (reader.take(signature.size()) != signature) {
        throw damagedFile("the zip archive's directory is malformed");
    }
}

struct Directory
{
    quint64 count = 0;
    quint64 start = 0;
};

Directory findDirectory(QByteArrayView bytes)
{
    constexpr qsizetype endBytes = 22;
    constexpr qsizetype longestEnd = endBytes + 0xFFFF; // with its comment
    constexpr qsizetype locatorBytes = 20;
    const qsizetype tail = std::max<qsizetype>(bytes.size() - longestEnd, 0);
    const qsizetype found = bytes.sliced(tail).lastIndexOf("PK\5\6");
    if (found < 0 || tail + found + endBytes > bytes.size()) {
        throw damagedFile("the file ends early, before its zip directory");
    }
    const qsizetype end = tail + found;
    if (end >= locatorBytes && bytes.sliced(end - locatorBytes).startsWith("PK\6\7")) {
        ByteReader record(bytes, ByteReader(bytes, end - locatorBytes + 8).number<quint64>());
        expect(record, "PK\6\6");
        return {.count = ByteReader(record.rest(), 28).number<quint64>(),
                .start = ByteReader(record.rest(), 44).number<quint64>()};
    }
    return {.count = ByteReader(bytes, end + 10).number<quint16>(),
            .start = ByteReader(bytes, end + 16).number<quint32>()};
}

/// The zip64 field among a member's extra fields; empty if there is none.
QByteArrayView wideValues(QByteArrayView extra)
{
    constexpr int maxFields = 16;
    ByteReader fields(extra);
    for (int field = 0; field < maxFields && fields.rest().size() >= 4; ++field) {
        const auto id = fields.number<quint16>();
        const QByteArrayView content = fields.take(fields.number<quint16>());
        if (id == 1) {
            return content;
        }
    }
    return {};
}

ZipMembers::value_type readMember(ByteReader& directory, QByteArrayView bytes)
{
    expect(directory, "PK\1\2");
    directory.take(6);
    const bool stored = directory.number<quint16>() == 0;
    directory.take(8);
    quint64 packedSize = directory.number<quint32>();
    quint64 size = directory.number<quint32>();
    const auto nameLength = directory.number<quint16>();
    const auto extraLength = directory.number<quint16>();
    const auto commentLength = directory.number<quint16>();
    directory.take(8);
    quint64 start = directory.number<quint32>();
    const std::string_view name = directory.take(nameLength);
    ByteReader wide(wideValues(directory.take(extraLength)));
    directory.take(commentLength);
    for (quint64* value : {&size, &packedSize, &start}) {
        *value = *value == UINT32_MAX ? wide.number<quint64>() : *value;
    }

    ByteReader member(bytes, start);
    expect(member, "PK\3\4");
    member.take(22);
    const quint64 ownNameLength = member.number<quint16>();
    member.take(ownNameLength + member.number<quint16>());
    return {name, stored ? std::optional(member.take(packedSize)) : std::nullopt};
}

} // namespace

bool looksLikeZip(QByteArrayView bytes)
{
    return bytes.startsWith("PK\3\4");
}

ZipMembers zipMembers(QByteArrayView bytes)
{
    constexpr qsizetype maxDirectoryBytes = qsizetype{16} << 20;
    const Directory directory = findDirectory(bytes);
    ByteReader reader(bytes, directory.start);
    if (directory.count > maxMembers || reader.rest().size() > maxDirectoryBytes) {
        throw Error({}, std::format("the zip directory is larger than the limit of {} members", maxMembers));
    }
    ZipMembers members;
    for (quint64 index = 0; index < directory.count; ++index) {
        members.insert(readMember(reader, bytes));
    }
    return members;
}

} // namespace apn
