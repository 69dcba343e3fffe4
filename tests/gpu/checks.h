#pragma once

#include "core/network/inference/network.h"
#include "tests/gpu/inputs.h"

#include <algorithm>
#include <chrono>
#include <iostream>

// Each check compares a device with the CPU, prints what it finds, and says whether they agree.

namespace apn::test {

bool checkScoring(const Model& model, const Photos& photos, const Device& device);
/// That all cards take part in a dataset, and give the first one's scores. On a device without spares, it
/// stands in for a second card itself.
bool checkSharing(const Model& model, const Photos& photos, const Device& device);
/// Also that the device still works after a graph that could not be recorded.
bool checkFailedGraph(const Model& model, const Photos& photos, const Device& device);
bool checkHeadTraining(const Model& model, const Photos& photos, const Device& device);
bool checkDiscovery(const Model& model, const Photos& photos, const Device& device);
bool checkFineTuning(const Model& model, const Photos& photos, const Device& device);

/// Prints how many images a second go from files to scores, how many each part alone could take, and the time
/// for one.
void timeScoring(const Model& model, const Photos& photos, const Device& device);

inline bool within(const char* what, double difference, double tolerance)
{
    std::cout << "  " << what << ": " << difference
              << (difference <= tolerance ? "\n" : ", which is TOO LARGE\n");
    return difference <= tolerance;
}

/// Unlike &&, it leaves no check out.
inline bool allOf(std::initializer_list<bool> results)
{
    return std::ranges::all_of(results, std::identity());
}

double secondsFor(const auto& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace apn::test
