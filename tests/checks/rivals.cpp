// Fits one rival's head for against_pytorch_rivals.py, and writes down a step of it and its answers.
// usage: check_rivals INPUT OUTPUT

#include "core/files/file_io.h"
#include "core/network/rivals/rival_heads.h"
#include "core/weights/safetensors.h"

#include <iostream>

using namespace apn;

namespace {

LabelledFeatures featuresIn(const Safetensors& input, const std::string& prefix)
{
    const Array& features = input.tensors.at(prefix + "features");
    const std::vector<float>& labels = input.tensors.at(prefix + "labels").values;
    return {.features = {.rows = labels.size(),
                         .columns = features.values.size() / labels.size(),
                         .values = features.values},
            .labels = {labels.begin(), labels.end()},
            .classes = std::stoi(input.metadata.at("classes"))};
}

Weights fitAndAnswer(const Safetensors& input)
{
    const auto number = [&](const char* name) { return std::stod(input.metadata.at(name)); };
    const LabelledFeatures training = featuresIn(input, "");
    const LabelledFeatures validation = featuresIn(input, "validation_");
    const RivalTask task{.settings = {.rival = static_cast<Rival>(number("rival")),
                                      .hiddenLayers = std::lround(number("hidden")),
                                      .rate = number("rate"),
                                      .decay = number("decay"),
                                      .dropout = number("dropout"),
                                      .penalty = number("penalty")},
                         .training = &training,
                         .validation = &validation};
    Weights output = traceRival(task);
    const FittedRival fitted = fitRivals({&task, 1}, 1, {}).front();
    Array& answers = output["answers"];
    for (const auto& [predicted, confidence, entropy, information, doubt] :
         fitted.answer(validation.features)) {
        for (const double value : {static_cast<double>(predicted), confidence, entropy, information, doubt}) {
            answers.values.push_back(static_cast<float>(value));
        }
    }
    answers.shape = {std::ssize(validation.labels), 5};
    return output;
}

} // namespace

int main(int argc, char** argv)
{
    const std::span arguments(argv, argc);
    try {
        if (arguments.size() != 3) {
            throw Error({}, "usage: check_rivals INPUT OUTPUT");
        }
        const Safetensors input =
            parseSafetensors(readFile(QString::fromUtf8(arguments[1]), qint64{1} << 30));
        writeFile(QString::fromUtf8(arguments[2]), serializeSafetensors({.tensors = fitAndAnswer(input)}));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
