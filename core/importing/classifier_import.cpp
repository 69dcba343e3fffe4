#include "core/importing/classifier_import.h"

#include "core/base/unused_name.h"
#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/importing/class_names.h"
#include "core/importing/classifier_check.h"
#include "core/importing/classifier_roles.h"
#include "core/importing/classifier_weights.h"
#include "core/layouts/described_dataset.h"
#include "core/model_files/classifiers.h"
#include "core/network/onnx/onnx_network.h"
#include "core/training/discovery.h"
#include "core/training/refitting.h"

#include <QFileInfo>

#include <cmath>
#include <format>
#include <random>
#include <set>

namespace apn {
namespace {

/// `ownSide` is the one that the network itself calls for.
Preprocessing preprocessingOf(const NetworkConfig& config, const ClassifierOptions& given,
                              std::optional<int> ownSide)
{
    constexpr int smallestSide = 16;
    constexpr int largestSide = 2048;
    const Preprocessing usual = config.preprocessing.value_or(Preprocessing());
    Preprocessing input = usual;
    input.cropSide =
        given.size.value_or(config.preprocessing ? usual.cropSide : ownSide.value_or(usual.cropSide));
    const auto inProportion =
        static_cast<int>(std::int64_t{input.cropSide} * usual.shorterSide / std::max(usual.cropSide, 1));
    input.shorterSide = given.resize.value_or(given.squash ? input.cropSide : inProportion);
    input.mean = given.mean.value_or(usual.mean);
    input.deviation = given.deviation.value_or(usual.deviation);
    input.bicubic = given.bicubic.value_or(usual.bicubic);
    input.framing = given.squash ? Framing::Whole : usual.framing;
    if (given.resize && !given.squash && usual.framing == Framing::Whole) {
        input.framing = Framing::Centre;
    }
    if (input.cropSide < smallestSide || input.cropSide > input.shorterSide ||
        input.shorterSide > largestSide) {
        throw Error({},
                    std::format("a crop of {} from a shorter side of {} is out of range", input.cropSide,
                                input.shorterSide),
                    std::format("--size must be at least {}, and --resize between that size and {}.",
                                smallestSide, largestSide));
    }
    if (!std::ranges::all_of(input.deviation,
                             [](float value) { return value > 0 && std::isfinite(value); }) ||
        !std::ranges::all_of(input.mean, [](float value) { return std::isfinite(value); })) {
        throw Error({}, "each mean must be a number, and each deviation a number above 0");
    }
    return input;
}

std::string inWords(const Preprocessing& input, bool fromConfig)
{
    return std::format("Its input ({}): {}, {}, with {}.",
                       fromConfig ? "from its config" : "as given, and otherwise assumed to be ImageNet's",
                       framingInWords(input), input.bicubic ? "bicubic" : "bilinear",
                       normalisationInWords(input));
}

Model networkOf(ClassifierSource source, const NetworkConfig& config, const ImportOptions& options)
{
    Model model{.name = options.name, .heads = {.pooling = Pooling::Peak}, .onnx = std::move(source.onnx)};
    std::optional<int> ownSide;
    if (model.onnx.empty()) {
        ClassifierWeights weights = fromClassifierNames(std::move(source.weights), config);
        model.embeddedBackbone = std::move(weights.backbone);
        model.heads.own = std::move(weights.head);
        ownSide = weights.inputSide;
    } else {
        ownSide = onnxInputSide(model.onnx);
    }
    model.preprocessing = preprocessingOf(config, options.classifier, ownSide);
    return model;
}

/// One for each output, in the dataset's spelling where it has the class.
std::vector<std::string> classNamesOf(std::vector<std::string> given, const Dataset& dataset,
                                      std::size_t outputs)
{
    if (given.empty()) {
        given = dataset.classNames;
        // torchvision sorts folders as text, where a table's classes go by their numbers.
        if (dataset.labelFiles.isEmpty()) {
            std::ranges::sort(given);
        }
    }
    if (given.size() != outputs) {
        throw Error({},
                    std::format("the classifier has {} outputs, but there are {} classes: {}", outputs,
                                given.size(), listed(given, 3)),
                    "List a name for each output in a file, and give that as --classes.");
    }
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const std::string& name : given) {
        // ImageNet's labels list synonyms, and a few are there twice.
        const std::array spellings{name, name.substr(0, name.find(','))};
        const std::size_t place = std::ranges::min(placesOf(spellings, dataset.classNames));
        names.push_back(unusedName(place == noPlace ? name : dataset.classNames[place],
                                   [&](const std::string& other) { return taken.contains(other); }));
        taken.insert(names.back());
    }
    return names;
}

} // namespace

ImportResult importClassifier(ClassifierSource source, const ImportOptions& options, const Job& job)
{
    constexpr std::size_t mostChecked = 200;
    const NetworkConfig config = parseNetworkConfig(source.configs);
    const std::vector<std::string> givenNames =
        options.classifier.classes.isEmpty() ? config.classNames : readClassNames(options.classifier.classes);
    ImportResult result{.model = networkOf(std::move(source), config, options)};
    Model& model = result.model;
    const std::unique_ptr<Classifier> classifier = borrowedClassifier(model, options.device, job);
    const int side = model.preprocessing.cropSide;
    const std::size_t outputs =
        classifier->run(std::array{RgbImage::black({.width = side, .height = side})}, Detail::Features)
            .front()
            .logits.size();

    const Dataset dataset = readLabelledDataset(options.dataset, job);
    model.classes = {.names = classNamesOf(givenNames, dataset, outputs), .seen = std::vector(outputs, true)};
    const ClassifierPlan plan = planImport(dataset, model.classes.names, options, job);
    job.onNotice(std::format(
        "Running {} on {}.", classifier->architecture(),
        describe(model.onnx.empty() ? options.device : Device{.threads = options.device.threads})));

    // A few images first, so that a mistake shows in seconds.
    std::vector<PlannedImage> first;
    std::vector<PlannedImage> rest;
    std::vector<PlannedImage> shuffled = plan.images;
    std::ranges::shuffle(shuffled, std::mt19937_64(shuffled.size()));
    for (PlannedImage& image : shuffled) {
        (first.size() < mostChecked ? first : rest).push_back(std::move(image));
    }
    Study study(model, classifier->runner(), options.device, plan.images.size());
    // And then all of them, which shows a few classes out of order among many.
    for (const std::vector<PlannedImage>* images : {&first, &rest}) {
        study.read(*images, job, images == &first ? rest.size() : 0);
        if (!study.examples().empty()) {
            requireBetterThanChance(study, model);
        }
    }
    result.refusedImages = plan.images.size() - study.examples().size();

    discoverPrototypes(model, study, 0, job);
    model.record = plan.record;
    addToRecord(model.record, study.examples());
    model.dataset = QFileInfo(options.dataset).absoluteFilePath().toStdString();
    const char* named = options.classifier.classes.isEmpty() ? "in its config" : "as given";
    result.summary = {
        std::format("Imported {} with {} classes, which are named {}.", classifier->architecture(), outputs,
                    givenNames.empty() ? "after the sorted folders" : named),
        inWords(model.preprocessing, config.preprocessing.has_value()), discoveryInWords(model, study)};
    std::ranges::move(refit(model, study, {.falseRejection = options.falseRejection}, job).summary,
                      std::back_inserter(result.summary));
    result.summary.insert(result.summary.end(), plan.remarks.begin(), plan.remarks.end());
    result.heldOut = plan.heldOut;
    return result;
}

} // namespace apn
