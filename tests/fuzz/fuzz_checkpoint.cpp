#include "core/weights/weights_file.h"
#include "tests/fuzz/fuzz_target.h"

using namespace apn;

/// The zip and pickle readers, through both of torch.save's formats.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    fuzz::isAccepted([&] { fuzz::requireConsistent(parseWeights({data, static_cast<qsizetype>(size)})); });
    return 0;
}
