#include "core/pipeline/models/safetensors.h"

#include "core/pipeline/files/json.h"

#include <QFloat16>
#include <QtEndian>

#include <bit>

namespace apn {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors data is copied as it is");

constexpr qsizetype lengthBytes = 8;
constexpr quint64 maxHeaderBytes = quint64{32} << 20;
constexpr const char* metadataKey = "__metadata__";

Error damaged(const std::string& cause)
{
    return {{}, cause, "The file is incomplete or damaged: get it again."};
}

template <typename Stored, typename Convert>
std::vector<float> convertAll(QByteArrayView data, Convert convert)
{
    std::vector<float> values(data.size() / sizeof(Stored));
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] =
            static_cast<float>(convert(qFromUnaligned<Stored>(data.data() + (index * sizeof(Stored)))));
    }
    return values;
}

std::vector<float> readValues(const std::string& name, const std::string& type, QByteArrayView data)
{
    if (type == "F32") {
        return convertAll<float>(data, std::identity());
    }
    if (type == "F64") {
        return convertAll<double>(data, std::identity());
    }
    if (type == "F16") {
        return convertAll<qfloat16>(data, std::identity());
    }
    if (type == "BF16") {
        return convertAll<quint16>(data, [](quint32 bits) { return std::bit_cast<float>(bits << 16U); });
    }
    if (type == "I64") {
        return convertAll<qint64>(data, std::identity());
    }
    throw Error({}, "the tensor " + name + " has the type " + type + ", which cannot be read");
}

bool holds(const std::vector<std::int64_t>& shape, std::size_t count)
{
    std::int64_t product = 1;
    for (const std::int64_t length : shape) {
        if (length < 0 || qMulOverflow(product, length, &product)) {
            return false;
        }
    }
    return std::cmp_equal(product, count);
}

Safetensors readContent(const Json& header, QByteArrayView data)
{
    Safetensors content;
    qint64 claimed = 0; // overlapping tensors could otherwise ask for many times the file's size
    for (const auto& [name, entry] : header.items()) {
        if (name == metadataKey) {
            entry.get_to(content.metadata);
            continue;
        }
        const auto [begin, end] = entry.at("data_offsets").get<std::array<qint64, 2>>();
        if (begin < 0 || end < begin || end > data.size() || claimed + (end - begin) > data.size()) {
            throw damaged("the tensor " + name + " lies outside the file");
        }
        claimed += end - begin;
        Array array{.shape = entry.at("shape"),
                    .values = readValues(name, entry.at("dtype"), data.sliced(begin, end - begin))};
        if (!holds(array.shape, array.values.size())) {
            throw damaged("the size of the tensor " + name + " does not match its shape");
        }
        content.tensors.emplace(name, std::move(array));
    }
    return content;
}

} // namespace

Safetensors parseSafetensors(QByteArrayView bytes)
{
    const quint64 length = bytes.size() > lengthBytes ? qFromLittleEndian<quint64>(bytes.data()) : 0;
    if (length == 0 || length > maxHeaderBytes || bytes.at(lengthBytes) != '{') {
        throw Error({}, "this is not a safetensors file");
    }
    const qsizetype dataStart = lengthBytes + static_cast<qsizetype>(length);
    if (dataStart > bytes.size()) {
        throw damaged("the file ends inside its header");
    }
    try {
        return readContent(parseJson({bytes.data() + lengthBytes, length}), bytes.sliced(dataStart));
    } catch (const Json::exception&) {
        throw damaged("the safetensors header is malformed");
    }
}

QByteArray serializeSafetensors(const Safetensors& content)
{
    Json header = {{metadataKey, content.metadata}};
    QByteArray data;
    for (const auto& [name, array] : content.tensors) {
        const qsizetype begin = data.size();
        data.append(QByteArrayView(std::as_bytes(std::span(array.values))));
        header[name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {begin, data.size()}}};
    }
    QByteArray text = QByteArray::fromStdString(header.dump());
    text.append((lengthBytes - (text.size() % lengthBytes)) % lengthBytes, ' '); // aligns the data
    QByteArray length(lengthBytes, '\0');
    qToLittleEndian<quint64>(text.size(), length.data());
    return length + text + data;
}

} // namespace apn
