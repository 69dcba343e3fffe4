#pragma once

#include "core/base/crop.h"
#include "core/files/json.h"

#include <QByteArray>

#include <optional>
#include <string>
#include <vector>

namespace apn {

/// What timm or transformers has saved beside a network's weights. Each is empty if there is no such file.
struct ConfigFiles
{
    QByteArray config;       ///< config.json
    QByteArray preprocessor; ///< preprocessor_config.json
};

struct NetworkConfig
{
    std::vector<std::string> classNames; ///< in the order of its outputs; empty if it does not name them
    std::optional<Preprocessing> preprocessing;
    std::optional<int> attentionHeads;
    std::optional<float> normEpsilon;
    std::string oddity; ///< a setting that our own layers do not follow, in words; empty if there is none
};

/// Throws Error.
NetworkConfig parseNetworkConfig(const ConfigFiles& files);

/// Such as "mean 0.5, 0.5, 0.5 and deviation 0.5, 0.5, 0.5".
std::string normalisationInWords(const Preprocessing& input);

/// From a list, or an object from numbers to names or from names to numbers. Throws Error or Json::exception.
std::vector<std::string> classNamesIn(const Json& json);

} // namespace apn
