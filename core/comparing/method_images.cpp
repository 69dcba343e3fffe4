#include "core/comparing/method_images.h"

#include "core/files/csv.h"
#include "core/runs/score_export.h"

#include <QDir>

#include <format>

namespace apn {
namespace {

QString wholePath(const PlannedImage& image)
{
    return QDir::cleanPath(QFileInfo(image.path).absoluteFilePath());
}

/// The start of the image's row: its set, its path and its true class.
std::string cellsAbout(const PlannedImage& image, const MethodResults& results, const Round& round)
{
    const std::string path = csvCell(wholePath(image).toStdString());
    if (image.role == Role::Ood) {
        return std::format("ood,{},{},", csvCell(results.oodNames[image.classIndex]), path);
    }
    const bool leftOut = image.role == Role::Test && !round.known[image.classIndex];
    return std::format("{},{},{},{}", image.role == Role::Test ? "test" : "val",
                       leftOut ? MethodResults::leftOutName : "", path,
                       csvCell(results.classes[image.classIndex]));
}

/// The deepest folder that all the images are in.
QDir folderOf(const MethodResults& results, std::span<const std::size_t> images)
{
    QString folder = QFileInfo(wholePath(results.images[images.front()])).path();
    for (const std::size_t index : images) {
        while (!QDir(folder).isRoot() && !wholePath(results.images[index]).startsWith(folder + u'/')) {
            folder = QFileInfo(folder).path();
        }
    }
    return folder;
}

ScoreFile scoreFile(const MethodResults& results, const std::string& name, std::optional<std::size_t> oodSet,
                    const Job& job)
{
    const Round& round = results.rounds.front();
    std::vector<std::size_t> images;
    for (std::size_t index = 0; index < results.images.size(); ++index) {
        const PlannedImage& image = results.images[index];
        if (oodSet ? results.isInOodSet(image, *oodSet, round) : MethodResults::isInside(image, round)) {
            images.push_back(index);
        }
    }
    if (images.empty()) {
        return {};
    }
    const ScoreSet set{
        .name = name,
        .ood = oodSet.has_value(),
        .vocabulary = {.classes = results.classes,
                       .familiarity = std::vector(results.classes.size(), Familiarity::Unknown)}};
    const QDir folder = folderOf(results, images);
    std::vector<ScoredImage> rows(images.size());
    std::vector<ExportedImage> exported;
    for (const std::size_t index : images) {
        const PlannedImage& image = results.images[index];
        ScoredImage& row = rows[exported.size()];
        row = {.name = folder.relativeFilePath(wholePath(image)).toStdString(),
               .confidence = round.answers.front()[index].score,
               .trueClass = image.role == Role::Ood ? noIndex : static_cast<std::int32_t>(image.classIndex),
               .predictedClass = static_cast<std::int32_t>(round.answers.front()[index].predicted),
               .split = oodSet ? Split::None : Split::Test};
        row.correctness = oodSet ? Correctness::Unknown : judge(row, results.classes.size());
        for (std::size_t method = 1; method < round.answers.size(); ++method) {
            row.scores.set(comparedMethods()[method].score, round.answers[method][index].score);
        }
        exported.push_back({.set = &set, .image = &row, .imageFolder = folder.path()});
    }
    const std::string edits =
        results.edits.changeFigures() ? "The labels are edited: " + results.edits.text() + ". " : "";
    return {.set = name,
            .text = predictionTableText(
                exported, edits + "The class is APN's, whichever method's score ranks the images.", job)};
}

} // namespace

std::string answersAsCsv(const MethodResults& results, const Job& job)
{
    std::string text = "round,all_classes,split,ood_set,path,true_label";
    for (const Method& method : comparedMethods()) {
        text += std::format(",{0}_class,{0}_confidence,{0}_score", method.key);
    }
    const auto addRound = [&](const Round& round, std::size_t number, bool allClasses) {
        for (std::size_t index = 0; index < results.images.size(); ++index) {
            job.throwIfStopped();
            const PlannedImage& image = results.images[index];
            if (!allClasses && image.role != Role::Test) {
                continue;
            }
            text += std::format("\n{},{:d},{}", number, allClasses, cellsAbout(image, results, round));
            for (const std::vector<MethodAnswer>& answers : round.answers) {
                const auto& [predicted, confidence, score] = answers[index];
                text += std::format(",{},{},{}", csvCell(results.classes[predicted]), confidence, score);
            }
        }
    };
    for (std::size_t seed = 0; seed < results.rounds.size(); ++seed) {
        addRound(results.rounds[seed], seed + 1, true);
        if (!results.withoutClasses.empty() &&
            results.withoutClasses[seed].known != results.rounds[seed].known) {
            addRound(results.withoutClasses[seed], seed + 1, false);
        }
    }
    return text + '\n';
}

std::vector<ScoreFile> scoreFilesOf(const MethodResults& results, const Job& job)
{
    std::vector files{scoreFile(results, results.dataset, std::nullopt, job)};
    for (std::size_t set = 0; set < results.oodNames.size(); ++set) {
        files.push_back(scoreFile(results, results.oodNames[set], set, job));
    }
    std::erase_if(files, [](const ScoreFile& file) { return file.text.empty(); });
    return files;
}

} // namespace apn
