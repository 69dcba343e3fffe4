#pragma once

#include "core/base/array.h"

#include <optional>
#include <span>

// Finding the parts of a classifier in its ONNX graph, and cutting them out.

namespace apn {

namespace fields {
class File;
}

/// The first output or, where that is of a softmax or a sigmoid, what goes into it.
std::string logitsOf(const fields::File& file);

/// The last few tensors that lead to `logits`, the latest first.
std::vector<std::string> lateTensors(const fields::File& file, const std::string& logits);

/// Whether all that the image does to the logits goes through that tensor.
bool carriesAll(const fields::File& file, const std::string& tensor, const std::string& logits);

/// The part of the graph that these outputs need. With a `start`, that tensor is an input, and what makes it
/// is left out.
fields::File partOf(fields::File file, std::span<const std::string> outputs, const std::string& start = {});

/// Where a tensor of one image keeps a square grid of vectors, perhaps after some further tokens.
struct GridLayout
{
    std::int64_t side = 0;
    std::int64_t width = 0;
    std::int64_t tokens = 0; ///< the cells, and those before them
    bool channelsFirst = false;

    /// The place in the tensor of a token's channel.
    std::size_t at(std::int64_t token, std::int64_t channel) const
    {
        return static_cast<std::size_t>(channelsFirst ? (channel * tokens) + token
                                                      : (token * width) + channel);
    }
};

/// Nothing unless the shape is that of a feature map with several cells.
std::optional<GridLayout> gridOf(std::span<const std::int64_t> shape);

} // namespace apn
