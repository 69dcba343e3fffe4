// Needs: core/files/file_io.cpp core/files/mapped_file.cpp core/weights/pickle.cpp
// Needs: core/weights/safetensors.cpp core/weights/state_dict.cpp core/weights/stored_tensor.cpp
// Needs: core/weights/weights_file.cpp core/weights/zip_archive.cpp

#include "core/weights/weights_file.h"
#include "tests/fuzz/fuzz_target.h"

using namespace apn;

/// The zip and pickle readers, through both of torch.save's formats.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    fuzz::isAccepted([&] { fuzz::requireConsistent(parseWeights({data, static_cast<qsizetype>(size)})); });
    return 0;
}
