#include "core/network/onnx/onnx_graphs.h"

#include <onnx_fields.pb.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace apn {
namespace {

void keepIf(auto* parts, const auto& wanted)
{
    parts->erase(std::remove_if(parts->begin(), parts->end(), std::not_fn(wanted)), parts->end());
}

/// The tensors that these are made from, as far back as `start`, and they themselves. ONNX lists each node
/// after those that it needs.
std::set<std::string> sourcesOf(const fields::Graph& graph, std::span<const std::string> tensors,
                                const std::string& start)
{
    std::set<std::string> needed(tensors.begin(), tensors.end());
    for (const fields::Node& node : graph.nodes() | std::views::reverse) {
        if (std::ranges::any_of(node.outputs(), [&](const std::string& name) {
                return name != start && needed.contains(name);
            })) {
            needed.insert(node.inputs().begin(), node.inputs().end());
        }
    }
    return needed;
}

/// Older files list their constants among the inputs too.
std::set<std::string> trueInputs(const fields::Graph& graph)
{
    std::set<std::string> names;
    for (const fields::Value& input : graph.inputs()) {
        names.insert(input.name());
    }
    for (const fields::Tensor& constant : graph.initialisers()) {
        names.erase(constant.name());
    }
    return names;
}

} // namespace

bool carriesAll(const fields::File& file, const std::string& tensor, const std::string& logits)
{
    const std::set<std::string> sources = sourcesOf(file.graph(), {&logits, 1}, tensor);
    return std::ranges::none_of(trueInputs(file.graph()),
                                [&](const std::string& name) { return sources.contains(name); });
}

std::string logitsOf(const fields::File& file)
{
    std::string name = file.graph().outputs(0).name();
    for (const fields::Node& node : file.graph().nodes() | std::views::reverse) {
        const std::string& operation = node.operation();
        if (!node.inputs().empty() && std::ranges::count(node.outputs(), name) > 0 &&
            (operation == "Softmax" || operation == "LogSoftmax" || operation == "Sigmoid" ||
             operation == "Identity")) {
            name = node.inputs(0);
        }
    }
    return name;
}

std::vector<std::string> lateTensors(const fields::File& file, const std::string& logits)
{
    constexpr std::size_t most = 64;
    const std::set<std::string> sources = sourcesOf(file.graph(), {&logits, 1}, {});
    // Constants can have a feature map's shape too.
    std::set<std::string> ofImage = trueInputs(file.graph());
    std::vector<std::string> names;
    for (const fields::Node& node : file.graph().nodes()) {
        if (node.operation() != "Shape" && std::ranges::any_of(node.inputs(), [&](const std::string& name) {
                return ofImage.contains(name);
            })) {
            ofImage.insert(node.outputs().begin(), node.outputs().end());
            std::ranges::copy_if(node.outputs(), std::back_inserter(names), [&](const std::string& name) {
                return !name.empty() && sources.contains(name);
            });
        }
    }
    std::ranges::reverse(names);
    names.resize(std::min(names.size(), most));
    return names;
}

fields::File partOf(fields::File file, std::span<const std::string> outputs, const std::string& start)
{
    fields::Graph& graph = *file.mutable_graph();
    graph.clear_outputs();
    graph.clear_annotations();
    for (const std::string& name : outputs) {
        graph.add_outputs()->set_name(name);
    }
    if (start.empty()) {
        return file; // the runtime drops what is not needed, and knows what nested graphs use
    }
    std::set<std::string> needed = sourcesOf(graph, outputs, start);
    needed.erase(start);
    const auto isNeeded = [&](const std::string& name) { return !name.empty() && needed.contains(name); };
    keepIf(graph.mutable_nodes(),
           [&](const fields::Node& node) { return std::ranges::any_of(node.outputs(), isNeeded); });
    keepIf(graph.mutable_initialisers(),
           [&](const fields::Tensor& tensor) { return isNeeded(tensor.name()); });
    keepIf(graph.mutable_inputs(), [&](const fields::Value& input) { return isNeeded(input.name()); });
    constexpr int float32 = 1;
    fields::Value& input = *graph.add_inputs();
    input.set_name(start);
    input.mutable_type()->mutable_tensor()->set_element(float32);
    return file;
}

std::optional<GridLayout> gridOf(std::span<const std::int64_t> shape)
{
    constexpr std::int64_t mostFurtherTokens = 5; // a class token and four registers
    const auto layoutOf = [](std::int64_t tokens, std::int64_t width,
                             bool channelsFirst) -> std::optional<GridLayout> {
        const auto side = static_cast<std::int64_t>(std::sqrt(tokens));
        if (side < 2 || width < 2 || tokens - (side * side) > mostFurtherTokens) {
            return std::nullopt;
        }
        return GridLayout{.side = side, .width = width, .tokens = tokens, .channelsFirst = channelsFirst};
    };
    if (shape.size() == 4 && shape[0] == 1 && shape[2] == shape[3]) {
        return layoutOf(shape[2] * shape[3], shape[1], true);
    }
    if (shape.size() == 4 && shape[0] == 1 && shape[1] == shape[2]) {
        return layoutOf(shape[1] * shape[2], shape[3], false);
    }
    if (shape.size() != 3 || shape[0] != 1) {
        return std::nullopt;
    }
    // Where both lengths could count tokens, as with 1,024 channels, the shorter one does.
    const std::optional<GridLayout> tokensFirst = layoutOf(shape[1], shape[2], false);
    const std::optional<GridLayout> channelsFirst = layoutOf(shape[2], shape[1], true);
    return tokensFirst && (!channelsFirst || shape[1] <= shape[2] || tokensFirst->tokens % 2 == 1)
               ? tokensFirst
               : channelsFirst;
}

} // namespace apn
