// Compares a device with the CPU, or times both, on what check.py writes. It needs no Qt.
//
//   check_network check|time INPUTS DEVICE

#include "core/model/classification.h"
#include "core/network/fitting/fine_tuner.h"
#include "core/network/graph/backbone_graph.h"
#include "core/network/inference/network.h"
#include "core/scoring/scoring_loop.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <random>

using namespace apn;

namespace {

constexpr std::size_t attributes = 312;

Weights readArrays(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    Weights arrays;
    std::string name;
    for (std::size_t rank = 0; file >> name >> rank;) {
        Array& array = arrays[name];
        array.shape.resize(rank);
        std::int64_t count = 1;
        for (std::int64_t& size : array.shape) {
            file >> size;
            count *= size;
        }
        array.values.resize(count);
        file.ignore().read(reinterpret_cast<char*>(array.values.data()), count * std::int64_t{sizeof(float)});
    }
    return arrays;
}

/// The images, repeated as often as it takes.
std::vector<RgbImage> cropsOf(const Array& images, std::size_t count)
{
    std::vector crops(count, RgbImage::black({.width = 224, .height = 224}));
    std::size_t place = 0;
    for (RgbImage& crop : crops) {
        std::ranges::generate(crop.pixels, [&] {
            return static_cast<std::uint8_t>(images.values[place++ % images.values.size()]);
        });
    }
    return crops;
}

Matrix randomMatrix(std::size_t rows, std::size_t columns)
{
    std::minstd_rand random(rows * columns);
    Matrix matrix = Matrix::zeros(rows, columns);
    std::ranges::generate(matrix.values,
                          [&] { return std::uniform_real_distribution(-0.02F, 0.02F)(random); });
    return matrix;
}

/// Each prototype lies between two cells of the first image, so that its cosines are as high as a trained
/// one's.
Heads headsFor(const Weights& backbone, const RgbImage& crop)
{
    const std::size_t width = graphOf(backbone, {}).featureWidth;
    Heads heads{.prototypes = randomMatrix(attributes, width),
                .classWeights = randomMatrix(attributes, width),
                .pooling = Pooling::Attention};
    const std::vector<float> cells = Network(backbone, {}, heads, {}).features(crop).values;
    for (std::size_t index = 0; index < heads.prototypes.values.size(); ++index) {
        heads.prototypes.values[index] +=
            cells[index % cells.size()] + cells[(index + ((7 + (index / width / 5)) * width)) % cells.size()];
    }
    return heads;
}

bool within(const char* what, double difference, double tolerance)
{
    std::cout << "  " << what << ": " << difference
              << (difference <= tolerance ? "\n" : ", which is TOO LARGE\n");
    return difference <= tolerance;
}

double confidenceDifference(const std::vector<ClassifierOutput>& first,
                            const std::vector<ClassifierOutput>& second)
{
    double largest = 0;
    for (std::size_t image = 0; image < first.size(); ++image) {
        const std::vector<float>& values = first[image].similarities.values;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const double difference =
                std::abs(values[index] - second[image % second.size()].similarities.values.at(index)) / 2;
            largest = std::isnan(difference) ? 1 : std::max(largest, difference);
        }
    }
    return largest;
}

bool checkInference(const Model& model, const Array& images, const Device& device)
{
    Network reference(model.embeddedBackbone, {}, model.heads, {});
    Network network(model.embeddedBackbone, {}, model.heads, device);
    const std::vector<RgbImage> crops = cropsOf(images, images.shape.front());
    std::vector<ClassifierOutput> singly;
    std::ranges::transform(crops, std::back_inserter(singly),
                           [&](const RgbImage& crop) { return network.run({&crop, 1}).front(); });
    // Enough rounds for the trial of lower precision to end.
    const std::vector<RgbImage> many = cropsOf(images, device.cudaIndex ? 300 : crops.size());
    std::vector<ClassifierOutput> peaks;
    for (int round = 0; round < (device.cudaIndex ? 4 : 1); ++round) {
        peaks = network.run(many, Detail::Peaks);
    }
    std::cout << network.architecture() << " on " << describe(device) << " (" << network.method()
              << "), largest differences:\n";
    const bool mapsAgree =
        within("maps of single images", confidenceDifference(singly, reference.run(crops)), 1e-4);
    return within("confidences of a dataset",
                  confidenceDifference(peaks, reference.run(crops, Detail::Peaks)), 1e-3) &&
           mapsAgree;
}

