// The files in networks/ are from tests/checks/make_networks.py.

#include "core/explain/class_evidence.h"
#include "core/files/fingerprints.h"
#include "core/files/json.h"
#include "core/images/decode.h"
#include "core/importing/classifier_source.h"
#include "core/importing/classifier_weights.h"
#include "core/importing/model_import.h"
#include "core/model/classification.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/fake_hub.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <numeric>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QString network(const char* name)
{
    return u"core/importing/networks/"_s + QString::fromLatin1(name);
}

/// A dataset with 36 training images and 48 in val, and the options to import toyClassifier() on it.
struct Bench : OwnCache
{
    Bench()
    {
        writeColourFolders(*this, u"own/train"_s, {12, 12, 12});
        writeColourFolders(*this, u"own/val"_s, {16, 16, 16}, 12);
        use(toyClassifier());
    }

    void use(const Weights& weights)
    {
        options.checkpoint = write(u"net/weights.safetensors"_s, serializeSafetensors({.tensors = weights}));
    }
    ImportResult run() const { return importModel(options, {}); }
    QString refusal() const
    {
        return errorOf([this] { run(); });
    }

    ImportOptions options{.dataset = path(u"own"_s)};
};

Weights renamed(const Weights& weights, const std::vector<std::pair<QString, QString>>& renames)
{
    Weights result;
    for (const auto& [name, array] : weights) {
        QString text = QString::fromStdString(name);
        for (const auto& [pattern, replacement] : renames) {
            text.replace(QRegularExpression(pattern), replacement);
        }
        // Queries, keys and values that get one name are joined, in that order.
        Array& target = result[text.toStdString()];
        const auto place =
            name.find("query") != std::string::npos ? target.values.begin() : target.values.end();
        const std::int64_t rows = target.shape.empty() ? 0 : target.shape.front();
        target.values.insert(place, array.values.begin(), array.values.end());
        target.shape = array.shape;
        target.shape.front() += rows;
    }
    return result;
}

/// How far the model's probabilities for an image of stripes are from PyTorch's.
double offPyTorch(Model model, int side, const char* name)
{
    model.preprocessing = {
        .shorterSide = side, .cropSide = side, .mean = {0.4F, 0.42F, 0.45F}, .deviation = {0.5, 0.5, 0.5}};
    RgbImage stripes = RgbImage::black({.width = side, .height = side});
    std::ranges::generate(stripes.pixels, [index = 0]() mutable { return index++ * 7 % 251; });
    const std::vector<double> ours =
        softmax(borrowedClassifier(model, {}, {})->run({&stripes, 1}, Detail::Peaks).front().logits);
    const std::vector<double> expected = Json::parse(bytesOf(network("by_pytorch.json"))).at(name);
    return std::transform_reduce(expected.begin(), expected.end(), ours.begin(), 0.0, std::plus(),
                                 [](double first, double second) { return std::abs(first - second); });
}

void verifyWhole(const Bench& bench, const ImportResult& result, bool exact)
{
    const Model& model = result.model;
    QCOMPARE(model.classes.names, (std::vector<std::string>{"blue", "green", "red"}));
    QCOMPARE(model.calibration.value_or(ThresholdData()).heldOut.size(), 24U);
    QCOMPARE(result.heldOut.size(), 24U);
    QVERIFY(model.recalibration && model.record.knowsTraining);
    QCOMPARE(model.record.exposureOf(
                 {.content = contentPrint(contentHash(bench.path(u"own/train/red/03.png"_s)))}),
             Exposure::Trained);
    writeModel(bench.path(u"model.safetensors"_s), model);
    const auto read = std::make_shared<const Model>(readModel(bench.path(u"model.safetensors"_s)));
    QVERIFY(*read == model);
    const std::unique_ptr<Classifier> classifier = openClassifier(read);
    QVERIFY(classifier->capabilities().activations && !classifier->capabilities().classMaps);
    for (const auto& [path, className, edited] : result.heldOut) {
        QCOMPARE(model.record.exposureOf({.content = contentPrint(contentHash(path))}), Exposure::None);
        QCOMPARE(model.classes.names[classifier->explain(readImage(path)).predictedClass()], className);
    }
    const Explanation explanation =
        classifier->explain(patchImage({.width = 256, .height = 256}, {176, 48, 32, 32}, green));
    const Heatmap map = activationMap(explanation, 1);
    QCOMPARE(map.peak(), (Cell{.row = 1, .column = 5}));
    QCOMPARE(model.notes[explanation.attributeRanking.front()].ofClass, 1U);
    QCOMPARE(explanation.output.activationsAreExact, exact);
    if (exact) {
        VERIFY_CLOSE(std::reduce(map.cells.values.begin(), map.cells.values.end()) / 49,
                     explanation.output.logits[1], 1e-3);
    }
}

} // namespace

