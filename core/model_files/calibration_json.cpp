#include "core/model_files/calibration_json.h"

#include <QByteArray>
#include <QtEndian>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace apn {
namespace {

bool fitsFloat(double value)
{
    return std::abs(value) < 1e30;
}

/// A list for each score that all the images have.
Json toJson(std::span<const CalibrationScores> images, bool labelled)
{
    Json json = {{"confidence", Json::array()}};
    for (const Score score : modelScores()) {
        if (distributionOf(images, score).size() == 0) {
            continue;
        }
        Json& list = json[infoOf(score).key];
        for (const CalibrationScores& image : images) {
            list.push_back(scoreOf(image.confidence, image.scores, score).value_or(0));
        }
    }
    if (labelled) {
        const auto correct = images | std::views::transform(&CalibrationScores::correct);
        json["correct"] = std::vector<bool>(correct.begin(), correct.end());
    }
    return json;
}

std::vector<CalibrationScores> imagesFrom(const Json& json, bool labelled)
{
    const std::vector<double> confidences = json.at("confidence");
    requireSound(std::ranges::all_of(confidences, isFraction), "a stored confidence is not between 0 and 1");
    const auto correct =
        labelled ? json.at("correct").get<std::vector<bool>>() : std::vector<bool>(confidences.size());
    requireSound(confidences.size() == correct.size(), "its held-out lists differ in length");
    std::vector<CalibrationScores> images;
    images.reserve(confidences.size());
    for (const double confidence : confidences) {
        images.push_back({.confidence = confidence, .correct = correct[images.size()]});
    }
    for (const Score score : modelScores().subspan(1)) {
        const auto values = json.value(infoOf(score).key, std::vector<double>());
        requireSound((values.empty() || values.size() == images.size()) &&
                         std::ranges::all_of(values, fitsFloat),
                     "its stored scores are malformed");
        for (std::size_t index = 0; index < values.size(); ++index) {
            images[index].scores.set(score, values[index]);
        }
    }
    return images;
}

std::string asBase64(const ImageSet& set)
{
    const std::span<const Fingerprint> prints = set.ascending();
    QByteArray bytes(static_cast<qsizetype>(prints.size_bytes()), '\0');
    qToBigEndian<Fingerprint>(prints.data(), std::ssize(prints), bytes.data());
    return bytes.toBase64().toStdString();
}

ImageSet setFrom(const std::string& base64)
{
    const auto bytes = QByteArray::fromBase64Encoding(QByteArray::fromStdString(base64),
                                                      QByteArray::AbortOnBase64DecodingErrors);
    requireSound(bytes && bytes.decoded.size() % sizeof(Fingerprint) == 0,
                 "its record of images is malformed");
    std::vector<Fingerprint> prints(bytes.decoded.size() / sizeof(Fingerprint));
    qFromBigEndian<Fingerprint>(bytes.decoded.constData(), std::ssize(prints), prints.data());
    return ImageSet(std::move(prints));
}

} // namespace

void requireSound(bool condition, const std::string& fault)
{
    if (!condition) {
        throw Error({}, "the model is damaged: " + fault);
    }
}

Json toJson(const ThresholdData& calibration)
{
    Json ood = Json::array();
    for (const OodScores& set : calibration.ood) {
        ood.emplace_back(toJson(set.images, false))["name"] = set.name;
    }
    return {{"tau", calibration.tau},
            {"false_rejection", calibration.falseRejection},
            {"held_out", toJson(calibration.heldOut, true)},
            {"stand_ins", toJson(calibration.standIns, true)},
            {"ood", ood},
            {"origin", calibration.origin}};
}

ThresholdData storedCalibration(const Json& json)
{
    ThresholdData calibration{.tau = json.at("tau"),
                              .falseRejection = json.at("false_rejection"),
                              .heldOut = imagesFrom(json.at("held_out"), true),
                              .origin = json.value("origin", "")};
    requireSound(isFraction(calibration.tau) && isFraction(calibration.falseRejection),
                 "its threshold is not between 0 and 1");
    if (json.contains("stand_ins")) {
        calibration.standIns = imagesFrom(json.at("stand_ins"), true);
    }
    for (const Json& set : json.at("ood")) {
        calibration.ood.push_back({.name = set.at("name"), .images = imagesFrom(set, false)});
    }
    return calibration;
}

