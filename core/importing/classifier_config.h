#pragma once

#include "core/base/crop.h"

#include <QByteArray>
#include <QString>

#include <optional>
#include <string>
#include <vector>

namespace apn {

/// What timm or transformers has saved beside a classifier's weights.
struct ClassifierConfig
{
    std::vector<std::string> classNames; ///< in the order of its outputs; empty if it does not name them
    std::optional<Preprocessing> preprocessing;
    std::optional<int> attentionHeads;
    std::optional<float> normEpsilon;
    std::string oddity; ///< a setting that our own layers do not follow, in words; empty if there is none
};

/// From the bytes of config.json and preprocessor_config.json, which are empty for a file that is absent.
/// Throws Error.
ClassifierConfig parseClassifierConfig(const QByteArray& config, const QByteArray& preprocessor);

/// A name on each line, or JSON: a list, or an object from numbers to names or from names to numbers. Throws
/// Error.
std::vector<std::string> readClassNames(const QString& path);

} // namespace apn
