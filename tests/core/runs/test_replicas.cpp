#include "core/model_files/classifiers.h"
#include "core/scoring/replicas.h"
#include "core/scoring/scoring_loop.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QRegularExpression>

#include <latch>
#include <ranges>
#include <set>
#include <thread>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Each has no pixels, and its number as its width.
std::vector<RgbImage> numberedCrops(int count)
{
    std::vector<RgbImage> crops(count);
    std::ranges::generate(crops, [next = 0]() mutable { return RgbImage{.size = {.width = next++}}; });
    return crops;
}

/// Gives each crop's number back.
std::vector<ClassifierOutput> echoed(std::span<const RgbImage> crops, Detail /*detail*/)
{
    std::vector<ClassifierOutput> outputs;
    for (const RgbImage& crop : crops) {
        outputs.push_back({.gridRows = static_cast<std::size_t>(crop.size.width)});
    }
    return outputs;
}

bool echoesInOrder(Replicas& replicas, int count, Detail detail = Detail::Peaks)
{
    return std::ranges::equal(replicas.run(numberedCrops(count), detail),
                              std::views::iota(std::size_t{0}, static_cast<std::size_t>(count)), {},
                              &ClassifierOutput::gridRows);
}

/// Holds its first part until the others have theirs too.
BatchRunner meetingAt(std::latch& meeting, BatchRunner runner)
{
    return [&meeting, runner = std::move(runner), met = false](std::span<const RgbImage> crops,
                                                               Detail detail) mutable {
        if (!std::exchange(met, true)) {
            meeting.arrive_and_wait();
        }
        return runner(crops, detail);
    };
}

std::vector<ClassifierOutput> outOfMemory(std::span<const RgbImage> /*crops*/, Detail /*detail*/)
{
    throw Error({}, "no memory");
}

} // namespace

class TestReplicas : public QObject
{
    Q_OBJECT

private slots:
    void allCopiesWorkAtOnceAndTheOrderStays()
    {
        std::latch meeting(3);
        std::array<std::set<std::thread::id>, 2> threads;
        std::atomic<int> opened = 0;
        const auto spare = [&](std::set<std::thread::id>& own) {
            return Replicas::Spare{.open = [&] {
                ++opened;
                own.insert(std::this_thread::get_id());
                return meetingAt(meeting, [&](std::span<const RgbImage> crops, Detail detail) {
                    own.insert(std::this_thread::get_id());
                    return echoed(crops, detail);
                });
            }};
        };
        Replicas replicas(meetingAt(meeting, echoed), {spare(threads[0]), spare(threads[1])});
        for (const int count : {1001, 64, 65, 97, 1536, 1}) {
            QVERIFY(echoesInOrder(replicas, count));
        }
        QCOMPARE(opened.load(), 2);
        QVERIFY(threads[0].size() == 1 && threads[1].size() == 1 && threads[0] != threads[1]);
    }

    void aFreeCopyTakesOverFromASlowOne()
    {
        std::latch meeting(2);
        std::latch rest(3);
        std::size_t ofSlow = 0;
        const auto fast = [&](std::span<const RgbImage> crops, Detail detail) {
            rest.count_down();
            return echoed(crops, detail);
        };
        const auto slow = [&](std::span<const RgbImage> crops, Detail detail) {
            rest.wait();
            ofSlow += crops.size();
            return echoed(crops, detail);
        };
        Replicas replicas(meetingAt(meeting, fast), {{.open = [&] { return meetingAt(meeting, slow); }}});
        QVERIFY(echoesInOrder(replicas, 400));
        QCOMPARE(ofSlow, 100U);
    }

    void singleImagesAndTrainingOpenNoFurtherCopy()
    {
        bool opened = false;
        Replicas replicas(echoed, {{.open = [&] {
                              opened = true;
                              return echoed;
                          }}});
        QVERIFY(echoesInOrder(replicas, 63));
        QVERIFY(echoesInOrder(replicas, 500, Detail::Maps));
        QVERIFY(echoesInOrder(replicas, 500, Detail::Features));
        QVERIFY(!opened);
    }

