#include "core/runs/class_options.h"

#include "core/datasets/list_file.h"
#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/runs/run_file.h"

#include <format>
#include <unordered_map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Such as "γ = 0.1 and 20 of the 200 classes as candidates".
std::string inWords(const ClassChoice& choice)
{
    const std::string gamma = choice.gamma ? std::format("γ = {}", *choice.gamma) : "";
    const std::string candidates =
        choice.candidates.empty()
            ? ""
            : std::format("{} of the {} classes as candidates", std::ranges::count(choice.candidates, true),
                          choice.candidates.size());
    return gamma + (gamma.empty() || candidates.empty() ? "" : " and ") + candidates;
}

} // namespace

ClassChoice resolveChoice(const ClassOptions& options, std::span<const std::string> classNames,
                          const std::vector<bool>& seen)
{
    ClassChoice choice{.gamma = options.gamma};
    std::vector<std::string> names;
    std::ranges::transform(options.names, std::back_inserter(names),
                           [](const QString& name) { return name.toStdString(); });
    QString file;
    if (options.candidates.compare(u"seen", Qt::CaseInsensitive) == 0) {
        choice.candidates = seen;
    } else if (options.candidates.compare(u"all", Qt::CaseInsensitive) != 0) {
        file = options.candidates;
        for (const ListLine& line : readLines(file)) {
            names.push_back(line.text.toStdString());
        }
    }
    if (!names.empty()) {
        choice.candidates.resize(classNames.size());
        for (const std::size_t place : matchNames(names, classNames, file, u"the model has no class called"_s,
                                                  u"Name one candidate on each line."_s)) {
            choice.candidates[place] = true;
        }
    }
    if (std::ranges::count(choice.candidates, false) == 0) {
        choice.candidates.clear();
    } else if (std::ranges::count(choice.candidates, true) == 0) {
        throw Error({}, "the model has no seen class, so there would be no candidate");
    }
    return choice;
}

void chooseClasses(ScoreSource& source, const ClassOptions& options, const Job& job)
{
    if (options == ClassOptions()) {
        return;
    }
    if (source.set.stored) {
        source.storedIgnoresChoice = true;
        return;
    }
    if (source.runPath.isEmpty() && source.set.ood) {
        return;
    }
    if (source.runPath.isEmpty()) {
        throw fileError(source.path, u"--gamma and --candidates need a run or a dataset"_s,
                        u"A table of predictions has chosen its classes already."_s);
    }
    const RunFile run(source.runPath, RunFile::Mode::Read);
    const RunInfo info = run.info().value_or(RunInfo());
    std::vector<bool> seen(info.knownClasses);
    for (std::size_t index = 0; index < seen.size(); ++index) {
        seen[index] = info.vocabulary.familiarity[index] == Familiarity::Seen;
    }
    const ClassChoice choice =
        resolveChoice(options, std::span(info.vocabulary.classes).first(seen.size()), seen);
    if (choice == ClassChoice()) {
        return;
    }
    if (!choice.gamma && !source.gamma) {
        throw fileError(source.runPath, u"this run does not record its model's γ"_s,
                        u"Give --gamma too, or name its model with --model."_s);
    }
    std::vector<ScoredImage> images;
    std::unordered_map<std::uint32_t, std::size_t> places;
    for (const ScoreChunk& chunk : std::exchange(source.set.chunks, {})) {
        for (const ScoredImage& image : *chunk) {
            places.emplace(image.id, images.size());
            images.push_back(image);
        }
    }
    std::vector<double> probabilities;
    run.forEachProbabilities([&](std::uint32_t id, std::span<const float> softmax) {
        job.throwIfStopped();
        if (const auto place = places.find(id); place != places.end()) {
            ScoredImage& image = images[place->second];
            probabilities.assign(softmax.begin(), softmax.end());
            const OwnAnswer own{.probabilities = probabilities,
                                .predictedClass = static_cast<std::size_t>(image.predictedClass),
                                .gamma = source.gamma.value_or(0),
                                .recalibration = info.recalibration ? &*info.recalibration : nullptr};
            recordClass(image, decide(own, seen, choice, image.scores).ranking, seen);
            image.likeNoClass = isLikeNoClass(image.scores, info.recalibration);
        }
    });
    source.set.append(std::move(images));
    source.classChoice = inWords(choice);
}

} // namespace apn
