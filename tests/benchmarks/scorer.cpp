// Our side of benchmarks/peers.py, which describes the requests.
//
//   benchmark_scorer MODEL FOLDER THREADS plain|avx2|avxvnni|best [fast]
//
// The request "stages" leaves the network out, and prints how many images a second the rest of scoring could
// take.

#include "core/base/on_threads.h"
#include "core/embeddings/sketch.h"
#include "core/images/decode.h"
#include "core/images/process.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/network/cpu/packed_matrix.h"
#include "core/runs/scoring.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QElapsedTimer>
#include <QTemporaryDir>

#include <format>
#include <iostream>

using namespace apn;

namespace {

double secondsOf(const QElapsedTimer& timer)
{
    return static_cast<double>(timer.nsecsElapsed()) / 1e9;
}

/// In GFLOPS, with every thread multiplying matrices that fit its own cache.
double multiplyPeak(int threads)
{
    constexpr std::int64_t side = 192;
    constexpr std::int64_t times = 4000;
    const cpu::Kernels& kernels =
        __builtin_cpu_supports("avx512f") ? cpu::avx512Kernels() : cpu::avx2Kernels();
    QElapsedTimer timer;
    timer.start();
    cpu::Cores{.threads = threads}.forEachLong(threads, [&](std::int64_t) {
        cpu::Arena arena;
        const cpu::PackedMatrix matrix = cpu::PackedMatrix::zeros(side, side, kernels, arena);
        const cpu::Rows input{.values = arena.take(side * side), .count = side, .stride = side};
        const cpu::Rows output{.values = arena.take(side * side), .count = side, .stride = side};
        for (std::int64_t time = 0; time < times; ++time) {
            matrix.multiply({.kernels = &kernels}, input, output);
        }
    });
    return static_cast<double>(2 * side * side * side * times * threads) / secondsOf(timer) / 1e9;
}

void printStages(Classifier& classifier, const std::shared_ptr<const Model>& model, Dataset dataset,
                 int threads)
{
    constexpr std::size_t count = 4096;
    const ScoringPace pace = ScoringPace::fastest({.cudaIndex = 0, .threads = threads});
    std::vector<QByteArray> files;
    std::vector<RgbImage> photos;
    std::vector<RgbImage> crops;
    dataset.images.resize(std::min(dataset.images.size(), pace.batchSize));
    for (const DatasetImage& image : dataset.images) {
        photos.push_back(decodeImage(files.emplace_back(ImageFile(image.path).bytes()), image.path));
        crops.push_back(cropImage(photos.back(), model->preprocessing));
    }
    const std::vector<ClassifierOutput> outputs = classifier.run(crops, Detail::Peaks);
    const auto print = [&](const char* stage, const auto& work) {
        QElapsedTimer timer;
        timer.start();
        work();
        std::cout << std::format("{}: {:.0f}\n", stage, count / secondsOf(timer));
    };
    const auto printForEach = [&](const char* stage, const auto& task) {
        print(stage,
              [&] { onThreads(count, threads, [&](std::size_t image) { task(image % files.size()); }); });
    };
    printForEach("Reading and hashing", [&](std::size_t image) {
        QCryptographicHash::hash(ImageFile(dataset.images[image].path).bytes(), QCryptographicHash::Sha256);
    });
    printForEach("Decoding", [&](std::size_t image) { decodeImage(files[image], {}); });
    printForEach("Resizing", [&](std::size_t image) { cropImage(photos[image], model->preprocessing); });
    printForEach("Sketching", [&](std::size_t image) { sketchOf(photos[image]); });
    std::size_t next = 0;
    const auto network = [&](std::span<const RgbImage> batch, Detail) {
        std::vector<ClassifierOutput> known(batch.size());
        std::ranges::generate(known, [&] { return outputs[next++ % outputs.size()]; });
        return known;
    };
    const Model centred = *withCrop(model, CropChoice::Centre);
    print("Scores and distances", [&] {
        scoreImages(count, {.centre = [](std::size_t) { return Crop(); }}, network, centred,
                    {.take = [](std::size_t, const Explanation&) {}}, pace, {});
    });

    while (dataset.images.size() < count) {
        dataset.images.push_back(dataset.images[dataset.images.size() % files.size()]);
        dataset.images.back().name += QString::number(dataset.images.size());
    }
    const QTemporaryDir folder;
    Scoring scoring(dataset, SplitChoice::Any, folder.filePath(QStringLiteral("all.apnrun")), model, {});
    print("All of them, and the run", [&] { scoring.run(network, pace, {}, [](const auto&) {}); });

    const RunFile scored(folder.filePath(QStringLiteral("all.apnrun")), RunFile::Mode::Read);
    std::vector<RunRecord> rows = scored.rows();
    for (RunRecord& row : rows) {
        row.probabilities.resize(model->classes.names.size());
        row.peaks.resize(model->attributeNames.size());
    }
    RunFile run(folder.filePath(QStringLiteral("copy.apnrun")), RunFile::Mode::Write);
    run.update(scoring.info(), {}, {});
    print("Writing the run, on one thread", [&] {
        for (std::size_t first = 0; first < count; first += pace.batchSize) {
            run.add(std::span(rows).subspan(first, pace.batchSize));
        }
    });
}

void serve(const QStringList& arguments)
{
    const auto model = std::make_shared<const Model>(readModel(arguments.value(1)));
    const Dataset dataset = openDataset(arguments.value(2));
    const qsizetype path =
        QStringList{QStringLiteral("plain"), QStringLiteral("avx2"), QStringLiteral("avxvnni")}.indexOf(
            arguments.value(4));
    const Device device{.threads = arguments.value(3).toInt(),
                        .cpuPath = path < 0 ? CpuPath::Avx512 : static_cast<CpuPath>(path),
                        .precision =
                            arguments.value(5) == u"fast" ? NetworkPrecision::Fast : NetworkPrecision::Auto};
    const auto classifier = openClassifier(model, device, {});
    for (std::string request; std::cin >> request;) {
        if (request == "stages") {
            printStages(*classifier, model, dataset, device.threads);
            continue;
        }
        std::vector<double> numbers(1);
        QElapsedTimer timer;
        if (request == "dataset") {
            const QTemporaryDir folder;
            // Hashing the model is part of loading it, which no peer is timed on.
            Scoring scoring(dataset, SplitChoice::Any, folder.filePath(QStringLiteral("timed.apnrun")), model,
                            {}, {}, device.precision);
            timer.start();
            scoring.run(classifier->runner(), ScoringPace::fastest(device), {},
                        [&](const std::vector<ScoredImage>& images) {
                            std::ranges::transform(images, std::back_inserter(numbers),
                                                   &ScoredImage::confidence);
                        });
            numbers.front() = secondsOf(timer);
        } else if (request == "peak") {
            numbers.front() = multiplyPeak(device.threads);
        } else {
            timer.start();
            numbers.push_back(
                classifier->explain(readImage(dataset.images.at(std::stoul(request)).path)).confidence());
            numbers.front() = secondsOf(timer);
        }
        for (const double number : numbers) {
            std::cout << std::format("{} ", number);
        }
        std::cout << '\n' << std::flush;
    }
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QCoreApplication application(argc, argv);
    try {
        serve(QCoreApplication::arguments());
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