class TestClassifierImport : public QObject
{
    Q_OBJECT

private slots:
    void aResNetKeepsItsPredictionsAndGainsTheRest()
    {
        const Bench bench;
        verifyWhole(bench, bench.run(), true);
    }

    void eachLibrarysResNetIsTheSameNetwork()
    {
        const ClassifierWeights plain = fromClassifierNames(toyClassifier(), {});
        Weights lightning = renamed(toyClassifier(), {{"^fc", "head.1"}, {"^(?!head)", "net.backbone."}});
        lightning["criterion.weight"] = {.shape = {3}, .values = {1, 1, 1}};
        const Weights children = renamed(toyClassifier(), {{"^conv1", "0"},
                                                           {"^bn1", "1"},
                                                           {"^layer1", "4"},
                                                           {"^layer2", "5"},
                                                           {"^layer3", "6"},
                                                           {"^layer4", "7"}});
        const Weights transformers = renamed(toyClassifier(), {{"^conv1", "embedder.embedder.convolution"},
                                                               {"^bn1", "embedder.embedder.normalization"},
                                                               {"^layer1", "encoder.stages.0.layers"},
                                                               {"^layer2", "encoder.stages.1.layers"},
                                                               {"^layer3", "encoder.stages.2.layers"},
                                                               {"^layer4", "encoder.stages.3.layers"},
                                                               {"conv1", "layer.0.convolution"},
                                                               {"conv2", "layer.1.convolution"},
                                                               {"bn1", "layer.0.normalization"},
                                                               {"bn2", "layer.1.normalization"},
                                                               {"downsample.0", "shortcut.convolution"},
                                                               {"downsample.1", "shortcut.normalization"},
                                                               {"^e", "resnet.e"},
                                                               {"^fc", "classifier.1"}});
        for (const Weights& weights : {lightning, children, transformers}) {
            const ClassifierWeights read = fromClassifierNames(weights, {});
            QVERIFY(read.backbone == plain.backbone && read.head == plain.head);
        }
    }

    void eachLibrarysTransformerGivesPyTorchsProbabilities()
    {
        const ClassifierSource source = readClassifierSource(network("vit"), {});
        const Weights timm =
            renamed(source.weights, {{"vit.embeddings.patch_embeddings.projection", "patch_embed.proj"},
                                     {"vit.embeddings.position_embeddings", "pos_embed"},
                                     {"vit.embeddings.", ""},
                                     {"vit.encoder.layer", "blocks"},
                                     {"layernorm_before", "norm1"},
                                     {"layernorm_after", "norm2"},
                                     {"vit.layernorm", "norm"},
                                     {R"(attention\.attention\.\w+)", "attn.qkv"},
                                     {"attention.output.dense", "attn.proj"},
                                     {"intermediate.dense", "mlp.fc1"},
                                     {"output.dense", "mlp.fc2"},
                                     {"classifier", "head"}});
        const Weights torchvision = renamed(timm, {{"patch_embed.proj", "conv_proj"},
                                                   {"cls_token", "class_token"},
                                                   {"pos_embed", "encoder.pos_embedding"},
                                                   {R"(blocks\.)", "encoder.layers.encoder_layer_"},
                                                   {R"(norm(\d))", R"(ln_\1)"},
                                                   {"^norm", "encoder.ln"},
                                                   {R"(attn\.qkv\.)", "self_attention.in_proj_"},
                                                   {"attn.proj", "self_attention.out_proj"},
                                                   {"fc1", "0"},
                                                   {"fc2", "3"},
                                                   {"^head", "heads.head"}});
        for (const Weights& weights : {source.weights, timm, torchvision}) {
            const ClassifierWeights read = fromClassifierNames(weights, parseNetworkConfig(source.configs));
            QCOMPARE(read.inputSide, 32);
            QCOMPARE_LT(offPyTorch({.heads = {.pooling = Pooling::Peak, .own = read.head},
                                    .embeddedBackbone = read.backbone},
                                   32, "vit"),
                        1e-5);
        }
    }

