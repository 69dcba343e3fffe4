#include "core/runs/score_export.h"

#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/sets/table_scores.h"

#include <QDir>

#include <format>

namespace apn {
namespace {

constexpr const char* header =
    "path,split,true_label,pred_label,confidence,"
    "attribute_1,attribute_1_confidence,attribute_2,attribute_2_confidence,"
    "attribute_3,attribute_3_confidence,"
    "correct,seen,class_probability,zero_shot_label,is_ood,dataset,image_folder,tags,error";

/// Those that follow the header's columns: every one that a model can give, and any other that an image has.
std::vector<Score> furtherScores(std::span<const ExportedImage> images)
{
    std::vector<Score> scores;
    std::ranges::copy_if(allScores(), std::back_inserter(scores), [&](Score score) {
        const auto hasIt = [score](const ExportedImage& item) {
            return item.image->scores[score].has_value();
        };
        return score != Score::Confidence && score != Score::ClassProbability &&
               (infoOf(score).needs != Needs::Comparison || std::ranges::any_of(images, hasIt));
    });
    return scores;
}

std::string nameAt(const std::vector<std::string>& names, std::int32_t index)
{
    return index == noIndex ? std::string() : csvCell(names[index]);
}

/// "1", "0", or nothing for the enumeration's Unknown.
template <typename Enumeration>
const char* flagOf(Enumeration value, Enumeration yes)
{
    if (value == Enumeration::Unknown) {
        return "";
    }
    return value == yes ? "1" : "0";
}

std::string numberIf(bool known, auto value)
{
    return known ? std::format("{}", value) : std::string(); // the shortest digits that read back exactly
}

std::string confidenceCell(const ScoredImage& image, ConfidenceKind kind)
{
    if (kind == ConfidenceKind::RawScore && image.error.empty()) {
        return std::format("{:.12g}", rawScoreFrom(image.confidence)); // the digits that scaling keeps
    }
    return numberIf(image.error.empty() && kind != ConfidenceKind::Absent, image.confidence);
}

std::string rowOf(const ExportedImage& item, std::span<const Score> further)
{
    const ScoredImage& image = *item.image;
    const Vocabulary& words = item.set->vocabulary;
    std::string row = std::format(
        "{},{},{},{},{}", csvCell(image.name), nameOf(image.split), nameAt(words.classes, image.trueClass),
        nameAt(words.classes, image.predictedClass), confidenceCell(image, item.set->confidenceKind));
    for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
        const std::int32_t attribute = image.topAttributes.at(rank);
        row += std::format(",{},{}", nameAt(words.attributes, attribute),
                           numberIf(attribute != noIndex, image.topConfidences.at(rank)));
    }
    const Familiarity familiarity =
        image.trueClass == noIndex ? Familiarity::Unknown : words.familiarity[image.trueClass];
    const auto cell = [&](Score score) {
        return numberIf(image.scores[score].has_value(), static_cast<float>(image.scores[score].value_or(0)));
    };
    row += std::format(",{},{},{},{},{:d},{},{},{},{}", flagOf(image.correctness, Correctness::Right),
                       flagOf(familiarity, Familiarity::Seen), cell(Score::ClassProbability),
                       nameAt(words.classes, image.zeroShotClass), item.set->ood, csvCell(item.set->name),
                       csvCell(item.imageFolder.toStdString()), csvCell(item.tags), csvCell(image.error));
    for (const Score score : further) {
        row += ',' + cell(score);
    }
    return row + std::format(",{},{},{}", nameOf(image.exposure), image.copyOfTraining ? "1" : "",
                             image.likeNoClass ? "1" : "");
}

/// The name without the parts that would lead out of the folder that it is put under.
QString contained(const std::string& name)
{
    QStringList parts = QString::fromStdString(name).split(u'/', Qt::SkipEmptyParts);
    parts.removeAll(u"..");
    return parts.join(u'/');
}

} // namespace

std::string predictionTableText(std::span<const ExportedImage> images, const std::string& notes,
                                const Job& job)
{
    const std::vector<Score> further = furtherScores(images);
    std::string text = header;
    if (std::ranges::any_of(images, [](const ExportedImage& item) {
            return item.set->confidenceKind == ConfidenceKind::RawScore;
        })) {
        constexpr std::string_view confidence = "confidence";
        text.replace(text.find(confidence), confidence.size(), "raw_score");
    }
    for (const Score score : further) {
        text += std::format(",{}", infoOf(score).key);
    }
    text += ",model_saw,copy_of_training,no_class,run_notes\n";
    for (const ExportedImage& image : images) {
        job.throwIfStopped();
        text +=
            rowOf(image, further) + ',' + (&image == images.data() ? csvCell(notes) : std::string()) + '\n';
    }
    return text;
}

void writePredictionTable(const QString& path, std::span<const ExportedImage> images,
                          const std::string& notes, const Job& job)
{
    writeFile(path, predictionTableText(images, notes, job));
}

std::size_t copyImages(const QString& folder, std::span<const ExportedImage> images, const Job& job)
{
    Progress progress{.stage = "Copying images", .total = std::ssize(images)};
    std::size_t copied = 0;
    for (const ExportedImage& item : images) {
        job.advance(progress);
        ++progress.done;
        QFile file(QDir(item.imageFolder).filePath(QString::fromStdString(item.image->name)));
        const QString target = QDir(folder).filePath(contained(item.set->name + '/' + item.image->name));
        if (item.image->name.empty() || !QFileInfo(file).isFile()) {
            job.onNotice(fileError(file.fileName(), QStringLiteral("there is no such image")).what());
        } else if (QDir().mkpath(QFileInfo(target).path()); file.copy(target)) {
            ++copied;
        } else {
            job.onNotice(
                fileError(target, QStringLiteral("the copy cannot be made (%1)").arg(file.errorString()))
                    .what());
        }
    }
    return copied;
}

} // namespace apn