    void aCopyThatFailsIsReportedOnceAndLosesNoImage()
    {
        std::latch meeting(2);
        std::vector<std::string> causes;
        const auto note = [&](const std::string& cause) { causes.push_back(cause); };
        Replicas replicas(
            meetingAt(meeting, echoed),
            {{.open = []() -> BatchRunner { throw Error({}, "no kernels"); }, .onFailure = note},
             {.open = [&] { return meetingAt(meeting, outOfMemory); }, .onFailure = note}});
        QVERIFY(echoesInOrder(replicas, 500));
        QVERIFY(echoesInOrder(replicas, 500));
        QCOMPARE(causes, (std::vector<std::string>{"no kernels.", "no memory."}));
    }

    void theFirstCopysErrorWaitsForTheOthers()
    {
        std::latch meeting(2);
        std::atomic<int> busy = 1;
        bool fails = true;
        const auto first = [&](std::span<const RgbImage> crops, Detail detail) {
            return fails ? outOfMemory(crops, detail) : echoed(crops, detail);
        };
        const auto slow = [&](std::span<const RgbImage> crops, Detail detail) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            busy = 0;
            return echoed(crops, detail);
        };
        Replicas replicas(meetingAt(meeting, first), {{.open = [&] { return meetingAt(meeting, slow); }}});
        VERIFY_CONTAINS(errorOf([&] { echoesInOrder(replicas, 500); }), u"no memory");
        QCOMPARE(busy.load(), 0);
        fails = false;
        QVERIFY(echoesInOrder(replicas, 500));
    }

    void aStoppedDatasetHasWholeBatchesInOrder()
    {
        const auto model = std::make_shared<const Model>(recalibratedToyModel());
        const auto photo = [](std::size_t image) {
            return patchImage({.width = 224, .height = 224}, {0, 0, 32, 32},
                              qRgb(static_cast<int>(image), 0, 0));
        };
        const auto first = openClassifier(model);
        std::latch meeting(2);
        Replicas replicas(meetingAt(meeting, first->runner()), {{.open = [&] {
                              return meetingAt(
                                  meeting,
                                  std::bind_front(&Classifier::run, std::shared_ptr(openClassifier(model))));
                          }}});
        std::stop_source stop;
        std::vector<ScoreValues> scores(256);
        std::vector<std::size_t> stored;
        const RowSink sink{
            .take = [&](std::size_t image,
                        const Explanation& explanation) { scores[image] = explanation.scores; },
            .store = [&](std::size_t from, std::size_t count,
                         Arithmetic) { stored.insert(stored.end(), {from, count}); },
            .announce = [&] { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            scoreImages(scores.size(),
                        {.centre = [&](std::size_t image) { return Crop{.pixels = photo(image)}; }},
                        std::bind_front(&Replicas::run, &replicas), *model, sink,
                        {.batchSize = 64, .decoders = 3}, {.stop = stop.get_token()}));
        QCOMPARE(stored, (std::vector<std::size_t>{0, 64, 64, 64}));
        for (std::size_t image = 0; image < 128; ++image) {
            const RgbImage crop = photo(image);
            QVERIFY(scores[image] ==
                    explain(first->run({&crop, 1}, Detail::Peaks).front(), *model, {}).scores);
        }
    }

    void aModelGoesOnWithoutAGpuThatIsNotThere()
    {
        const auto classifier = openClassifier(std::make_shared<const Model>(toyModel()), {.spareGpus = 1});
        if (selectDevice("auto").cudaIndex) {
            QSKIP("The GPU might be there.");
        }
        QTest::ignoreMessage(QtWarningMsg, QRegularExpression(u"^Scoring goes on without CUDA GPU 1: "_s));
        const std::vector crops(64, RgbImage::black({.width = 224, .height = 224}));
        QCOMPARE(classifier->run(crops, Detail::Peaks).size(), crops.size());
    }
};

APN_TEST(TestReplicas, QCoreApplication)
#include "test_replicas.moc"