    void anOnnxFileIsRunAsItIs_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<bool>("linear");
        QTest::newRow("linear head") << network("linear.onnx") << true;
        QTest::newRow("weights in a second file") << network("apart.onnx") << true;
        QTest::newRow("bent head") << network("bent.onnx") << false;
    }

    void anOnnxFileIsRunAsItIs()
    {
        QFETCH(const QString, file);
        QFETCH(const bool, linear);
        Bench bench;
        bench.options.checkpoint = file;
        const ImportResult result = bench.run();
        verifyWhole(bench, result, linear);
        QCOMPARE_LT(offPyTorch(result.model, 224, linear ? "linear" : "bent"), 1e-5);
    }

    void anOnnxFileIsOnlyData()
    {
        Bench bench;
        const QString outside = bench.write(u"weights.data"_s, bytesOf(network("in_weights.data")));
        const auto refusalOf = [&](const QByteArray& bytes) {
            bench.options.checkpoint = bench.write(u"net/net.onnx"_s, bytes);
            return bench.refusal();
        };
        const QByteArray apart = bytesOf(network("apart.onnx"));
        VERIFY_CONTAINS(refusalOf(bytesOf(network("custom.onnx"))), u"custom operator org.example");
        VERIFY_CONTAINS(refusalOf(QByteArray(apart).replace("in_weights", "../weights")),
                        u"outside its own folder");
        VERIFY_CONTAINS(refusalOf(apart), u"in_weights.data, which cannot be read");
        QFile::link(outside, bench.path(u"net/in_weights.data"_s));
        VERIFY_CONTAINS(refusalOf(apart), u"outside its own folder");
        QFile::remove(bench.path(u"net/in_weights.data"_s));
        bench.write(u"net/in_weights.data"_s, "short");
        VERIFY_CONTAINS(refusalOf(apart), u"cut short");
        VERIFY_CONTAINS(refusalOf(apart.first(apart.size() / 2)), u"not a whole ONNX file");
        // Nor can a model file bring such a network in.
        VERIFY_CONTAINS(errorOf([&] { borrowedClassifier({.onnx = apart.toStdString()}, {}, {}); }),
                        u"names another file");
    }

    void aConfigGivesTheClassesAndThePreprocessing()
    {
        const auto inputOf = [](const QByteArray& config, const QByteArray& preprocessor) {
            return parseNetworkConfig({.config = config, .preprocessor = preprocessor})
                .preprocessing.value_or(Preprocessing{.cropSide = 0});
        };
        const QByteArray halves = R"("image_mean": [0.5, 0.5, 0.5], "image_std": [0.5, 0.5, 0.5]})";
        Preprocessing expected{.shorterSide = 224,
                               .mean = {0.5, 0.5, 0.5},
                               .deviation = {0.5, 0.5, 0.5},
                               .framing = Framing::Whole};
        QVERIFY(inputOf({}, R"({"size": {"height": 224, "width": 224}, )" + halves) == expected);
        expected.shorterSide = 256;
        expected.framing = Framing::CentreRoundedDown;
        expected.bicubic = true;
        QVERIFY(inputOf({}, R"({"size": 224, "crop_pct": 0.875, "resample": 3, )" + halves) == expected);
        QVERIFY(
            inputOf(
                {},
                R"({"size": {"shortest_edge": 256}, "do_center_crop": true, "crop_size": 224, "resample": 3, )" +
                    halves) == expected);
        QVERIFY((
            inputOf(
                R"({"pretrained_cfg": {"input_size": [3, 224, 224], "crop_pct": 0.95, "interpolation": "bicubic"}})",
                {}) == Preprocessing{.shorterSide = 235, .bicubic = true}));
        VERIFY_CONTAINS(errorOf([&] { inputOf({}, R"({"size": {"height": 224, "width": 112}})"); }),
                        u"not square");
        QVERIFY(parseNetworkConfig({.config = R"({"model_type": "vit", "id2label": {"0": "LABEL_0"}})"})
                    .classNames.empty());
        QVERIFY(!parseNetworkConfig({.config = "lr = 0.1"}).preprocessing);
    }

    void aNameOnTheHubBringsItsConfig()
    {
        Bench bench;
        Weights reordered = toyClassifier();
        std::ranges::rotate(reordered["fc.weight"].values, reordered["fc.weight"].values.begin() + 4);
        std::ranges::rotate(reordered["fc.bias"].values, reordered["fc.bias"].values.begin() + 1);
        FakeHub hub("toys/classifier", reordered);
        hub.config =
            R"({"model_type": "resnet", "id2label": {"0": "Green", "1": "red, crimson", "2": "blue"}})";
        bench.options.checkpoint = u"toys/classifier"_s;
        const Model model = bench.run().model;
        QCOMPARE(model.classes.names, (std::vector<std::string>{"green", "red", "blue"}));
        hub.setBehaviour(FakeHub::Behaviour::NotFound);
        hub.config.clear();
        QVERIFY(bench.run().model == model);
    }

    void aWrongOrderOrAGuessStopsTheImport()
    {
        Bench bench;
        bench.options.classifier.classes = bench.write(u"classes.txt"_s, "green\nblue\nred\n");
        VERIFY_CONTAINS(bench.refusal(),
                        u"names green as blue, blue as green. Its classes are probably in another order");
        bench.options.classifier.classes =
            bench.write(u"classes.json"_s, R"({"red": 2, "blue": 0, "green": 1})");
        QCOMPARE(bench.refusal(), QString());
        bench.options.classifier.mean = {-3, 0.5, 0.5};
        VERIFY_CONTAINS(bench.refusal(),
                        u"right on 33% of 60 images, where chance gives 33%. The likely causes");
        bench.options.classifier = {.classes = bench.write(u"two.txt"_s, "a\nb\n")};
        VERIFY_CONTAINS(bench.refusal(), u"3 outputs, but there are 2 classes");
    }

    void aNetworkThatWouldBeMisreadIsRefused()
    {
        Bench bench;
        Weights weights = toyClassifier();
        weights["fc2.weight"] = {.shape = {3, 3}, .values = std::vector<float>(9)};
        bench.use(weights);
        VERIFY_CONTAINS(bench.refusal(), u"a head of one linear layer. Export the classifier to ONNX");
        bench.use(renamed(toyClassifier(), {{"conv1", "project"}}));
        VERIFY_CONTAINS(bench.refusal(), u"neither of a ResNet nor of a vision transformer");
        bench.use(toyClassifier());
        bench.write(u"net/config.json"_s, R"({"model_type": "resnet", "downsample_in_bottleneck": true})");
        VERIFY_CONTAINS(bench.refusal(), u"sets downsample_in_bottleneck to true");
        bench.write(u"net/config.json"_s, R"({"architecture": "resnetblur50", "pretrained_cfg": {}})");
        VERIFY_CONTAINS(bench.refusal(), u"blurs before each stride");
    }

    void aSingleOutputIsTheSecondOfTwoClasses()
    {
        Weights weights = colourBackbone();
        weights["fc.weight"] = {.shape = {1, 4}, .values = {8, -8, 0, 0}};
        const LinearHead head = fromClassifierNames(weights, {}).head;
        QCOMPARE(head.ofCells.values, (std::vector<float>{0, 0, 0, 0, 8, -8, 0, 0}));
        QCOMPARE(head.bias, std::vector<float>(2));
    }

    void onlyImagesThatDidNotTrainItCalibrate()
    {
        Bench bench;
        QFile::copy(bench.path(u"own/train/red/00.png"_s), bench.path(u"own/val/red/copy.png"_s));
        QCOMPARE(bench.run().heldOut.size(), 24U);

        bench.options.dataset = writeColourFolders(bench, u"flat"_s, {40, 40, 40});
        QVERIFY_THROWS_EXCEPTION(TrainingImagesUnknown, bench.run());
        bench.options.classifier.trainedOn = TrainedOn::All;
        const ImportResult all = bench.run();
        QVERIFY(!all.model.calibration && !all.model.recalibration && all.heldOut.empty());
        QCOMPARE(all.model.record.trained.ascending().size(), 120U);
        bench.options.classifier.trainedOn = TrainedOn::None;
        const ImportResult none = bench.run();
        QCOMPARE(none.model.calibration.value_or(ThresholdData()).heldOut.size(), 24U);
        QCOMPARE(none.heldOut.size(), 12U);
        QVERIFY(!none.model.record.knowsTraining); // other images did, and it cannot tell which
    }
};

APN_TEST(TestClassifierImport, QCoreApplication)
#include "test_classifier_import.moc"
