#include "core/files/file_io.h"
#include "core/images/decode.h"
#include "core/layouts/described_dataset.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/network/inference/network.h"
#include "core/training/training.h"
#include "core/training/training_plan.h"
#include "core/weights/safetensors.h"
#include "tests/core/network/comparing.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

#include <numeric>
#include <random>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

constexpr std::int64_t tinyWidth = 128;

Array zeros(const std::vector<std::int64_t>& shape)
{
    return {.shape = shape,
            .values = std::vector<float>(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies()))};
}

/// Two layers, patches of 14 and positions for 5x5 cells. tests/checks/against_transformers.py makes the
/// same.
Weights tinyDinov2(std::int64_t width = tinyWidth)
{
    Weights weights{{"embeddings.cls_token", zeros({1, 1, width})},
                    {"embeddings.mask_token", zeros({1, width})},
                    {"embeddings.position_embeddings", zeros({1, 26, width})}};
    const auto addWithBias = [&](const std::string& name, const std::vector<std::int64_t>& shape) {
        weights[name + ".weight"] = zeros(shape);
        weights[name + ".bias"] = zeros({shape.front()});
    };
    addWithBias("embeddings.patch_embeddings.projection", {width, 3, 14, 14});
    addWithBias("layernorm", {width});
    for (const std::string layer : {"encoder.layer.0.", "encoder.layer.1."}) {
        for (const char* name : {"attention.query", "attention.key", "attention.value", "output.dense"}) {
            addWithBias(layer + "attention." + name, {width, width});
        }
        for (const char* number : {"1", "2"}) {
            addWithBias(layer + "norm" + number, {width});
            weights[layer + "layer_scale" + number + ".lambda1"] = zeros({width});
        }
        addWithBias(layer + "mlp.fc1", {2 * width, width});
        addWithBias(layer + "mlp.fc2", {width, 2 * width});
    }

    // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): it must repeat
    std::minstd_rand random;
    for (auto& [name, array] : weights) {
        // Small embeddings make the layer norm's epsilon count.
        double spread = name.starts_with("embeddings.") ? 0.1 : 0.4;
        spread = name.ends_with("projection.weight") ? 0.004 : spread;
        const double centre = name.find("norm") != std::string::npos && name.ends_with(".weight") ? 1 : 0;
        for (float& value : array.values) {
            value = static_cast<float>(
                centre + (spread * ((static_cast<double>(random()) / std::minstd_rand::modulus) - 0.5)));
        }
    }
    return weights;
}

RgbImage stripes(int side)
{
    RgbImage image = RgbImage::black({.width = side, .height = side});
    std::ranges::generate(image.pixels, [index = 0]() mutable { return index++ % 241; });
    return image;
}

Network networkOf(const Weights& weights, int side = 224, const Device& device = {})
{
    return {weights, {.shorterSide = side, .cropSide = side}, headsOfWidth(tinyWidth), device};
}

QString loadError(const Weights& weights, int side = 224)
{
    return errorOf([&] { return networkOf(weights, side); });
}

TrainingOptions optionsFor(const Scratch& scratch)
{
    return {.datasets = {writeOwnDataset(scratch)},
            .backbone = scratch.write(u"tiny.safetensors"_s, serializeSafetensors({.tensors = tinyDinov2()})),
            .statePath = trainingStatePath(scratch.path(u"m.safetensors"_s))};
}

} // namespace

class TestDinov2 : public QObject
{
    Q_OBJECT

private slots:
    void agreesWithTransformers_data()
    {
        QTest::addColumn<int>("side");
        QTest::newRow("fewer cells than stored") << 42;
        QTest::newRow("as many") << 70;
        QTest::newRow("more") << 112;
    }

