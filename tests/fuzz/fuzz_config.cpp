// Needs: core/model_files/network_config.cpp

#include "core/model_files/network_config.h"
#include "tests/fuzz/fuzz_target.h"

using namespace apn;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const QByteArray json = QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray();
    fuzz::isAccepted(
        [&] { fuzz::require(parseNetworkConfig({.config = json}).attentionHeads.value_or(1) > 0); });
    fuzz::isAccepted([&] { parseNetworkConfig({.preprocessor = json}); });
    return 0;
}
