#pragma once

#include "core/base/array.h"

#include <QByteArray>

namespace apn {

/// The largest model or backbone file that is read.
inline constexpr qint64 maxWeightsBytes = qint64{2} << 30;

/// For parseJson(), of a header and of the JSON in its metadata. A ResNet-101's header has 5,000, and a model
/// of the largest table of attributes up to 800,000.
inline constexpr std::size_t maxHeaderMembers = 1'000'000;

/// The content of a safetensors file, with every tensor as float32.
struct Safetensors
{
    Weights tensors;
    std::map<std::string, std::string> metadata;
    std::map<std::string, std::string> files; ///< each is stored as a U8 tensor, with "file." before its name
};

/// Whether the bytes start as a safetensors file does.
bool looksLikeSafetensors(QByteArrayView bytes);

/// Reads F64, F32, F16, BF16 and I64 tensors. Throws Error, without a file name, if the bytes are anything
/// else or hold more than `maxValues` values.
Safetensors parseSafetensors(QByteArrayView bytes, std::int64_t maxValues = INT64_MAX);

/// The same for the metadata alone, which is quick.
std::map<std::string, std::string> safetensorsMetadata(QByteArrayView bytes);

enum class Precision : std::uint8_t { Single, Half };

/// The same content always gives the same bytes.
QByteArray serializeSafetensors(const Safetensors& content, Precision precision = Precision::Single);

} // namespace apn