    void agreesWithTransformers()
    {
        QFETCH(const int, side);
        const QJsonDocument stored =
            QJsonDocument::fromJson(readFile(u"core/network/tiny_dinov2_by_transformers.json"_s, 1 << 20));
        std::vector<float> expected;
        for (const QJsonValueRef value : stored[QString::number(side)].toArray()) {
            expected.push_back(static_cast<float>(value.toDouble()));
        }
        const Array features = networkOf(tinyDinov2(), side).features(stripes(side));
        QCOMPARE(features.shape, (std::vector<std::int64_t>{side / 14, side / 14, tinyWidth}));
        std::vector<float> sample;
        for (std::size_t index = 0; index < features.values.size(); index += 251) {
            sample.push_back(features.values[index]);
        }
        QCOMPARE_LT(largestDifference(sample, expected), 2e-5);
        for (const CpuPath path : {CpuPath::Plain, CpuPath::Avx2}) {
            Network other(tinyDinov2(), {.shorterSide = side, .cropSide = side}, headsOfWidth(tinyWidth),
                          {.cpuPath = path});
            QCOMPARE_LT(largestDifference(other.features(stripes(side)).values, features.values), 2e-5);
        }
    }

    void aBatchGivesWhatEachImageGives()
    {
        Network network = networkOf(tinyDinov2());
        QCOMPARE(network.architecture(), "DINOv2 ViT/14");
        const std::vector crops{stripes(224),
                                patchImage({.width = 224, .height = 224}, {9, 9, 60, 200}, red)};
        const std::vector<ClassifierOutput> batch = network.run(crops);
        QCOMPARE_GT(largestDifference(batch[0].similarities.values, batch[1].similarities.values), 0.01);
        for (std::size_t index = 0; index < crops.size(); ++index) {
            QCOMPARE_LT(largestDifference(batch[index].similarities.values,
                                          network.run({&crops[index], 1})[0].similarities.values),
                        1e-5);
        }
    }

    void onlyEstimatesUseIntegers()
    {
        const std::vector crops{stripes(224)};
        for (const CpuPath path : {CpuPath::Plain, CpuPath::Avx2, CpuPath::AvxVnni, CpuPath::Avx512}) {
            const ClassifierOutput exact =
                networkOf(tinyDinov2(), 224, {.cpuPath = path}).run(crops, Detail::Estimates).front();
            QCOMPARE(exact.arithmetic, Arithmetic::Single);
            Network fast =
                networkOf(tinyDinov2(), 224, {.cpuPath = path, .precision = NetworkPrecision::Fast});
            QCOMPARE(fast.run(crops, Detail::Peaks).front().embedding, exact.embedding);

            const ClassifierOutput estimate = fast.run(crops, Detail::Estimates).front();
            if (path == CpuPath::Avx512 && __builtin_cpu_supports("avx512vnni")) {
                QCOMPARE(estimate.arithmetic, Arithmetic::Int8);
            }
            QCOMPARE(estimate.embedding == exact.embedding, estimate.arithmetic == Arithmetic::Single);
            const double tolerance = estimate.arithmetic == Arithmetic::Int8 ? 0.01 : 5e-4;
            QCOMPARE_LT(largestDifference(estimate.similarities.values, exact.similarities.values),
                        tolerance);
            QCOMPARE_LT(largestDifference(estimate.classToken, exact.classToken), 10 * tolerance);
        }
    }

    void leavesItsWeightsAsTheyWere()
    {
        const Weights weights = tinyDinov2();
        networkOf(weights).features(stripes(224));
        QCOMPARE(weights, tinyDinov2());
    }

