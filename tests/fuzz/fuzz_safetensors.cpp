// Needs: core/files/file_io.cpp core/files/mapped_file.cpp core/weights/pickle.cpp
// Needs: core/weights/safetensors.cpp core/weights/state_dict.cpp core/weights/stored_tensor.cpp
// Needs: core/weights/weights_file.cpp core/weights/zip_archive.cpp

#include "core/weights/safetensors.h"
#include "tests/fuzz/fuzz_target.h"

#include <QtEndian>

using namespace apn;

/// The input is a header. Its length and 64 bytes of data are added, since few mutations would keep them
/// right.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const QByteArrayView input(data, static_cast<qsizetype>(size));
    QByteArray whole(8, '\0');
    qToLittleEndian<quint64>(size, whole.data());
    whole.append(input).append(64, '?');
    for (const QByteArrayView bytes : {input, QByteArrayView(whole)}) {
        fuzz::isAccepted([&] { fuzz::requireConsistent(parseSafetensors(bytes).tensors); });
    }
    return 0;
}
