#include "core/base/on_threads.h"
#include "core/model/classification.h"
#include "core/network/graph/tensors.h"
#include "core/network/inference/captured_graph.h"
#include "core/scoring/replicas.h"
#include "tests/gpu/checks.h"

#include <ATen/ops/ones.h>

#include <cmath>

namespace apn::test {
namespace {

/// As the program's classifier runs it.
BatchRunner runnerOf(auto& network, const Model& model)
{
    return [&network, &model](std::span<const RgbImage> crops, Detail detail) {
        std::vector<ClassifierOutput> outputs = network.run(crops, detail);
        onThreads(outputs.size(), outputs.size() / 64, [&](std::size_t image) {
            outputs[image].logits = classLogits(outputs[image].attributeScores, model.classes);
        });
        return outputs;
    };
}

/// A copy of the network on each device. `images` gets how many each has had.
std::vector<Replicas::Spare> spareNetworks(const Model& model, const std::vector<Device>& devices,
                                           std::vector<std::size_t>& images)
{
    images.resize(devices.size());
    std::vector<Replicas::Spare> spares;
    for (const Device& device : devices) {
        const auto open = [&model, device, &count = images[spares.size()]]() -> BatchRunner {
            return [&count, network = std::make_shared<Network>(model.embeddedBackbone, Preprocessing(),
                                                                model.heads, device)](
                       std::span<const RgbImage> crops, Detail detail) {
                count += crops.size();
                return network->run(crops, detail);
            };
        };
        spares.push_back({.open = open, .onFailure = [device](const std::string& cause) {
                              throw Error(describe(device), cause);
                          }});
    }
    return spares;
}

/// What is compared of an image.
struct Result
{
    std::vector<double> confidences;
    std::vector<double> distances;
    std::size_t predictedClass = 0;
    Arithmetic arithmetic = Arithmetic::Single;
};

std::vector<Result> scored(const BatchRunner& runner, const Model& model, const Photos& photos,
                           std::size_t count, ScoringPace pace)
{
    std::vector<Result> results(count);
    const auto take = [&](std::size_t image, const Explanation& explanation) {
        Result& result = results[image];
        std::ranges::transform(explanation.attributes, std::back_inserter(result.confidences),
                               &AttributeMatch::confidence);
        for (const Score score : {Score::Neighbour, Score::Mahalanobis}) {
            result.distances.push_back(explanation.score(score).value_or(NAN));
        }
        result.predictedClass = explanation.predictedClass();
        result.arithmetic = explanation.output.arithmetic;
    };
    scoreImages(count, {.centre = [&](std::size_t image) { return photos.crop(image); }}, runner, model,
                {.take = take}, pace, {});
    return results;
}

/// A difference that is not a number counts as infinite.
void raiseTo(double& largest, double difference)
{
    largest = std::isnan(difference) ? INFINITY : std::max(largest, std::abs(difference));
}

/// On as many images as are expected.
bool agree(const std::vector<Result>& results, const std::vector<Result>& expected, double tolerance)
{
    double confidences = 0;
    double distances = 0;
    double otherClasses = 0;
    for (std::size_t image = 0; image < expected.size(); ++image) {
        for (std::size_t index = 0; index < attributes; ++index) {
            raiseTo(confidences, results[image].confidences[index] - expected[image].confidences[index]);
        }
        for (std::size_t index = 0; index < expected[image].distances.size(); ++index) {
            raiseTo(distances, (results[image].distances[index] / expected[image].distances[index]) - 1);
        }
        otherClasses += results[image].predictedClass == expected[image].predictedClass ? 0 : 1;
    }
    return allOf({within("attribute confidences", confidences, tolerance),
                  within("distance scores, relative", distances, 10 * tolerance),
                  within("share of images with another class",
                         otherClasses / static_cast<double>(expected.size()), 5 * tolerance)});
}

bool checkMaps(const Model& model, const Photos& photos, Network& network)
{
    Network onCpu(model.embeddedBackbone, {}, model.heads, {});
    double largest = 0;
    for (const RgbImage& crop : photos.crops(8)) {
        const std::vector<float> expected = onCpu.run({&crop, 1}).front().similarities.values;
        const std::vector<float> cosines = network.run({&crop, 1}).front().similarities.values;
        for (std::size_t index = 0; index < expected.size(); ++index) {
            raiseTo(largest, (cosines.at(index) - expected[index]) / 2);
        }
    }
    return within("maps of single images", largest, 1e-4);
}

double medianSeconds(int times, const std::function<void()>& step)
{
    std::vector<double> seconds(times);
    std::ranges::generate(seconds, [&] { return secondsFor(step); });
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
}

} // namespace

bool checkScoring(const Model& model, const Photos& photos, const Device& device)
{
    const std::size_t few = device.cudaIndex ? 128 : 4;
    const std::size_t many = device.cudaIndex ? 10'240 : 4;
    const ScoringPace pace = ScoringPace::fastest({.cudaIndex = device.cudaIndex});
    Network onCpu(model.embeddedBackbone, {}, model.heads, {});
    Network network(model.embeddedBackbone, {}, model.heads, device);
    const BatchRunner runner = runnerOf(network, model);
    // Maps are always computed in single precision.
    const std::vector<Result> exact =
        scored([&](std::span<const RgbImage> crops, Detail) { return runner(crops, Detail::Maps); }, model,
               photos, many, pace);
    std::cout << network.architecture() << " on " << describe(device)
              << ". Largest differences from the CPU:\n";
    const bool asOnCpu = allOf(
        {checkMaps(model, photos, network),
         agree(exact, scored(runnerOf(onCpu, model), model, photos, few, ScoringPace::fastest({})), 1e-4)});

    const std::vector<Result> quick = scored(runner, model, photos, many, pace);
    std::cout << "From single precision, over " << many << " images, of which "
              << std::ranges::count(quick, Arithmetic::Half, &Result::arithmetic) << " used half ("
              << network.method() << "):\n";
    return agree(quick, exact, 1e-3) && asOnCpu;
}

bool checkSharing(const Model& model, const Photos& photos, const Device& device)
{
    const std::vector<Device> others = device.spareGpus > 0 ? sparesOf(device) : std::vector{device};
    ScoringPace pace = ScoringPace::fastest(device);
    pace.batchSize = std::max(pace.batchSize, 2 * Replicas::leastPart);
    const std::size_t count = pace.batchSize * (device.cudaIndex ? 20 : 1);
    Network network(model.embeddedBackbone, {}, model.heads, device);
    const BatchRunner alone = runnerOf(network, model);
    const std::vector<Result> exact =
        scored([&](std::span<const RgbImage> crops, Detail) { return alone(crops, Detail::Maps); }, model,
               photos, count, pace);
    std::vector<std::size_t> images;
    Replicas replicas(std::bind_front(&Network::run, &network), spareNetworks(model, others, images));
    const std::vector<Result> shared = scored(runnerOf(replicas, model), model, photos, count, pace);
    std::cout << "From single precision on the first device, over " << count << " images that it shared"
              << (device.spareGpus > 0 ? ":\n" : " with a second copy on itself:\n");
    for (std::size_t index = 0; index < others.size(); ++index) {
        std::cout << "  " << describe(others[index]) << " took " << images[index] << '\n';
    }
    return allOf({agree(shared, exact, 1e-3),
                  within("devices that took none", static_cast<double>(std::ranges::count(images, 0U)), 0)});
}

bool checkFailedGraph(const Model& model, const Photos& photos, const Device& device)
{
    // Reading a value waits for the GPU, which a graph cannot do.
    const CapturedGraph graph =
        captureGraph(torchDevice(device), [&] { at::ones({1}, torchDevice(device)).item(); });
    std::cout << "After a graph that failed (" << graph.failure << "):\n";
    Network network(model.embeddedBackbone, {}, model.heads, device);
    return checkMaps(model, photos, network) && !graph.launch && !graph.failure.empty();
}

void timeScoring(const Model& model, const Photos& photos, const Device& device)
{
    const ScoringPace pace = ScoringPace::fastest(device);
    const std::size_t count = pace.batchSize * (device.cudaIndex ? 40 : 1);
    const int rounds = device.cudaIndex ? 3 : 1;
    Network network(model.embeddedBackbone, {}, model.heads, device);
    std::vector<std::size_t> images;
    Replicas replicas(std::bind_front(&Network::run, &network),
                      spareNetworks(model, sparesOf(device), images));
    const auto rateOf = [&](const BatchRunner& runner) {
        return static_cast<double>(count) / medianSeconds(rounds, [&] {
                   scoreImages(count, {.centre = [&](std::size_t image) { return photos.crop(image); }},
                               runner, model, {.take = [](std::size_t, const Explanation&) {}}, pace, {});
               });
    };
    const BatchRunner runner = runnerOf(replicas, model);
    const double rate = rateOf(runner);
    std::cout << rate << " images a second from files to scores, with " << network.architecture() << " on "
              << describe(device) << " (" << network.method() << ")\n";

    const std::vector<RgbImage> crops = photos.crops(pace.batchSize);
    const std::vector<ClassifierOutput> known = runner(crops, Detail::Peaks);
    std::cout << rateOf([&](std::span<const RgbImage>, Detail) { return std::vector(known); })
              << " without the network\n";
    std::cout << static_cast<double>(crops.size()) /
                     medianSeconds(3 * rounds, [&] { replicas.run(crops, Detail::Peaks); })
              << " with the network alone\n";
    std::cout << 1000 * medianSeconds(7 * rounds, [&] { network.run({crops.data(), 1}); })
              << " ms for the maps of one image\n";
}

} // namespace apn::test
