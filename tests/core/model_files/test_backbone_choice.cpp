#include "core/model_files/backbone_choice.h"
#include "core/model_files/backbone_source.h"
#include "core/network/graph/backbone_graph.h"
#include "core/weights/safetensors.h"
#include "tests/support/fake_hub.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QRegularExpression>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// The toy backbone under each prefix, with the first weight of each copy raised by its number, and other
/// tensors beside them.
Weights checkpointOf(const std::vector<std::string>& prefixes, const std::vector<std::string>& others = {})
{
    Weights tensors;
    for (float copy = 0; const std::string& prefix : prefixes) {
        for (const auto& [name, array] : colourBackbone()) {
            tensors[prefix + name] = array;
        }
        tensors.at(prefix + "conv1.weight").values.front() += copy++;
    }
    for (const std::string& name : others) {
        tensors[name] = {.shape = {1}, .values = {1}};
    }
    return tensors;
}

BackboneChoice choiceFrom(const Weights& tensors, const QString& prefix = {})
{
    const Scratch scratch;
    return chooseBackbone(scratch.write(u"net"_s, serializeSafetensors({.tensors = tensors})), prefix, {});
}

Weights asTransformersNamesIt(const Weights& plain)
{
    Weights tensors;
    for (const auto& [name, array] : plain) {
        QString renamed = QString::fromStdString(name);
        renamed.replace(QRegularExpression(u"^conv1"_s), u"embedder.embedder.convolution"_s)
            .replace(QRegularExpression(u"^bn1"_s), u"embedder.embedder.normalization"_s)
            .replace(u"downsample.0"_s, u"shortcut.convolution"_s)
            .replace(u"downsample.1"_s, u"shortcut.normalization"_s);
        for (int number = 0; number < 4; ++number) {
            renamed.replace(u"layer%1."_s.arg(number + 1), u"encoder.stages.%1.layers."_s.arg(number))
                .replace(u".conv%1."_s.arg(number + 1), u".layer.%1.convolution."_s.arg(number))
                .replace(u".bn%1."_s.arg(number + 1), u".layer.%1.normalization."_s.arg(number));
        }
        tensors["resnet." + renamed.toStdString()] = array;
    }
    tensors["classifier.1.bias"] = {.shape = {1}, .values = {1}};
    return tensors;
}

} // namespace

class TestBackboneChoice : public QObject
{
    Q_OBJECT

private slots:
    void findsTheBackboneUnderAnyPrefix()
    {
        for (const std::string prefix :
             {"", "backbone.", "model.", "_orig_mod.module.", "module.net._orig_mod."}) {
            QCOMPARE(
                choiceFrom(checkpointOf({prefix}, {prefix + "fc.bias", "projection_head.0.bias"})).weights,
                colourBackbone());
        }
    }

    void aLayerMoreIsNotTakenForAHead()
    {
        const Weights blurring = choiceFrom(checkpointOf({"backbone."}, {"backbone.maxpool.1.filt"})).weights;
        VERIFY_CONTAINS(errorOf([&] { graphOf(blurring, {}); }), u"maxpool.1.filt has no place");
    }

    void passesOverAMomentumCopyAndAsksAboutEquals()
    {
        const Weights moco = checkpointOf({"module.encoder_q.", "module.encoder_k."}, {"module.queue"});
        QCOMPARE(choiceFrom(moco).weights, colourBackbone());
        QCOMPARE(choiceFrom(checkpointOf({"", "ema."})).weights, colourBackbone());
        QCOMPARE(choiceFrom(moco, u"module.encoder_k"_s).weights.at("conv1.weight"),
                 moco.at("module.encoder_k.conv1.weight"));
        const Weights twins = checkpointOf({"left.", "right."});
        VERIFY_CONTAINS(errorOf([&] { choiceFrom(twins); }), u"--backbone-prefix: left. right.");
        VERIFY_CONTAINS(errorOf([&] { choiceFrom(twins, u"middle"_s); }), u"no backbone under middle");
        QCOMPARE(choiceFrom(twins, u"left."_s).weights, colourBackbone());
    }

    void readsTransformersNamesAndItsMeanOnTheHubAndInAFolder()
    {
        FakeHub hub("toys/colour-net", asTransformersNamesIt(colourBackbone()));
        hub.config = R"({"model_type": "resnet"})";
        hub.preprocessor = R"({"size": 224, "image_mean": [0.5, 0.5, 0.5], "image_std": [0.25, 0.5, 1]})";
        const Scratch folder;
        folder.write(u"model.safetensors"_s, hub.bytes());
        folder.write(u"preprocessor_config.json"_s, hub.preprocessor);
        for (const QString& source : {u"toys/colour-net"_s, folder.path()}) {
            const BackboneChoice choice = chooseBackbone(source, {}, {});
            QCOMPARE(choice.weights, colourBackbone());
            QCOMPARE(choice.preprocessing,
                     (Preprocessing{.mean = {0.5, 0.5, 0.5}, .deviation = {0.25, 0.5, 1}}));
        }
        QCOMPARE(obtainBackbone(hub.file(), {}), colourBackbone());
    }

    void refusesWhatItsOwnLayersWouldComputeWrong()
    {
        for (const auto& [config, cause] :
             {std::pair{R"({"architecture": "resnetaa50", "pretrained_cfg": {}})", u"blurs"_s},
              {R"({"model_type": "resnet", "downsample_in_bottleneck": true})",
               u"downsample_in_bottleneck"_s},
              {R"({"pretrained_cfg": {"input_size": [3, 224, 224], "std": [1, 0, 1]}})",
               u"out of range"_s}}) {
            FakeHub hub;
            hub.config = config;
            VERIFY_CONTAINS(errorOf([] { chooseBackbone(u"toys/colour-net"_s, {}, {}); }), cause);
        }
    }

    void withoutItsConfigOnlyAUsualBackboneIsTaken()
    {
        for (const QString& name : {u"toys/colour-net"_s, usualBackbone.toString()}) {
            const FakeHub hub(name.toStdString());
            obtainFromHub(hub.file(), {});
            qputenv("HF_HUB_OFFLINE", "1");
            QCOMPARE(errorOf([&] { chooseBackbone(name, {}, {}); }).contains(u"its config"),
                     name != usualBackbone);
        }
    }
};

APN_TEST(TestBackboneChoice, QCoreApplication)
#include "test_backbone_choice.moc"