/// Through the loop that scores a dataset, with its threads.
bool checkScoring(Model model, const Array& images, const Device& device)
{
    model.classes = {.names = {"a", "b"}, .attributes = randomMatrix(attributes, 2), .seen = {true, true}};
    const std::vector<RgbImage> crops = cropsOf(images, images.shape.front());
    const auto confidencesOn = [&](const Device& where, std::size_t count) {
        Network network(model.embeddedBackbone, {}, model.heads, where);
        const auto classify = [&](std::span<const RgbImage> batch, Detail detail) {
            std::vector<ClassifierOutput> outputs = network.run(batch, detail);
            for (ClassifierOutput& output : outputs) {
                output.logits = classLogits(output.attributeScores, model.classes);
            }
            return outputs;
        };
        std::vector<double> confidences(count);
        scoreImages(count, [&](std::size_t image) { return Crop{.pixels = crops[image % crops.size()]}; },
                    classify, model,
                    {.take = [&](std::size_t image,
                                 const Explanation& result) { confidences[image] = result.confidence(); }},
                    ScoringPace::fastest(where), {});
        return confidences;
    };
    const std::vector<double> expected = confidencesOn({}, crops.size());
    double largest = 0;
    for (std::size_t image = 0;
         const double value : confidencesOn(device, device.cudaIndex ? 1000 : crops.size())) {
        largest = std::max(largest, std::abs(value - expected[image++ % expected.size()]));
    }
    return within("confidences from the scoring loop", largest, 1e-3);
}

bool checkTraining(const Model& model, const Array& images, const Device& device)
{
    constexpr std::size_t classes = 4;
    const SeenClasses seen{.attributeValues = randomMatrix(attributes, classes),
                           .classAttributes = randomMatrix(attributes, classes)};
    const auto stepOn = [&](const Device& where) {
        FineTuner tuner(model, seen, {.groups = std::vector<std::int64_t>(attributes)}, where);
        const double loss =
            tuner.step(cropsOf(images, classes), {0, 1, 2, 3}, {.heads = 1e-4, .backbone = 1e-5}).loss;
        return std::pair(loss, tuner.gradients());
    };
    const auto [expectedLoss, expected] = stepOn({});
    const auto [loss, gradients] = stepOn(device);
    double largest = 0;
    for (const auto& [name, array] : expected) {
        double size = 0;
        double difference = 0;
        for (std::size_t index = 0; index < array.values.size(); ++index) {
            size += std::pow(array.values[index], 2);
            difference += std::pow(array.values[index] - gradients.at(name).values.at(index), 2);
        }
        largest = std::isnan(difference) ? 1 : std::max(largest, std::sqrt(difference / (size + 1e-30)));
    }
    const bool lossAgrees =
        within("loss of a training step, relative", std::abs((loss / expectedLoss) - 1), 1e-4);
    return within("its gradients, relative", largest, 2e-2) && lossAgrees;
}

double medianSeconds(int times, const std::function<void()>& step)
{
    std::vector<double> seconds;
    for (int time = 0; time < times; ++time) {
        const auto start = std::chrono::steady_clock::now();
        step();
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
}

/// Prints images a second, milliseconds for one, and how they were computed.
void printTimes(const Model& model, const Array& images, const Device& device)
{
    Network network(model.embeddedBackbone, {}, model.heads, device);
    const std::vector<RgbImage> crops = cropsOf(images, device.cudaIndex ? 256 : 2 * threadsOf(device));
    const int times = device.cudaIndex ? 21 : 3;
    const double batch = medianSeconds(times, [&] { network.run(crops, Detail::Peaks); });
    const double one = medianSeconds(times, [&] { network.run({crops.data(), 1}); });
    std::cout << static_cast<double>(crops.size()) / batch << ' ' << 1000 * one << ' ' << describe(device)
              << " (" << network.method() << ")\n";
}

} // namespace

int main(int argc, char** argv)
{
    try {
        tuneProcess();
        const std::vector<std::string> arguments(argv, argv + argc);
        Device device = selectDevice(arguments.at(3));
        device.cpuPath = CpuPath::Plain;
        Model model{.embeddedBackbone = readArrays(arguments.at(2))};
        const Array images = model.embeddedBackbone.at("crops");
        std::erase_if(model.embeddedBackbone, [](const auto& entry) {
            return entry.first == "crops" || entry.first.starts_with("fc.");
        });
        model.heads = headsFor(model.embeddedBackbone, cropsOf(images, 1).front());
        if (arguments.at(1) == "time") {
            printTimes(model, images, device);
            printTimes(model, images, {});
            return 0;
        }
        const bool infers = checkInference(model, images, device) && checkScoring(model, images, device);
        const bool trains =
            !graphOf(model.embeddedBackbone, {}).canBeFineTuned || checkTraining(model, images, device);
        return infers && trains ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
