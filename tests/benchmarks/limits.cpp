// Measures the memory of large trainings. docs/performance.md has the command and the figures.

#include "core/files/file_io.h"
#include "core/images/process.h"
#include "core/network/fitting/head_trainer.h"
#include "core/training/feature_cache.h"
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

/// With the sizes of the small bird model, but for the side of its grid. The features are made up.
void fitHeads(std::int64_t images, std::int64_t side, std::uint32_t seed)
{
    constexpr std::int64_t batch = 100;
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

void timeTraining()
{
    const QString self = QApplication::applicationFilePath();
    timeProcess("Fitting the heads on 20,000 images", {self, u"--fit"_s, u"20000"_s, u"16"_s});
    timeProcess("The same on 200,000, with 2 by 2 cells in place of 16 by 16",
                {self, u"--fit"_s, u"200000"_s, u"2"_s});
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments().mid(1);
    try {
        if (words.value(0) == u"--fit") {
            fitHeads(words.value(1).toInt(), words.value(2).toInt(), 1);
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
