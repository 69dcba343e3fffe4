#include "core/network/inference/network.h"
#include "core/network/inference/precision_trial.h"
#include "core/network/inference/shrinking_batches.h"
#include "tests/core/network/comparing.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

using namespace apn;
using namespace apn::test;

namespace {

constexpr Size cropSize{.width = 224, .height = 224};

QString resNetError(const Weights& weights)
{
    return errorOf([&] { return Network(weights, {}, headsOfWidth(32), {}); });
}

} // namespace

class TestNetwork : public QObject
{
    Q_OBJECT

private slots:
    void ourKernelsAgreeWithLibTorch_data()
    {
        QTest::addColumn<int>("depth");
        QTest::addColumn<CpuPath>("path");
        for (const int depth : {18, 34, 50, 101}) {
            QTest::addRow("ResNet-%d, AVX2", depth) << depth << CpuPath::Avx2;
            QTest::addRow("ResNet-%d, the best", depth) << depth << CpuPath::Avx512;
        }
    }

    void ourKernelsAgreeWithLibTorch()
    {
        QFETCH(const int, depth);
        QFETCH(const CpuPath, path);
        const std::int64_t width = depth >= 50 ? 128 : 32;
        Network ours(narrowResNet(depth), {}, headsOfWidth(width), {.cpuPath = path});
        Network plain(narrowResNet(depth), {}, headsOfWidth(width), {.cpuPath = CpuPath::Plain});
        QCOMPARE(ours.architecture(), "ResNet-" + std::to_string(depth));

        const std::vector crops{patchImage(cropSize, {10, 50, 90, 40}, red),
                                patchImage(cropSize, {99, 9, 60, 200}, blue)};
        const Array features = plain.features(crops[0]);
        QCOMPARE(features.shape, (std::vector<std::int64_t>{7, 7, width}));
        const double largest = std::ranges::max(features.values);
        QCOMPARE_GT(largest, 0.1);
        QCOMPARE_LT(largestDifference(ours.features(crops[0]).values, features.values), 1e-5 * largest);
        QCOMPARE_LT(largestDifference(ours.run(crops)[1].similarities.values,
                                      plain.run({&crops[1], 1})[0].similarities.values),
                    1e-5);
    }

    void aResNetsEstimatesAreCloseInAnyBatch()
    {
        const std::vector crops{patchImage(cropSize, {10, 50, 90, 40}, red),
                                patchImage(cropSize, {99, 9, 60, 200}, blue)};
        for (const CpuPath path : {CpuPath::Avx2, CpuPath::Avx512}) {
            Network network(narrowResNet(50), {}, headsOfWidth(128),
                            {.threads = 2, .cpuPath = path, .precision = NetworkPrecision::Fast},
                            {crops.data(), 1});
            const ClassifierOutput exact = network.run(crops, Detail::Peaks)[1];
            const ClassifierOutput estimate = network.run(crops, Detail::Estimates)[1];
            QCOMPARE(estimate.embedding == exact.embedding, estimate.arithmetic == Arithmetic::Single);
            QCOMPARE_LT(largestDifference(estimate.similarities.values, exact.similarities.values), 0.01);
            QCOMPARE(network.run({&crops[1], 1}, Detail::Estimates)[0].embedding, estimate.embedding);
        }
    }

    void peaksAreThoseOfTheMapsInAnyBatch()
    {
        std::vector<RgbImage> crops;
        for (const int left : {0, 30, 60, 90, 120}) {
            crops.push_back(patchImage(cropSize, {left, 50, 90, 40}, red));
        }
        for (const CpuPath path : {CpuPath::Plain, CpuPath::Avx512}) {
            Network network(narrowResNet(50), {}, headsOfWidth(128), {.threads = 2, .cpuPath = path});
            const std::vector<ClassifierOutput> batch = network.run(crops, Detail::Peaks);
            const float tolerance = network.method() == "own kernels" ? 0 : 1e-5F;
            for (std::size_t image = 0; image < crops.size(); ++image) {
                const Matrix maps = network.run({&crops[image], 1})[0].similarities;
                const float best = std::ranges::max(maps.row(0));
                VERIFY_CLOSE(batch[image].similarities.at(0, 0), best, tolerance);
                VERIFY_CLOSE(maps.at(0, batch[image].peakCells[0]), best, tolerance);
            }
        }
    }

