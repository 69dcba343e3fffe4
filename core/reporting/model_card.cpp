#include "core/reporting/model_card.h"

#include "core/base/names.h"
#include "core/model_files/model_hash.h"
#include "core/stats/separation.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace apn {
namespace {

std::string someOf(const std::vector<std::string>& names, std::string (*readable)(std::string_view))
{
    constexpr std::size_t shown = 4;
    std::string text = std::to_string(names.size());
    for (const char* separator = ": "; const std::string& name : names | std::views::take(shown)) {
        text += std::exchange(separator, "; ") + readable(name);
    }
    return names.size() > shown ? text + "; …" : text;
}

} // namespace

Table modelCard(const Model& model)
{
    Table card{.columns = {{.key = "property", .heading = "Property"}, {.key = "value", .heading = "Value"}}};
    const auto add = [&](const std::string& property, const std::string& value) {
        card.rows.push_back({textCell(property), textCell(value)});
    };
    std::array<std::vector<std::string>, 2> classes;
    for (std::size_t index = 0; index < model.classes.names.size(); ++index) {
        classes.at(model.classes.seen[index] ? 0 : 1).push_back(model.classes.names[index]);
    }
    add("Name", model.name);
    add("Crop", model.subjectLevel ? "around the subject" : "in the centre");
    add("Hash", modelHash(model));
    const std::string inside = model.onnx.empty() ? "inside the file" : "an ONNX network inside the file";
    add("Backbone",
        std::format("{}, {} features a cell", model.hubBackbone ? model.hubBackbone->name : inside,
                    model.heads.prototypes.columns));
    add("Input", framingInWords(model.preprocessing));
    add(model.hasAttributes() ? "Attributes" : "Prototypes", someOf(model.attributeNames, readableAttribute));
    const auto taught = std::ranges::count(model.notes, Origin::Taught, &PrototypeNote::origin);
    if (const auto muted = std::ranges::count(model.classes.muted, true); taught + muted > 0) {
        add("Edits", std::format("{} taught, {} muted", taught, muted));
    }
    if (model.hasAttributes()) {
        add("Seen classes", someOf(classes[0], readableClass));
        add("Unseen classes", someOf(classes[1], readableClass));
        add("Class head",
            std::format("{} pooling, γ = {:.2f}", nameOf(model.heads.pooling), model.classes.gamma));
    } else {
        add("Classes", someOf(classes[0], readableClass));
        add("Class head", model.isImported() ? "the imported classifier's own"
                                             : "a weighted sum of the prototypes' best matches");
    }
    if (const std::size_t relabelled = model.record.relabelled.ascending().size(); relabelled > 0) {
        add("Edited labels", std::format("{} of its images were relabelled", relabelled));
    }
    add("Its images", model.record.knowsTraining
                          ? "recorded, so the images that trained or calibrated it are left out of results"
                          : "not recorded: it cannot tell which images trained it");
    add("Chance of being right",
        model.recalibration ? std::format("“{}”, fitted on {}", infoOf(model.recalibration->best).name,
                                          model.recalibration->origin)
                            : "not fitted; run apnscope calibrate to fit it");
    if (!model.calibration) {
        add("τ", "none: there is no verdict until you set one");
        return card;
    }
    const ThresholdData& calibration = *model.calibration;
    add("τ", std::format("{:.4f}, {}", calibration.tau,
                         calibration.origin.empty()
                             ? std::format("set to reject {:.1f}% of the calibration images",
                                           100 * calibration.falseRejection)
                             : calibration.origin));
    const ScoreDistribution heldOut = distributionOf(calibration.heldOut);
    if (heldOut.size() == 0) {
        return card;
    }
    const auto right =
        static_cast<double>(std::ranges::count(calibration.heldOut, true, &CalibrationScores::correct));
    add(calibration.origin.empty() ? "Held-out images" : "Calibration images",
        std::format("{}: {:.1f}% right when it was calibrated, {:.1f}% rejected at τ", heldOut.size(),
                    100 * right / static_cast<double>(heldOut.size()),
                    100 * heldOut.rejectedShare(calibration.tau)));
    for (const OodScores& set : calibration.ood) {
        if (const ScoreDistribution scores = distributionOf(set.images); scores.size() > 0) {
            add("OOD: " + set.name,
                std::format("{}: {:.1f}% rejected at τ, AUROC {:.4f}", scores.size(),
                            100 * scores.rejectedShare(calibration.tau), separation(heldOut, scores).auroc));
        }
    }
    return card;
}

} // namespace apn
