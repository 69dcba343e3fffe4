#pragma once

#include "core/base/array.h"
#include "core/base/crop.h"

#include <memory>
#include <optional>
#include <string_view>

namespace apn {

struct OnnxOutput
{
    Array features; ///< its last feature map: rows x columns x feature width
    std::vector<double>
        logits; ///< before any softmax or sigmoid that ends it. A single one becomes two, the first of them 0
    Matrix activations; ///< if asked for and possible: classes x cells, as in ClassifierOutput
    bool activationsAreExact = false;
};

/// The side of the square image that the file takes; nothing if it takes any. Throws Error.
std::optional<int> onnxInputSide(std::string_view file);

/// An image classifier in a file from selfContainedOnnx(), which ONNX Runtime runs on the CPU. Its functions
/// throw Error.
class OnnxNetwork
{
public:
    OnnxNetwork(std::string_view file, const Preprocessing& preprocessing, int threads);
    ~OnnxNetwork();
    OnnxNetwork(OnnxNetwork&&) noexcept;
    OnnxNetwork& operator=(OnnxNetwork&&) noexcept;
    OnnxNetwork(const OnnxNetwork&) = delete;
    OnnxNetwork& operator=(const OnnxNetwork&) = delete;

    /// Several threads may call it at once.
    OnnxOutput run(const RgbImage& crop, bool withActivations) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace apn