    void lowerPrecisionIsUsedOnlyWhileItAgrees()
    {
        // By the share of layers in single precision: how far off the cosines of the first `affected` images
        // are.
        std::map<double, float> errors{{0, 0.002F}, {1.0 / 3, 0.0004F}};
        std::size_t affected = 1000;
        std::vector<double> used;
        PrecisionTrial trial;
        const auto run = [&](std::size_t images) {
            used.clear();
            return trial
                .run([&](double share) {
                    used.push_back(share);
                    std::vector<ClassifierOutput> outputs;
                    while (outputs.size() < images) {
                        const float value = outputs.size() < affected ? errors[share] : 0;
                        outputs.push_back({.similarities = {.rows = 1, .columns = 1, .values = {value}},
                                           .embedding = {value}});
                    }
                    return outputs;
                })[0]
                .similarities.at(0, 0);
        };
        QCOMPARE(run(1000), 0.0F);
        QCOMPARE(used, (std::vector{0.0, 1.0, 1.0 / 3}));
        QCOMPARE(run(1000), 0.0F);
        const auto runUntilChecked = [&] {
            for (int batch = 1; batch < 40; ++batch) {
                run(1);
                QCOMPARE(used.size(), 1U);
            }
            QCOMPARE(run(1000), 0.0F);
        };

        // One image in a hundred may come close to the limit, and none may pass it.
        errors[1.0 / 3] = 0.0009F;
        affected = 30;
        runUntilChecked();
        QCOMPARE(trial.singleShare(), 1.0 / 3);
        runUntilChecked();
        QCOMPARE(trial.singleShare(), 0.5);
        errors[0.5] = 0.0011F;
        affected = 1;
        run(1000);
        QCOMPARE(trial.singleShare(), 2.0 / 3);
        run(1000);
        errors[2.0 / 3] = 0.0001F;
        QCOMPARE(run(1), 0.0001F);

        errors = {{2.0 / 3, NAN}, {5.0 / 6, NAN}};
        QCOMPARE(run(1), 0.0F);
        run(1);
        QCOMPARE(used, std::vector{1.0});
    }

