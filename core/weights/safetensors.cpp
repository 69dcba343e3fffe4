#include "core/weights/safetensors.h"

#include "core/files/json.h"
#include "core/weights/stored_tensor.h"

#include <QFloat16>
#include <QtEndian>

namespace apn {
namespace {

constexpr qsizetype lengthBytes = 8;
constexpr quint64 maxHeaderBytes = quint64{32} << 20;
constexpr const char* metadataKey = "__metadata__";
constexpr std::string_view filePrefix = "file.";

ElementType typeCalled(const std::string& type, const std::string& tensor)
{
    static const std::map<std::string, ElementType> types{{"F64", ElementType::Float64},
                                                          {"F32", ElementType::Float32},
                                                          {"F16", ElementType::Float16},
                                                          {"BF16", ElementType::BFloat16},
                                                          {"I64", ElementType::Int64}};
    if (!types.contains(type)) {
        throw Error({}, "the tensor " + tensor + " has the type " + type + ", which cannot be read");
    }
    return types.at(type);
}

std::vector<std::int64_t> integersOf(const Json& list)
{
    // Converting a fraction or a huge number would be undefined.
    if (!std::ranges::all_of(list, &Json::is_number_integer)) {
        throw damagedFile("the safetensors header is malformed");
    }
    return list;
}

struct Header
{
    std::vector<StoredTensor> tensors;
    std::map<std::string, std::string> metadata;
    std::map<std::string, QByteArrayView> files;
};

Header entriesOf(const Json& header, QByteArrayView data)
{
    Header entries;
    std::vector<StoredTensor>& tensors = entries.tensors;
    qint64 claimed = 0; // overlapping tensors could otherwise ask for many times the file's size
    for (const auto& [name, entry] : header.items()) {
        if (name == metadataKey) {
            continue;
        }
        const std::vector<std::int64_t> range = integersOf(entry.at("data_offsets"));
        if (range.size() != 2 || range[0] < 0 || range[1] < range[0] || range[1] > data.size() ||
            claimed + (range[1] - range[0]) > data.size()) {
            throw damagedFile("the tensor " + name + " lies outside the file");
        }
        claimed += range[1] - range[0];
        if (name.starts_with(filePrefix) && entry.at("dtype") == "U8") {
            entries.files.emplace(name.substr(filePrefix.size()), data.sliced(range[0], range[1] - range[0]));
            continue;
        }
        tensors.push_back({.name = name,
                           .type = typeCalled(entry.at("dtype"), name),
                           .storage = data.sliced(range[0], range[1] - range[0]),
                           .shape = integersOf(entry.at("shape"))});
        checkedCount(tensors.back());
    }
    return entries;
}

Header readHeader(QByteArrayView bytes)
{
    if (!looksLikeSafetensors(bytes)) {
        throw Error({}, "this is not a safetensors file");
    }
    const auto length = qFromLittleEndian<quint64>(bytes.data());
    const qsizetype dataStart = lengthBytes + static_cast<qsizetype>(length);
    if (dataStart > bytes.size()) {
        throw damagedFile("the file ends inside its header");
    }
    try {
        const Json json = parseJson({bytes.data() + lengthBytes, length}, maxHeaderMembers);
        Header header = entriesOf(json, bytes.sliced(dataStart));
        if (json.contains(metadataKey) && !json.at(metadataKey).is_null()) {
            json.at(metadataKey).get_to(header.metadata);
        }
        return header;
    } catch (const Json::exception&) {
        throw damagedFile("the safetensors header is malformed");
    }
}

void append(QByteArray& bytes, const std::vector<float>& values, Precision precision)
{
    if (precision == Precision::Single) {
        bytes.append(QByteArrayView(std::as_bytes(std::span(values))));
        return;
    }
    std::vector<qfloat16> halves(values.size());
    qFloatToFloat16(halves.data(), values.data(), std::ssize(values));
    bytes.append(QByteArrayView(std::as_bytes(std::span(halves))));
}

} // namespace

bool looksLikeSafetensors(QByteArrayView bytes)
{
    const quint64 length = bytes.size() > lengthBytes ? qFromLittleEndian<quint64>(bytes.data()) : 0;
    return length > 0 && length <= maxHeaderBytes && bytes.at(lengthBytes) == '{';
}

Safetensors parseSafetensors(QByteArrayView bytes, std::int64_t maxValues)
{
    Header header = readHeader(bytes);
    Safetensors content{.tensors = loadTensors(header.tensors, maxValues),
                        .metadata = std::move(header.metadata)};
    for (const auto& [name, file] : header.files) {
        content.files.emplace(name, std::string_view(file));
    }
    return content;
}

std::map<std::string, std::string> safetensorsMetadata(QByteArrayView bytes)
{
    return readHeader(bytes).metadata;
}

QByteArray serializeSafetensors(const Safetensors& content, Precision precision)
{
    const bool single = precision == Precision::Single;
    Json header = {{metadataKey, content.metadata}};
    qsizetype end = 0;
    for (const auto& [name, array] : content.tensors) {
        const qsizetype begin = std::exchange(end, end + (std::ssize(array.values) * (single ? 4 : 2)));
        header[name] = {
            {"dtype", single ? "F32" : "F16"}, {"shape", array.shape}, {"data_offsets", {begin, end}}};
    }
    for (const auto& [name, file] : content.files) {
        const qsizetype begin = std::exchange(end, end + std::ssize(file));
        header[std::string(filePrefix) + name] = {
            {"dtype", "U8"}, {"shape", {file.size()}}, {"data_offsets", {begin, end}}};
    }
    QByteArray text = QByteArray::fromStdString(header.dump());
    text.append((lengthBytes - (text.size() % lengthBytes)) % lengthBytes, ' '); // aligns the data
    QByteArray bytes(lengthBytes, '\0');
    qToLittleEndian<quint64>(text.size(), bytes.data());
    bytes.reserve(lengthBytes + text.size() + end);
    bytes.append(text);
    for (const auto& [name, array] : content.tensors) {
        append(bytes, array.values, precision);
    }
    for (const auto& [name, file] : content.files) {
        bytes.append(file);
    }
    return bytes;
}

} // namespace apn
