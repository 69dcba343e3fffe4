#include "core/importing/classifier_check.h"

#include "core/base/error.h"
#include "core/datasets/name_matching.h"

#include <format>
#include <map>

namespace apn {

void requireBetterThanChance(const Study& study, const Model& model)
{
    const std::vector<std::string>& names = model.classes.names;
    std::map<std::size_t, std::vector<std::size_t>> predictions; // by the true class
    std::vector<double> predicted(names.size());
    const auto count = static_cast<double>(study.examples().size());
    for (const Example& example : study.examples()) {
        const std::vector<double>& logits = study.logits(example);
        predicted[predictions[example.image.classIndex].emplace_back(std::ranges::max_element(logits) -
                                                                     logits.begin())] += 1 / count;
    }
    double accuracy = 0;
    double chance = 0; // of the same predictions, dealt out at random
    std::map<std::size_t, std::size_t> mistaken;
    for (const auto& [truth, calls] : predictions) {
        accuracy += static_cast<double>(std::ranges::count(calls, truth)) / count;
        chance += predicted[truth] * static_cast<double>(calls.size()) / count;
        constexpr std::size_t fewest = 5;
        const std::size_t usual = std::ranges::max(
            calls, {}, [&all = calls](std::size_t call) { return std::ranges::count(all, call); });
        if (usual != truth && calls.size() >= fewest &&
            3 * std::ranges::count(calls, usual) >= 2 * std::ssize(calls)) {
            mistaken[truth] = usual;
        }
    }
    // A weak classifier mistakes a class for another. Only a wrong order also leaves that other one without
    // its own name.
    std::vector<std::string> swaps;
    for (const auto& [truth, usual] : mistaken) {
        if (mistaken.contains(usual)) {
            swaps.push_back(std::format("{} as {}", names[truth], names[usual]));
        }
    }
    const std::string measured =
        std::format("the classifier is right on {:.0f}% of {} images, where chance gives {:.0f}%",
                    100 * accuracy, count, 100 * chance);
    if (swaps.size() >= 2) {
        throw Error({}, measured + ", and it mostly names " + listed(swaps, 3),
                    "Its classes are probably in another order. List them in the order of its outputs, and "
                    "give that file as --classes.");
    }
    if (accuracy - chance <= std::min(0.15 * (1 - chance), std::max(chance, 0.02))) {
        throw Error(
            {}, measured,
            "The likely causes are another order of the classes (--classes), another preprocessing "
            "(--size, --resize, --squash, --mean, --std), "
            "weights that were not trained on these classes, or a layer that only an ONNX file would show.");
    }
}

} // namespace apn