    void batchesShrinkWhenMemoryRunsOut()
    {
        std::size_t room = 3;
        std::vector<std::size_t> firsts;
        const auto run = [&](std::size_t first, std::size_t count) {
            firsts.push_back(count <= room ? first : throw std::bad_alloc());
        };
        std::size_t size = 8;
        inShrinkingBatches<std::bad_alloc>(7, size, run);
        QCOMPARE(firsts, (std::vector<std::size_t>{0, 3, 6}));
        QCOMPARE(size, 3U);
        room = 0;
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, inShrinkingBatches<std::bad_alloc>(7, size, run));
    }

    void headsTakeCosinesAndTheLargestDotProduct()
    {
        const Model model = toyModel();
        const RgbImage crop = patchImage(cropSize, {0, 0, 224, 96}, red); // three rows of cells
        const ClassifierOutput output =
            Network(model.embeddedBackbone, model.preprocessing, model.heads, {}).run({&crop, 1})[0];
        QCOMPARE(output.gridRows, 7U);
        VERIFY_CLOSE(output.similarities.at(Red, 0), 2 / std::sqrt(6.0), 1e-5);
        VERIFY_CLOSE(output.similarities.at(Green, 13), -1 / std::sqrt(6.0), 1e-5);
        VERIFY_CLOSE(output.similarities.at(Red, 48), 0.0, 1e-5);
        VERIFY_CLOSE(output.attributeScores[Red], 2.0, 1e-3);
        VERIFY_CLOSE(output.attributeScores[Green], 0.0, 1e-3);
    }

    void averagePoolingTakesTheMeanOfTheCells()
    {
        Model model = toyModel();
        model.heads.pooling = Pooling::Average;
        Network network(model.embeddedBackbone, model.preprocessing, model.heads, {});
        const RgbImage crop = patchImage(cropSize, {20, 40, 100, 70}, red);
        const std::vector<float> features = network.features(crop).values;
        double sum = 0;
        for (std::size_t cell = 0; cell < features.size(); cell += 4) {
            sum += (2 * features[cell]) - features[cell + 1] - features[cell + 2];
        }
        QCOMPARE_GT(sum, 1);
        VERIFY_CLOSE(network.run({&crop, 1})[0].attributeScores[Red], sum / 49, 1e-5);
    }

    void aZeroVectorHasNoSimilarity()
    {
        Model model = toyModel();
        model.heads.prototypes.at(Awkward, 3) = 0;
        const std::vector crops{RgbImage::black(cropSize), patchImage(cropSize, {0, 0, 99, 99}, red)};
        const std::vector<ClassifierOutput> outputs =
            Network(model.embeddedBackbone, model.preprocessing, model.heads, {}).run(crops);
        QCOMPARE(outputs[0].similarities, Matrix::zeros(ToyAttributeCount, 49));
        QCOMPARE(outputs[1].similarities.at(Awkward, 0), 0.0F);
    }

    void theGridFollowsTheInputSize()
    {
        const RgbImage crop = patchImage({.width = 320, .height = 320}, {}, red);
        Network network(narrowResNet(18), {.shorterSide = 320, .cropSide = 320}, headsOfWidth(32), {});
        QCOMPARE(network.run({&crop, 1})[0].gridColumns, 10U);
    }

    void namesTheTensorThatIsWrong()
    {
        Weights weights = narrowResNet(18);
        QCOMPARE(resNetError(weights), QString());
        weights["layer1.0.se.fc1.weight"] = {};
        VERIFY_CONTAINS(resNetError(weights), u"layer1.0.se.fc1.weight has no place");
        weights["layer3.0.conv2.weight"] = weights["layer2.0.conv2.weight"];
        VERIFY_CONTAINS(resNetError(weights),
                        u"layer3.0.conv2.weight has shape [16, 16, 3, 3], not [24, 24, 3, 3]");
        weights.erase("layer2.1.conv2.weight");
        VERIFY_CONTAINS(resNetError(weights), u"layer2.1.conv2.weight is missing");
        weights.erase("layer2.1.bn1.running_var");
        VERIFY_CONTAINS(resNetError(weights), u"layer2.1.bn1.running_var is missing");
        VERIFY_CONTAINS(resNetError(narrowResNet(50)),
                        u"prototypes are 32 wide, but the backbone's features are 128");
    }

    void choosesADevice()
    {
        QCOMPARE(describe(selectDevice("cpu", 3)), "CPU, 3 threads");
        QCOMPARE(describe({.threads = 1, .gpuFailure = "GPU 0 is old"}),
                 "CPU, 1 thread, because GPU 0 is old");
        const Device three{.cudaIndex = 1, .spareGpus = 2};
        QCOMPARE(describe(three), "CUDA GPU 1 (and 2 more to score datasets)");
        const std::vector<Device> spares = sparesOf(three);
        QCOMPARE(spares.size(), 2U);
        QCOMPARE(describe(spares.front()) + ", " + describe(spares.back()), "CUDA GPU 2, CUDA GPU 3");
        for (const char* wrong : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x"}) {
            QVERIFY2(!isDeviceRequest(wrong), wrong);
        }
        VERIFY_CONTAINS(errorOf([] { selectDevice("cuda:99"); }), u"GPU");
        if (!selectDevice("auto").cudaIndex) {
            VERIFY_CONTAINS(errorOf([] { selectDevice("cuda"); }), u"no CUDA GPU is available");
        }
    }

    void cudaAgreesWithTheCpu()
    {
        const Device device = selectDevice("auto");
        if (!device.cudaIndex) {
            QSKIP("There is no CUDA GPU.");
        }
        const RgbImage crop = patchImage(cropSize, {10, 50, 90, 40}, red);
        const auto similarities = [&](const Device& where) {
            return Network(narrowResNet(50), {}, headsOfWidth(128), where)
                .run({&crop, 1})[0]
                .similarities.values;
        };
        QCOMPARE_LT(largestDifference(similarities(device), similarities({})), 1e-4);
    }
};

APN_TEST(TestNetwork, QCoreApplication)
#include "test_network.moc"
