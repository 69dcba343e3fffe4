#pragma once

#include "core/domain/array.h"

#include <QByteArray>

namespace apn {

/// The largest model or backbone file that is read.
inline constexpr qint64 maxWeightsBytes = qint64{2} << 30;

/// The content of a safetensors file, with every tensor as float32.
struct Safetensors
{
    Weights tensors;
    std::map<std::string, std::string> metadata;
};

/// Reads F64, F32, F16, BF16 and I64 tensors. Throws Error, without a file name, if the bytes are anything
/// else.
Safetensors parseSafetensors(QByteArrayView bytes);

/// The same content always gives the same bytes.
QByteArray serializeSafetensors(const Safetensors& content);

} // namespace apn
