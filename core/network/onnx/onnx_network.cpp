#include "core/network/onnx/onnx_network.h"

#include "core/base/error.h"
#include "core/network/onnx/onnx_file.h"
#include "core/network/onnx/onnx_graphs.h"
#include "core/network/onnx/onnx_session.h"

#include <onnx_fields.pb.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

/// How the image goes in. Its side is negative if it is open.
GridLayout inputLayout(const OnnxSession& session)
{
    const std::vector<std::int64_t> shape = session.inputShape();
    const bool channelsFirst = shape.size() == 4 && shape[3] != 3;
    if (shape.size() != 4 || shape[0] > 1 || shape[channelsFirst ? 1 : 3] == 1 ||
        shape[2] != shape[channelsFirst ? 3 : 1]) {
        throw Error({}, "the network's input is not one square RGB image",
                    "Export it with an input such as 1 x 3 x 224 x 224.");
    }
    return {.side = shape[2], .width = 3, .channelsFirst = channelsFirst};
}

Array inputOf(const RgbImage& crop, const Preprocessing& preprocessing, bool channelsFirst)
{
    const std::int64_t side = crop.size.width;
    const GridLayout layout{.side = side, .width = 3, .tokens = side * side, .channelsFirst = channelsFirst};
    Array input{.shape = channelsFirst ? std::vector<std::int64_t>{1, 3, side, side}
                                       : std::vector<std::int64_t>{1, side, side, 3},
                .values = std::vector<float>(crop.pixels.size())};
    for (std::int64_t index = 0; const std::uint8_t level : crop.pixels) {
        const std::int64_t channel = index % 3;
        input.values[layout.at(index++ / 3, channel)] =
            ((static_cast<float>(level) / 255) - preprocessing.mean.at(channel)) /
            preprocessing.deviation.at(channel);
    }
    return input;
}

std::vector<double> logitValues(const Array& output)
{
    if (output.values.empty()) {
        throw Error({}, "the network's first output is not a score in float32 for each class",
                    "Export it with its logits as the output.");
    }
    std::vector<double> logits(output.values.size() == 1 ? 1 : 0);
    logits.insert(logits.end(), output.values.begin(), output.values.end());
    return logits;
}

} // namespace

struct OnnxNetwork::State
{
    Preprocessing preprocessing;
    bool channelsFirst = true;
    GridLayout grid;
    OnnxSession whole; ///< it gives the logits and the feature map
    std::optional<OnnxSession>
        head; ///< from the feature map to the logits; absent if they need more than that

    /// The logits, when all tokens have moved by `share` of the way to one cell's vector.
    std::vector<double> headTowards(const OnnxSession& session, Array map, std::span<const float> cell,
                                    float share) const
    {
        for (std::int64_t token = 0; token < grid.tokens; ++token) {
            for (std::int64_t channel = 0; channel < grid.width; ++channel) {
                float& value = map.values[grid.at(token, channel)];
                value += share * (cell[channel] - value);
            }
        }
        return logitValues(session.run(map).front());
    }

    /// The head, taken as linear around this image, read at each cell. For a linear one, that is its class
    /// activation map.
    void addActivations(const OnnxSession& session, const Array& map, OnnxOutput& output) const
    {
        constexpr float step = 1.0F / 32;
        const std::size_t cells = grid.side * grid.side;
        const auto cellAt = [&](std::size_t cell) {
            return std::span(output.features.values).subspan(cell * grid.width, grid.width);
        };
        const std::vector<double> own = headTowards(session, map, cellAt(0), 0);
        output.activations = Matrix::zeros(own.size(), cells);
        for (std::size_t cell = 0; cell < cells; ++cell) {
            const std::vector<double> moved = headTowards(session, map, cellAt(cell), step);
            for (std::size_t index = 0; index < own.size(); ++index) {
                output.activations.at(index, cell) =
                    static_cast<float>(own[index] + ((moved[index] - own[index]) / step));
            }
        }
        // It is linear if going the whole way to a cell ends where the first step points, and the cells' mean
        // is the logit.
        const std::vector<double> far = headTowards(session, map, cellAt(cells / 2), 1);
        output.activationsAreExact = true;
        for (std::size_t index = 0; index < own.size(); ++index) {
            double mean = 0;
            for (const float value : output.activations.row(index)) {
                mean += value / static_cast<double>(cells);
            }
            const auto agree = [](double first, double second) {
                return std::abs(first - second) < 1e-3 * (1 + std::abs(first));
            };
            output.activationsAreExact = output.activationsAreExact && agree(own[index], mean) &&
                                         agree(far[index], output.activations.at(index, cells / 2));
        }
    }
};

