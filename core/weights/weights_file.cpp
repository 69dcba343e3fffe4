#include "core/weights/weights_file.h"

#include "core/files/mapped_file.h"
#include "core/weights/safetensors.h"
#include "core/weights/state_dict.h"
#include "core/weights/zip_archive.h"

#include <QDir>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

Weights weightsOf(const Pickle& pickle, const Storages& storages, const Job& job)
{
    Weights weights = loadTensors(stateDictOf(pickle, storages), maxWeightValues);
    if (const std::string name = foreignName(pickle); !name.empty()) {
        job.onNotice("The checkpoint also holds Python objects, such as " + name +
                     ". They are ignored, and not run.");
    }
    return weights;
}

/// Since PyTorch 1.6: NAME/data.pkl, and a member NAME/data/KEY for each storage.
Weights parseZipFormat(QByteArrayView bytes, const Job& job)
{
    const ZipMembers members = zipMembers(bytes);
    const auto description =
        std::ranges::find_if(members, [](const auto& member) { return member.first.ends_with("/data.pkl"); });
    if (description == members.end()) {
        throw Error({}, "this zip archive is not a PyTorch checkpoint", "If it holds one, unpack it first.");
    }
    const auto content = [](const std::optional<QByteArrayView>& member) {
        if (!member) {
            throw Error({}, "the checkpoint was unpacked and compressed again",
                        "Use the file as torch.save wrote it.");
        }
        return *member;
    };
    const std::string folder(description->first.substr(0, description->first.rfind('/') + 1));
    const std::string storageFolder = folder + "data/";
    Storages storages;
    for (const auto& [name, member] : members) {
        if (name.starts_with(storageFolder)) {
            storages.emplace(name.substr(storageFolder.size()), content(member));
        } else if (name.ends_with("/byteorder") && content(member) != "little") {
            throw Error({}, "the checkpoint is from a big-endian machine, and cannot be read");
        }
    }
    ByteReader reader(content(description->second));
    return weightsOf(Pickle(reader), storages, job);
}

bool looksLikeOlderFormat(QByteArrayView bytes)
{
    // The pickle of a magic number. From protocol 4 on, a frame comes before it.
    return bytes.startsWith('\x80') &&
           bytes.left(23).contains("\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19");
}

/// Before PyTorch 1.6: three pickles of preamble, the content, a list of keys, and those keys' storages.
Weights parseOlderFormat(QByteArrayView bytes, const Job& job)
{
    constexpr std::size_t maxPreambleSteps = 1000;
    ByteReader reader(bytes);
    for (int count = 0; count < 3; ++count) {
        const Pickle preamble(reader, maxPreambleSteps);
    }
    const Pickle content(reader);
    std::map<std::string_view, std::int64_t> elementBytes;
    for (const PickleValue& value : content.values()) {
        if (const std::optional<StorageReference> storage = storageReference(value)) {
            elementBytes.emplace(storage->key, storage->elementBytes);
        }
    }
    const Pickle keys(reader);
    Storages storages;
    for (const PickleValue* key : keys.root().items) {
        const auto size = elementBytes.find(key->text);
        if (size == elementBytes.end()) {
            throw damagedFile("the checkpoint lists a storage that it does not describe");
        }
        const quint64 count = std::min<quint64>(reader.number<quint64>(), bytes.size());
        storages.emplace(key->text, reader.take(count * size->second));
    }
    return weightsOf(content, storages, job);
}

Error unknownFormat(QByteArrayView bytes)
{
    constexpr qsizetype tarMagicAt = 257;
    if (bytes.mid(tarMagicAt).startsWith("ustar")) {
        return {{},
                "this is a tar archive",
                "Unpack it. If it is a checkpoint from PyTorch 0.1, take a current copy of those weights."};
    }
    const QByteArray start = bytes.left(64).trimmed().toByteArray().toLower();
    if (start.startsWith("<!doctype") || start.startsWith("<html") || start.startsWith("version https:")) {
        return {{}, "this is a web page or a Git LFS pointer, not the weights", "Download the file itself."};
    }
    return {{},
            bytes.isEmpty() ? "the file is empty"
                            : "this is neither a PyTorch checkpoint nor a safetensors file"};
}

Weights withoutWrappers(Weights weights)
{
    Weights plain;
    while (!weights.empty()) {
        auto entry = weights.extract(weights.begin());
        for (const std::string_view prefix : {"state_dict.", "model.", "module.", "_orig_mod."}) {
            entry.key().erase(0, entry.key().starts_with(prefix) ? prefix.size() : 0);
        }
        if (plain.contains(entry.key())) {
            throw Error({}, "the file has the tensor " + entry.key() + " twice");
        }
        plain.insert(std::move(entry));
    }
    return plain;
}

} // namespace

Weights parseWeights(QByteArrayView bytes, const Job& job)
{
    if (looksLikeZip(bytes)) {
        return withoutWrappers(parseZipFormat(bytes, job));
    }
    if (looksLikeOlderFormat(bytes)) {
        return withoutWrappers(parseOlderFormat(bytes, job));
    }
    if (looksLikeSafetensors(bytes)) {
        return withoutWrappers(parseSafetensors(bytes, maxWeightValues).tensors);
    }
    throw unknownFormat(bytes);
}

Weights readWeights(const QString& path, const Job& job)
{
    try {
        return parseWeights(MappedFile(path, maxWeightsBytes).bytes(), job);
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    }
}

bool hasOnnxSuffix(const QString& path)
{
    return path.endsWith(u".onnx", Qt::CaseInsensitive);
}

QString weightsFileIn(const QString& folder)
{
    for (const QString& name : {u"model.safetensors"_s, u"pytorch_model.bin"_s, u"model.onnx"_s}) {
        if (QDir(folder).exists(name)) {
            return QDir(folder).filePath(name);
        }
    }
    return {};
}

bool hasWeightsSuffix(const QString& path)
{
    return std::ranges::any_of(
        u".pth .pt .pth.tar .ckpt .bin .safetensors"_s.split(u' '),
        [&](const QString& suffix) { return path.endsWith(suffix, Qt::CaseInsensitive); });
}

} // namespace apn