Json toJson(const std::optional<Recalibration>& recalibration)
{
    if (!recalibration) {
        return {};
    }
    Json corners = Json::array();
    for (const Point& corner : recalibration->isotonic) {
        corners.push_back({corner.x, corner.y});
    }
    const ClassSetRule& sets = recalibration->classSets;
    Json json{{"isotonic", corners},
              {"logistic", recalibration->logistic},
              {"temperature", recalibration->temperature},
              {"combined", recalibration->combined},
              {"best", infoOf(recalibration->best).key},
              {"true_class_softmax", {{"seen", sets.seen}, {"unseen", sets.unseen}}},
              {"origin", recalibration->origin}};
    if (recalibration->leastFit) { // even as null, it would change the hash of a model that has none
        json["least_fit"] = *recalibration->leastFit;
    }
    return json;
}

std::optional<Recalibration> storedRecalibration(const Json& json)
{
    if (json.is_null()) {
        return std::nullopt;
    }
    const Json& sets = json.at("true_class_softmax");
    Recalibration read{.logistic = json.at("logistic"),
                       .temperature = json.at("temperature"),
                       .combined = json.at("combined"),
                       .best = scoreCalled(json.at("best").get<std::string>()).value_or(Score::Confidence),
                       .classSets = {.seen = sets.at("seen"), .unseen = sets.at("unseen")},
                       .origin = json.at("origin")};
    if (json.contains("least_fit")) {
        read.leastFit = json.at("least_fit").get<double>();
    }
    for (const Json& corner : json.at("isotonic")) {
        read.isotonic.push_back({.x = corner.at(0), .y = corner.at(1)});
    }
    requireSound(!read.isotonic.empty() && std::ranges::is_sorted(read.isotonic, {}, &Point::x) &&
                     std::ranges::all_of(read.isotonic, isFraction, &Point::x) &&
                     std::ranges::all_of(read.isotonic, isFraction, &Point::y) && read.logistic.size() == 2 &&
                     read.combined.size() == combinedCoefficients &&
                     std::ranges::all_of(read.combined, fitsFloat) && read.temperature > 1e-3 &&
                     std::ranges::count(recalibrations(), read.best) > 0,
                 "its recalibration is malformed");
    return read;
}

Json toJson(const ImageRecord& record)
{
    return {{"knows_training", record.knowsTraining},    {"trained", asBase64(record.trained)},
            {"calibrated", asBase64(record.calibrated)}, {"reserved", asBase64(record.reserved)},
            {"taught", asBase64(record.taught)},         {"relabelled", asBase64(record.relabelled)}};
}

ImageRecord storedRecord(const Json& json)
{
    return {.knowsTraining = json.at("knows_training"),
            .trained = setFrom(json.at("trained")),
            .calibrated = setFrom(json.at("calibrated")),
            .reserved = setFrom(json.at("reserved")),
            .taught = setFrom(json.value("taught", Json(""))), // from version 4
            .relabelled = setFrom(json.value("relabelled", Json("")))};
}

std::optional<double> storedFraction(const Json& json, const char* key)
{
    const Json value = json.value(key, Json());
    requireSound(value.is_null() || isFraction(value.get<double>()),
                 std::string("its ") + key + " is not between 0 and 1");
    return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

Traits storedTraits(const Json& json, std::size_t attributeCount, std::size_t classCount)
{
    Traits traits = json.value("traits", Traits());
    const auto isAttribute = [&](std::int32_t index) {
        return index >= 0 && std::cmp_less(index, attributeCount);
    };
    requireSound(traits.size() <= classCount && std::ranges::all_of(traits | std::views::join, isAttribute),
                 "its classes' traits are malformed");
    return traits;
}

} // namespace apn