std::optional<int> onnxInputSide(std::string_view file)
{
    const std::int64_t side = inputLayout(OnnxSession(parseOnnx(file), 1, false)).side;
    return side > 0 ? std::optional(static_cast<int>(std::min<std::int64_t>(side, 1 << 20))) : std::nullopt;
}

OnnxNetwork::OnnxNetwork(std::string_view file, const Preprocessing& preprocessing, int threads)
    : m_state(std::make_unique<State>(preprocessing))
{
    const fields::File parsed = parseOnnx(file);
    const std::string logits = logitsOf(parsed);
    // The file need not say what shapes its tensors have, so a black image is sent through to see.
    const std::vector<std::string> late = lateTensors(parsed, logits);
    std::vector<Array> probed;
    if (!late.empty()) {
        const OnnxSession probe(partOf(parsed, late), threads, false);
        m_state->channelsFirst = inputLayout(probe).channelsFirst;
        probed = probe.run(
            inputOf(RgbImage::black({.width = preprocessing.cropSide, .height = preprocessing.cropSide}),
                    preprocessing, m_state->channelsFirst));
    }
    std::vector<std::size_t> grids(probed.size());
    std::iota(grids.begin(), grids.end(), 0);
    std::erase_if(grids, [&](std::size_t place) { return !gridOf(probed[place].shape); });
    if (grids.empty() || grids.front() == 0) {
        throw Error({},
                    "the network is not a classifier that turns a feature map into a score for each class");
    }
    // The very last one may be a part of it, such as a transformer's tokens without the class token.
    const auto whole = std::ranges::find_if(
        grids, [&](std::size_t place) { return carriesAll(parsed, late[place], logits); });
    const std::size_t map = whole == grids.end() ? grids.front() : *whole;
    m_state->grid = gridOf(probed[map].shape).value_or(GridLayout());
    m_state->whole = OnnxSession(partOf(parsed, std::array{logits, late[map]}), threads);
    if (whole != grids.end()) {
        m_state->head.emplace(partOf(parsed, {&logits, 1}, late[map]), 1);
    }
}

OnnxNetwork::~OnnxNetwork() = default;
OnnxNetwork::OnnxNetwork(OnnxNetwork&&) noexcept = default;
OnnxNetwork& OnnxNetwork::operator=(OnnxNetwork&&) noexcept = default;

OnnxOutput OnnxNetwork::run(const RgbImage& crop, bool withActivations) const
{
    const State& state = *m_state;
    const GridLayout& grid = state.grid;
    const std::vector<Array> outputs =
        state.whole.run(inputOf(crop, state.preprocessing, state.channelsFirst));
    const Array& map = outputs.back();
    if (std::ssize(map.values) != grid.tokens * grid.width) {
        throw Error({}, "the network's feature map changes its size from image to image");
    }
    OnnxOutput output{.features = {.shape = {grid.side, grid.side, grid.width}},
                      .logits = logitValues(outputs.front())};
    output.features.values.reserve(map.values.size());
    for (std::int64_t token = grid.tokens - (grid.side * grid.side); token < grid.tokens; ++token) {
        for (std::int64_t channel = 0; channel < grid.width; ++channel) {
            output.features.values.push_back(map.values[grid.at(token, channel)]);
        }
    }
    if (withActivations && state.head) {
        state.addActivations(*state.head, map, output);
    }
    return output;
}

} // namespace apn
