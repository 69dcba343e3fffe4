// Measures the memory of large trainings. docs/performance.md has the command and the figures.

#include "core/files/file_io.h"
#include "core/images/process.h"
#include "core/network/fitting/head_trainer.h"
#include "core/network/graph/backbone_graph.h"
#include "core/training/feature_cache.h"
#include "core/weights/safetensors.h"
#include "tests/support/program.h"
#include "tests/support/test_files.h"

#include <QApplication>
#include <QDir>
#include <QElapsedTimer>

#include <fcntl.h>
#include <format>
#include <iostream>
#include <random>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Prints a row for a process of its own, from its start to its exit.
void timeProcess(const std::string& what, const QStringList& command)
{
    QByteArrayList words;
    std::ranges::transform(command, std::back_inserter(words), QFile::encodeName);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](QByteArray& word) { return word.data(); });
    posix_spawn_file_actions_t quiet{};
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    QElapsedTimer timer;
    timer.start();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    if (posix_spawn(&child, pointers.front(), &quiet, nullptr, pointers.data(), environ) != 0 ||
        wait4(child, &status, 0, &usage) != child) {
        throw std::runtime_error("the program could not be run");
    }
    posix_spawn_file_actions_destroy(&quiet);
    const auto secondsOf = [](timeval time) {
        return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
    };
    std::cout << std::format("| {}{} | {:.2f} | {:.2f} | {:.2f} |\n", what,
                             status == 0 ? "" : ", which is refused",
                             static_cast<double>(timer.elapsed()) / 1e3,
                             secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime),
                             static_cast<double>(usage.ru_maxrss) * 1024 / 1e9)
              << std::flush;
}

/// With the sizes of the small bird model. The features are made up.
void fitHeads(std::int64_t images, std::uint32_t seed)
{
    constexpr std::int64_t batch = 100;
    constexpr std::int64_t side = 16;
    constexpr std::int64_t width = 384;
    constexpr std::size_t attributes = 312;
    constexpr std::int64_t classes = 150;
    std::mt19937 random(seed);
    const auto uniform = [&] { return std::uniform_real_distribution<float>()(random); };
    Array features{.shape = {batch, side, side, width},
                   .values = std::vector<float>(batch * side * side * width)};
    std::ranges::generate(features.values, uniform);
    Matrix values = Matrix::zeros(attributes, classes);
    std::ranges::generate(values.values, uniform);
    TrainingSet set{.classes = {.attributeValues = values, .classAttributes = values}};
    HeadTrainer trainer({}, images, FeatureCache::folder().toStdString());
    for (std::int64_t image = 0; image < images; ++image) {
        if (image % batch == 0) {
            trainer.addFeatures(features);
        }
        set.training.images.push_back(image);
        set.training.labels.push_back(image % classes);
    }
    const auto ignore = [](const CurvePoint&) {};
    trainer.fitClassWeights(set, trainer.fitPrototypes(set, seed, {}, ignore), {}, ignore);
}

/// A transformer of one layer, whose features are 4 by 4 cells of 16 numbers.
Weights tinyBackbone(std::mt19937& random)
{
    constexpr std::int64_t width = 16;
    Weights weights{{vitSettings, {.shape = {2}, .values = {width, 1e-6F}}}};
    const auto add = [&](const std::string& name, const std::vector<std::int64_t>& shape) {
        weights[name] = {
            .shape = shape,
            .values = std::vector<float>(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies()))};
        std::ranges::generate(weights[name].values,
                              [&] { return std::normal_distribution(0.0F, 0.1F)(random); });
    };
    const auto addLayer = [&](const std::string& name, const std::vector<std::int64_t>& shape) {
        add(name + ".weight", shape);
        add(name + ".bias", {width});
    };
    const std::string layer = "encoder.layer.0.";
    addLayer("embeddings.patch_embeddings.projection", {width, 3, 56, 56});
    add("embeddings.cls_token", {1, 1, width});
    add("embeddings.position_embeddings", {1, 17, width});
    for (const char* name : {"attention.attention.query", "attention.attention.key",
                             "attention.attention.value", "attention.output.dense", "mlp.fc1", "mlp.fc2"}) {
        addLayer(layer + name, {width, width});
    }
    for (const char* number : {"1", "2"}) {
        addLayer(layer + "norm" + number, {width});
        add(layer + "layer_scale" + number + ".lambda1", {width});
    }
    addLayer("layernorm", {width});
    return weights;
}

/// From files to the saved model, with the bird models' numbers of classes and attributes. Each image is
/// noise on its class's colour.
void timeWholeTrainings(int images, std::uint32_t seed)
{
    constexpr int seen = 150;
    constexpr int classes = 200;
    const OwnCache scratch;
    std::mt19937 random(seed);
    std::string table = "class";
    for (int row = -1; row < classes; ++row) {
        for (int column = 0; column < 312; ++column) {
            table += row < 0 ? std::format(",a{}", column) : std::format(",{}", random() % 2);
        }
        table += row + 1 < classes ? std::format("\nc{}", row + 1) : "\n";
    }
    scratch.write(u"data/attributes.csv"_s, QByteArray::fromStdString(table));
    RgbImage image = RgbImage::black({.width = 16, .height = 16});
    for (int number = 0; number < images; ++number) {
        const std::array colour{number % seen % 6, number % seen / 6 % 5, number % seen / 30};
        std::ranges::generate(image.pixels, [&, place = 0U]() mutable {
            return (25UL * colour.at(place++ % 3)) + (random() % 128);
        });
        const QString folder = scratch.path(u"data/c%1"_s.arg(number % seen));
        QDir().mkpath(folder);
        // Scratch::write() would wait for the disk at each one.
        QFile file(folder + u"/%1.jpg"_s.arg(number));
        if (!file.open(QIODevice::WriteOnly) || file.write(encoded(image, "jpg")) < 0) {
            throw writeError(file);
        }
    }
    const QStringList command{
        programPath(),
        u"train"_s,
        scratch.path(u"data"_s),
        u"--backbone"_s,
        scratch.write(u"backbone.safetensors"_s, serializeSafetensors({.tensors = tinyBackbone(random)})),
        u"-o"_s};
    timeProcess(std::format("`train --discover` on {} small images", images),
                command + QStringList{scratch.path(u"found.safetensors"_s), u"--discover"_s});
    QDir(scratch.path(u"apnscope"_s)).removeRecursively(); // or it would not search for copies again
    timeProcess(std::format("`train` on {} small images", images),
                command + QStringList{scratch.path(u"named.safetensors"_s)});
}

void timeTraining()
{
    timeProcess("Fitting the heads on 3,000 images",
                {QApplication::applicationFilePath(), u"--fit"_s, u"3000"_s});
    for (const int images : {50'000, 200'000}) {
        timeWholeTrainings(images, 1);
    }
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments().mid(1);
    try {
        if (words.value(0) == u"--fit") {
            fitHeads(words.value(1).toInt(), 1);
        } else if (words.value(0) == u"--train") {
            timeWholeTrainings(words.value(1).toInt(), 1);
        } else {
            std::cout << "| What is timed | Seconds | CPU seconds | Peak memory, GB |\n|---|---|---|---|\n";
            timeTraining();
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
