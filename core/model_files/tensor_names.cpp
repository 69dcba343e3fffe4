#include "core/model_files/tensor_names.h"

#include <QRegularExpression>

namespace apn {
namespace {

std::vector<Naming> namings()
{
    const auto numbered = [](Naming naming, const QString& from, const QString& to, int first, int count) {
        for (int number = 0; number < count; ++number) {
            naming.renames.emplace_back(from.arg(first + number), to.arg(1 + number));
        }
        return naming;
    };
    const Naming transformersResNet{.anchor = "embedder.embedder.convolution.weight",
                                    .renames = {{R"(^embedder\.embedder\.convolution)", "conv1"},
                                                {R"(^embedder\.embedder\.normalization)", "bn1"},
                                                {R"(\.shortcut\.convolution)", ".downsample.0"},
                                                {R"(\.shortcut\.normalization)", ".downsample.1"}}};
    const std::vector<std::pair<QString, QString>> transformersVit{
        {R"(^(embeddings|layernorm|encoder\.layer)\.)", R"(\1.)"},
        {R"(^layers\.)", "encoder.layer."},
        {R"(\.layernorm_before\.)", ".norm1."},
        {R"(\.layernorm_after\.)", ".norm2."},
        {R"(\.intermediate\.dense\.)", ".mlp.fc1."},
        {R"((\d)\.output\.dense\.)", R"(\1.mlp.fc2.)"},
        {R"(\.q_proj\.)", ".attention.query."},
        {R"(\.k_proj\.)", ".attention.key."},
        {R"(\.v_proj\.)", ".attention.value."},
        {R"(\.o_proj\.)", ".output.dense."}};
    return {{.anchor = "layer1.0.conv1.weight", .renames = {{R"(^(conv1|bn1|layer\d)\.)", R"(\1.)"}}},
            // torchvision's children in an nn.Sequential
            numbered({.anchor = "4.0.conv1.weight", .renames = {{R"(^0\.)", "conv1."}, {R"(^1\.)", "bn1."}}},
                     R"(^%1\.)", "layer%1.", 4, 4),
            numbered(numbered(numbered(transformersResNet, R"(\.layer\.%1\.convolution)", ".conv%1", 0, 3),
                              R"(\.layer\.%1\.normalization)", ".bn%1", 0, 3),
                     R"(^encoder\.stages\.%1\.layers)", "layer%1", 0, 4),
            {.anchor = "patch_embed.proj.weight",
             .renames = {{R"(^patch_embed\.proj\.)", "embeddings.patch_embeddings.projection."},
                         {"^cls_token$", classTokenName},
                         {"^pos_embed$", positionsName},
                         {R"(^blocks\.)", "encoder.layer."},
                         {R"(^norm\.)", "layernorm."},
                         {R"(\.attn\.proj\.)", ".attention.output.dense."},
                         {R"(\.attn\.qkv\.)", ".qkv."},
                         {R"(\.ls(\d)\.gamma)", R"(.layer_scale\1.lambda1)"}}},
            {.anchor = "conv_proj.weight",
             .renames = {{R"(^conv_proj\.)", "embeddings.patch_embeddings.projection."},
                         {"^class_token$", classTokenName},
                         {R"(^encoder\.pos_embedding$)", positionsName},
                         {R"(^encoder\.layers\.encoder_layer_)", "encoder.layer."},
                         {R"(^encoder\.ln\.)", "layernorm."},
                         {R"(\.ln_(\d)\.)", R"(.norm\1.)"},
                         {R"(\.self_attention\.in_proj_)", ".qkv."},
                         {R"(\.self_attention\.out_proj\.)", ".attention.output.dense."},
                         {R"(\.mlp\.(0|linear_1)\.)", ".mlp.fc1."},
                         {R"(\.mlp\.(3|linear_2)\.)", ".mlp.fc2."}}},
            {.anchor = "embeddings.mask_token", .renames = transformersVit}, // DINOv2
            {.anchor = classTokenName, .renames = transformersVit, .normEpsilon = 1e-12F}};
}

} // namespace

std::vector<BackbonePlace> backbonesIn(const Weights& tensors)
{
    static const std::vector<Naming> known = namings();
    std::vector<BackbonePlace> places;
    for (auto naming = known.begin(); naming != known.end() && places.empty(); ++naming) {
        for (const auto& [name, array] : tensors) {
            if (name == naming->anchor || name.ends_with("." + naming->anchor)) {
                places.push_back(
                    {.naming = &*naming, .prefix = name.substr(0, name.size() - naming->anchor.size())});
            }
        }
    }
    return places;
}

Weights takeBackbone(Weights& tensors, const BackbonePlace& place)
{
    const std::string& prefix = place.prefix;
    const std::vector<std::pair<QRegularExpression, QString>> renames(place.naming->renames.begin(),
                                                                      place.naming->renames.end());
    Weights backbone;
    for (auto next = tensors.lower_bound(prefix); next != tensors.end() && next->first.starts_with(prefix);) {
        const auto entry = next++;
        QString name = QString::fromStdString(entry->first.substr(prefix.size()));
        bool belongs = false;
        for (const auto& [pattern, replacement] : renames) {
            belongs = belongs || name.contains(pattern);
            name.replace(pattern, replacement);
        }
        if (belongs) {
            backbone[name.toStdString()] = std::move(tensors.extract(entry).mapped());
        }
    }
    return backbone;
}

} // namespace apn
