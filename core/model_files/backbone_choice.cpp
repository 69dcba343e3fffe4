#include "core/model_files/backbone_choice.h"

#include "core/files/file_io.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/tensor_names.h"
#include "core/network/graph/backbone_graph.h"
#include "core/weights/weights_file.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <cmath>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

BackbonePlace chosenAmong(std::vector<BackbonePlace> places, const QString& wanted)
{
    // Self-supervised training keeps a second network, which its authors do not hand on.
    static const QRegularExpression copy(uR"((^|[._])(k|key|momentum|target|ema|student)[._])"_s);
    QStringList prefixes;
    for (const BackbonePlace& place : places) {
        prefixes.append(place.prefix.empty() ? u"."_s : QString::fromStdString(place.prefix));
    }
    const QString whole = wanted.endsWith(u'.') ? wanted : wanted + u'.';
    if (places.size() > 1 || !wanted.isEmpty()) {
        std::erase_if(places, [&](const BackbonePlace& place) {
            const QString prefix = QString::fromStdString(place.prefix.empty() ? "." : place.prefix);
            // The reader has already taken off a wrapper such as "module.".
            return wanted.isEmpty() ? prefix.contains(copy)
                                    : whole != prefix && !whole.endsWith(u'.' + prefix);
        });
    }
    if (places.size() != 1) {
        throw Error(
            {},
            (wanted.isEmpty() ? u"it holds several backbones"_s : u"it has no backbone under "_s + wanted)
                .toStdString(),
            ("Give one of these as --backbone-prefix: " + prefixes.join(u' ')).toStdString());
    }
    return places.front();
}

/// Anything that lies beside the backbone's layers and is no head stays, for graphOf() to refuse.
Weights backboneOf(Weights tensors, const QString& prefix, const Job& job)
{
    static const QRegularExpression head(
        uR"(^([^.]*(fc|head|classif|proj|pred|linear|mlp|pooler|prototypes|queue|loss|criterion)|([89]|\d\d)\.))"_s,
        QRegularExpression::CaseInsensitiveOption);
    const std::vector<BackbonePlace> places = backbonesIn(tensors);
    if (places.empty()) {
        return tensors;
    }
    const BackbonePlace place = chosenAmong(places, prefix);
    if (places.size() > 1) {
        job.onNotice("The file holds several backbones. This is the one under \"" + place.prefix +
                     "\"; --backbone-prefix chooses another.");
    }
    Weights backbone = takeBackbone(tensors, place);
    for (const BackbonePlace& other : places) {
        takeBackbone(tensors, other);
    }
    for (auto& [name, array] : tensors) {
        if (name.starts_with(place.prefix) &&
            !QString::fromStdString(name.substr(place.prefix.size())).contains(head)) {
            backbone.try_emplace(name.substr(place.prefix.size()), std::move(array));
        }
    }
    return backbone;
}

NetworkConfig configOf(const QString& path, const std::optional<HubFile>& hubFile, const Job& job)
{
    ConfigFiles files;
    try {
        files = configsOf(path, hubFile, job);
    } catch (const Error&) {
        // Their configs ask for what is assumed without one, so they also train without a network.
        if (path != usualBackbone && path != usualTunedBackbone) {
            throw;
        }
    }
    return parseNetworkConfig(files);
}

void follow(const NetworkConfig& config, BackboneChoice& choice)
{
    if (!config.oddity.empty()) {
        throw Error({}, "this is not a plain ResNet or DINOv2: " + config.oddity, "Choose another backbone.");
    }
    if (config.preprocessing) {
        choice.preprocessing.mean = config.preprocessing->mean;
        choice.preprocessing.deviation = config.preprocessing->deviation;
        if (!std::ranges::all_of(choice.preprocessing.deviation,
                                 [](float value) { return value > 0 && std::isfinite(value); }) ||
            !std::ranges::all_of(choice.preprocessing.mean,
                                 [](float value) { return std::isfinite(value); })) {
            throw Error({}, "its config has a mean or a deviation that is out of range");
        }
    }
    const auto token = choice.weights.find(classTokenName);
    if (token == choice.weights.end()) {
        return;
    }
    const std::vector<float> usual{Layer::headWidth, Layer().normEpsilon};
    const std::vector<float> settings{config.attentionHeads
                                          ? static_cast<float>(token->second.values.size()) /
                                                static_cast<float>(*config.attentionHeads)
                                          : usual[0],
                                      config.normEpsilon.value_or(usual[1])};
    if (settings != usual) {
        choice.weights[vitSettings] = {.shape = {2}, .values = settings};
        choice.hubFile.reset(); // the hub's file alone would not give them
    }
}

} // namespace

BackboneChoice chooseBackbone(const QString& nameOrPath, const QString& prefix, const Job& job)
{
    const QString path = QFileInfo(nameOrPath).isDir() ? weightsFileIn(nameOrPath) : nameOrPath;
    if (path.isEmpty()) {
        throw fileError(nameOrPath, u"the folder has no model.safetensors or pytorch_model.bin"_s,
                        u"Name the file of the weights."_s);
    }
    NamedWeights named = obtainWeights(path, job);
    try {
        const NetworkConfig config = configOf(path, named.hubFile, job);
        BackboneChoice choice{.hubFile = prefix.isEmpty() ? named.hubFile : std::nullopt,
                              .weights = backboneOf(std::move(named.tensors), prefix, job)};
        follow(config, choice);
        return choice;
    } catch (const Error& error) {
        throw error.inFile(nameOrPath.toStdString());
    }
}

Weights obtainBackbone(const HubFile& file, const Job& job)
{
    return backboneOf(obtainFromHub(file, job), {}, {});
}

} // namespace apn
