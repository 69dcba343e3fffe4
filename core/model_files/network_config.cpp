#include "core/model_files/network_config.h"

#include <QString>

#include <cmath>
#include <format>
#include <ranges>

namespace apn {
namespace {

/// Also for an entry that is null.
template <typename Value>
Value entryOr(const Json& object, const char* key, const Value& otherwise)
{
    return object.contains(key) && !object.at(key).is_null() ? object.at(key).get<Value>() : otherwise;
}

int sideOf(double value)
{
    constexpr double largest = 1 << 20; // far past what is allowed, which is checked later
    return static_cast<int>(value > 0 ? std::min(value, largest) : 0);
}

Preprocessing ofTimm(const Json& json)
{
    Preprocessing input;
    input.cropSide = sideOf(json.at("input_size").at(1));
    input.shorterSide = sideOf(std::floor(input.cropSide / entryOr(json, "crop_pct", 0.875)));
    input.mean = entryOr(json, "mean", input.mean);
    input.deviation = entryOr(json, "std", input.deviation);
    const auto mode = entryOr<std::string>(json, "crop_mode", "center");
    const auto filter = entryOr<std::string>(json, "interpolation", "bicubic");
    if (json.at("input_size").at(2) != input.cropSide || mode == "border" ||
        (filter != "bicubic" && filter != "bilinear")) {
        throw Error({}, "its config asks for an input that is padded, not square, or resized neither "
                        "bilinearly nor bicubically");
    }
    input.framing = mode == "squash" ? Framing::Whole : Framing::Centre;
    input.bicubic = filter == "bicubic";
    return input;
}

/// A number, a shortest edge, or a height and a width.
int lengthIn(const Json& size)
{
    if (size.is_object() && size.contains("height") && size.at("height") != size.at("width")) {
        throw Error({}, "its config asks for an input that is not square");
    }
    return sideOf(size.is_object() ? size.at(size.contains("height") ? "height" : "shortest_edge") : size);
}

Preprocessing ofTransformers(const Json& json)
{
    constexpr int bilinear = 2; // Pillow's numbers
    constexpr int bicubic = 3;
    constexpr int firstUncropped =
        384; // from which the processor of ResNet and ConvNeXt takes the whole image
    const Json& size = json.at("size");
    const int filter = entryOr(json, "resample", bilinear);
    if (filter != bilinear && filter != bicubic) {
        throw Error({}, "its config asks for an input that is resized neither bilinearly nor bicubically");
    }
    if (entryOr(json, "do_flip_channel_order", false)) {
        throw Error({}, "its config asks for an input with blue first");
    }
    Preprocessing input{.shorterSide = lengthIn(size),
                        .cropSide = lengthIn(size),
                        .mean = {},
                        .deviation = {1, 1, 1},
                        .framing = Framing::Whole,
                        .bicubic = filter == bicubic};
    if (const double share = entryOr(json, "crop_pct", 0.0); share > 0 && input.cropSide < firstUncropped) {
        input.shorterSide = sideOf(input.cropSide / share);
        input.framing = Framing::CentreRoundedDown;
    } else if (entryOr(json, "do_center_crop", false)) {
        input.cropSide = lengthIn(json.at("crop_size"));
        input.framing = size.contains("height") ? Framing::Whole : Framing::CentreRoundedDown;
    }
    if (entryOr(json, "do_normalize", true)) {
        input.mean = json.at("image_mean");
        input.deviation = json.at("image_std");
    }
    // Ours always divides by 255.
    const double scale =
        255 * (entryOr(json, "do_rescale", true) ? entryOr(json, "rescale_factor", 1.0 / 255) : 1);
    for (std::array<float, 3>* values : {&input.mean, &input.deviation}) {
        std::ranges::transform(*values, values->begin(),
                               [&](float value) { return static_cast<float>(value / scale); });
    }
    return input;
}

std::string oddityOf(const Json& config)
{
    const Json arguments = entryOr(config, "model_args", Json::object());
    const QString architecture = QString::fromStdString(
        entryOr(config, "architecture", entryOr<std::string>(config, "model_type", "")));
    if (architecture.contains(u"resnetaa") || architecture.contains(u"resnetblur")) {
        return "it blurs before each stride"; // which takes no tensor
    }
    const bool isResNet = architecture.contains(u"resnet");
    const std::map<std::string, Json> usual{{"aa_layer", nullptr},
                                            {"hidden_act", isResNet ? "relu" : "gelu"},
                                            {"act_layer", isResNet ? "relu" : "gelu"},
                                            {"global_pool", isResNet ? "avg" : "token"},
                                            {"output_stride", 32},
                                            {"downsample_in_first_stage", false},
                                            {"downsample_in_bottleneck", false}};
    for (const auto& [key, value] : usual) {
        if (const Json own = entryOr(arguments, key.c_str(), entryOr(config, key.c_str(), value));
            own != value) {
            return std::format("its config sets {} to {}", key, own.dump());
        }
    }
    return {};
}

} // namespace

std::vector<std::string> classNamesIn(const Json& json)
{
    if (!json.is_object()) {
        return json.is_null() ? std::vector<std::string>() : json.get<std::vector<std::string>>();
    }
    std::map<qlonglong, std::string> byNumber;
    for (const auto& [key, value] : json.items()) {
        bool numbered = value.is_number_integer();
        const qlonglong number =
            numbered ? value.get<qlonglong>() : QString::fromStdString(key).toLongLong(&numbered);
        if (!numbered || number < 0 || std::cmp_greater_equal(number, json.size()) ||
            !byNumber.emplace(number, value.is_string() ? value.get<std::string>() : key).second) {
            throw Error({}, "the classes are not numbered from 0 with each number used once");
        }
    }
    const auto names = byNumber | std::views::values;
    return {names.begin(), names.end()};
}

std::string normalisationInWords(const Preprocessing& input)
{
    return std::format("mean {:.3g}, {:.3g}, {:.3g} and deviation {:.3g}, {:.3g}, {:.3g}", input.mean[0],
                       input.mean[1], input.mean[2], input.deviation[0], input.deviation[1],
                       input.deviation[2]);
}

NetworkConfig parseNetworkConfig(const ConfigFiles& files)
try {
    const auto& [config, preprocessor] = files;
    NetworkConfig result;
    if (!preprocessor.isEmpty()) {
        result.preprocessing = ofTransformers(parseJson(preprocessor));
    }
    // A training script's own config.json is none of our business.
    if (!config.contains("\"model_type\"") && !config.contains("\"pretrained_cfg\"")) {
        return result;
    }
    const Json json = parseJson(config);
    const Json timm = entryOr(json, "pretrained_cfg", Json::object());
    if (timm.contains("input_size")) {
        result.preprocessing = ofTimm(timm);
    }
    result.classNames = classNamesIn(
        entryOr(json, "label_names", entryOr(json, "id2label", entryOr(timm, "label_names", Json()))));
    if (std::ranges::all_of(result.classNames,
                            [](const std::string& name) { return name.starts_with("LABEL_"); })) {
        result.classNames.clear();
    }
    if (const int heads = entryOr(json, "num_attention_heads",
                                  entryOr(entryOr(json, "model_args", Json::object()), "num_heads", 0));
        heads > 0) {
        result.attentionHeads = heads;
    }
    if (json.contains("layer_norm_eps")) {
        result.normEpsilon = json.at("layer_norm_eps").get<float>();
    }
    result.oddity = oddityOf(json);
    return result;
} catch (const Json::exception& error) {
    throw Error({}, std::string("its config is malformed (") + error.what() + ")");
}

} // namespace apn