    void namesEachTensorThatIsMissingOrMisshapen()
    {
        const Weights intact = tinyDinov2();
        for (const auto& [name, array] : intact) {
            Weights weights = intact;
            weights.erase(name);
            if (name == "embeddings.mask_token") {
                QCOMPARE(loadError(weights), QString());
                continue;
            }
            VERIFY_CONTAINS(loadError(weights), QString::fromStdString(name + " is missing"));
            weights[name] = {};
            VERIFY_CONTAINS(loadError(weights), QString::fromStdString(name + " has shape [], not"));
            for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
                std::vector<std::int64_t> shape = array.shape;
                ++shape[axis];
                weights[name] = zeros(shape);
                VERIFY_CONTAINS(loadError(weights), QString::fromStdString(name + " has "));
            }
        }
    }

    void namesALayerThatIsMissingAsAWhole()
    {
        Weights weights = tinyDinov2();
        weights["encoder.layer.3.norm1.weight"] = zeros({tinyWidth});
        VERIFY_CONTAINS(loadError(weights), u"encoder.layer.2.norm1.weight is missing");
    }

    void refusesRegistersAndSwiGlu()
    {
        Weights weights = tinyDinov2();
        weights["embeddings.register_tokens"] = zeros({1, 4, tinyWidth});
        VERIFY_CONTAINS(loadError(weights), u"embeddings.register_tokens has no place in a DINOv2");

        weights = tinyDinov2();
        std::erase_if(weights,
                      [](const auto& entry) { return entry.first.find(".mlp.") != std::string::npos; });
        weights["encoder.layer.0.mlp.weights_in.weight"] = zeros({688, tinyWidth});
        VERIFY_CONTAINS(loadError(weights),
                        u"encoder.layer.0.mlp.weights_in.weight has no place in a DINOv2");
    }

    void refusesSizesThatDoNotFit()
    {
        VERIFY_CONTAINS(loadError(tinyDinov2(), 256),
                        u"side of 256 is not a multiple of the backbone's patch side of 14");
        VERIFY_CONTAINS(loadError(tinyDinov2(96)),
                        u"gives 96 features, which do not divide into heads of 64");
        VERIFY_CONTAINS(loadError(tinyDinov2(64)),
                        u"prototypes are 128 wide, but the backbone's features are 64");

        Weights weights = tinyDinov2();
        weights["embeddings.patch_embeddings.projection.weight"] = zeros({tinyWidth, 3, 1, 1});
        VERIFY_CONTAINS(loadError(weights),
                        u"side of 224 is more than 150 times the backbone's patch side of 1");
        weights["embeddings.position_embeddings"] = zeros({1, 1, tinyWidth});
        VERIFY_CONTAINS(loadError(weights),
                        u"position_embeddings has 1 positions, which is not a square grid");
    }

    void trainsAModelThatExplains()
    {
        const Scratch scratch;
        QString notices;
        const TrainingResult result = train(optionsFor(scratch), noting(notices));
        VERIFY_CONTAINS(notices, u"Running DINOv2 ViT/14 on CPU");
        writeModel(scratch.path(u"m.safetensors"_s), result.model);
        const auto model = std::make_shared<Model>(readModel(scratch.path(u"m.safetensors"_s)));
        QCOMPARE(model->embeddedBackbone, tinyDinov2());

        // The scores that training stored are those that the finished model gives.
        const auto classifier = openClassifier(model);
        const std::vector<CalibrationScores> stored = model->calibration.value_or(ThresholdData()).heldOut;
        QCOMPARE(stored.size(), 25U);
        const Dataset dataset = readDescribedDataset(scratch.path(u"own"_s), {}, {}).dataset;
        std::size_t index = 0;
        std::size_t right = 0;
        for (const PlannedImage& image : planTraining({&dataset, 1}, {.ownData = true}).images) {
            if (image.role == Role::Calibration) {
                const Explanation explanation = classifier->explain(readImage(image.path));
                VERIFY_CLOSE(explanation.confidence(), stored.at(index).confidence, 1e-3);
                ++index;
                right += explanation.predictedClass() == image.classIndex ? 1 : 0;
            }
        }
        QCOMPARE_GE(right, 20U);
    }

    void refusesFineTuningBeforeAnyImageIsRead()
    {
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        Job job;
        job.onProgress = [](const Progress& progress) {
            QVERIFY(progress.stage != stages::features && progress.stage != stages::checking);
        };
        for (const Recipe recipe : {Recipe::Standard, Recipe::Published}) {
            options.recipe = recipe;
            options.fineTune = recipe == Recipe::Standard;
            options.preset = recipe == Recipe::Published ? "awa2" : "";
            VERIFY_CONTAINS(errorOf([&] { train(options, job); }),
                            u"tiny.safetensors: DINOv2 ViT/14 cannot be fine-tuned");
            QVERIFY(!QFileInfo::exists(options.statePath));
        }
    }

    void cudaAgreesWithTheCpu()
    {
        const Device device = selectDevice("auto");
        if (!device.cudaIndex) {
            QSKIP("There is no CUDA GPU.");
        }
        const auto features = [](const Device& where) {
            return networkOf(tinyDinov2(), 224, where).features(stripes(224)).values;
        };
        QCOMPARE_LT(largestDifference(features(device), features({})), 1e-4);
    }
};

APN_TEST(TestDinov2, QCoreApplication)
#include "test_dinov2.moc"
