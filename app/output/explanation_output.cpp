#include "app/output/explanation_output.h"

#include "app/output/console.h"
#include "app/output/shared_output.h"
#include "core/base/names.h"
#include "core/explain/class_evidence.h"
#include "core/stats/threshold.h"

#include <nlohmann/json.hpp>

#include <format>
#include <ranges>
#include <utility>

namespace apn {
namespace {

OrderedJson rowsOf(const Matrix& matrix)
{
    OrderedJson rows = OrderedJson::array();
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        rows.push_back(matrix.row(row));
    }
    return rows;
}

std::string verdict(const Explanation& explanation, std::optional<double> tau)
{
    if (!tau) {
        return "no verdict (the model has no τ; give --tau)";
    }
    const bool rejected = isOod(explanation.confidence(), *tau);
    return std::format("{} (τ = {:.4f}){}", rejected ? "out of distribution" : "in distribution", *tau,
                       !rejected && explanation.likeNoClass ? ", but like none of the classes" : "");
}

OrderedJson verdictAsJson(const Explanation& explanation, std::optional<double> tau)
{
    if (!tau) {
        return {};
    }
    if (isOod(explanation.confidence(), *tau)) {
        return "ood";
    }
    return explanation.likeNoClass ? "no_class" : "familiar";
}

constexpr std::size_t runnersUpShown = 2;

OrderedJson runnersUpAsJson(const Explanation& explanation, const ClassTable& classes)
{
    OrderedJson others = OrderedJson::array();
    for (const std::size_t index : explanation.runnersUp(runnersUpShown)) {
        others.push_back(
            {{"class", classes.names[index]},
             {"class_probability", explanation.classProbabilities[index]},
             {"chance", explanation.classChances.empty() ? OrderedJson()
                                                         : OrderedJson(explanation.classChances[index])}});
    }
    return others;
}

OrderedJson cropAsJson(const CropGeometry& crop)
{
    const Point first = crop.toPhoto({});
    const Point last = crop.toPhoto({.x = 1, .y = 1});
    return {{"left", first.x}, {"top", first.y}, {"width", last.x - first.x}, {"height", last.y - first.y}};
}

std::string mapAsText(const Matrix& cells)
{
    std::string text;
    for (std::size_t row = 0; row < cells.rows; ++row) {
        text += "\n           ";
        for (const float value : cells.row(row)) {
            text += std::format(" {:.3f}", value);
        }
    }
    return text;
}

std::optional<std::vector<std::string>> classSetOf(const Explanation& explanation, const Model& model,
                                                   double coverage)
{
    if (!model.recalibration) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    for (const std::size_t index : classSet(cutsFor(model.recalibration->classSets, coverage),
                                            explanation.classProbabilities, model.classes.seen)) {
        if (std::ranges::count(explanation.classRanking, index) > 0) {
            names.push_back(model.classes.names[index]);
        }
    }
    return names;
}

struct Why
{
    std::size_t rival = 0;
    double lead = 0;
    std::vector<Contribution> largest;
};

Why whyOf(const Explanation& explanation, const Model& model, const OutputOptions& options)
{
    Why why{.rival = usualRival(explanation, options.rival).value_or(explanation.predictedClass())};
    why.largest = contributions(explanation, model.classes, explanation.predictedClass(), why.rival);
    why.lead = explanation.output.logits[explanation.predictedClass()] - explanation.output.logits[why.rival];
    why.largest.resize(std::min(options.top, why.largest.size()));
    return why;
}

OrderedJson whyAsJson(const Explanation& explanation, const Model& model, const OutputOptions& options)
{
    const Why why = whyOf(explanation, model, options);
    OrderedJson terms = OrderedJson::array();
    for (const Contribution& term : why.largest) {
        terms.push_back({{"name", model.attributeNames[term.attribute]},
                         {"contribution", term.value()},
                         {"score", term.score},
                         {"weight", term.weight}});
        if (options.maps) {
            terms.back()["map"] = rowsOf(contributionMap(explanation, term).cells);
        }
    }
    return {
        {"rival", model.classes.names[why.rival]}, {"logit_difference", why.lead}, {"contributions", terms}};
}

std::string whyAsText(const Explanation& explanation, const Model& model, const OutputOptions& options)
{
    const Why why = whyOf(explanation, model, options);
    std::string text = std::format("\n  Its logit minus the logit of {}: {:+.2f}",
                                   printable(readableClass(model.classes.names[why.rival])), why.lead);
    for (const Contribution& term : why.largest) {
        text += std::format("\n    {:+.2f}  {}, with a score of {:+.2f}", term.value(),
                            printable(readableAttribute(model.attributeNames[term.attribute])), term.score);
    }
    return text;
}

std::string chanceAsText(const Explanation& explanation, const Model& model, double coverage)
{
    constexpr std::size_t mostShown = 4;
    const std::optional<std::vector<std::string>> names = classSetOf(explanation, model, coverage);
    if (!names) {
        return {};
    }
    const double chance = explanation.scores[Score::Chance].value_or(0);
    std::string text =
        std::format("\n  Chance that this class is right{}: {}", explanation.likeNoClass ? ", if any is" : "",
                    chance > 0.99 ? "over 0.99" : std::format("{:.2f}", chance));
    for (const char* separator = "\n  Runners-up: ";
         const std::size_t index : explanation.runnersUp(runnersUpShown)) {
        const double its = explanation.classChances[index];
        text += std::format("{}{} {}", std::exchange(separator, ", "),
                            printable(readableClass(model.classes.names[index])),
                            its < 0.01 ? "under 0.01" : std::format("{:.2f}", its));
    }
    text += std::format("\n  {:g}% class set:", 100 * coverage);
    for (const char* separator = " "; const std::string& name : *names | std::views::take(mostShown)) {
        text += std::exchange(separator, ", ") + printable(readableClass(name));
    }
    if (names->size() > mostShown) {
        text += std::format(" and {} more", names->size() - mostShown);
    }
    return names->empty() ? text + " empty" : text;
}

} // namespace

std::string asJson(const ExplainedImage& image, const Model& model, const OutputOptions& options)
{
    const Explanation& explanation = image.explanation;
    OrderedJson attributes = OrderedJson::array();
    for (const std::size_t attribute : explanation.topAttributes(options.top)) {
        const AttributeMatch& match = explanation.attributes[attribute];
        const Point point = explanation.peakPoint(attribute);
        attributes.push_back({{"name", model.attributeNames[attribute]},
                              {"confidence", match.confidence},
                              {"cell", {match.peak.row, match.peak.column}},
                              {"point", {point.x, point.y}}});
        if (!model.notes.empty()) {
            const PrototypeNote& note = model.notes[attribute];
            attributes.back()["origin"] = originNames.at(static_cast<std::size_t>(note.origin));
            attributes.back()["muted"] = model.classes.isMuted(attribute);
            if (note.ofClass) {
                attributes.back()["of_class"] = model.classes.names[*note.ofClass];
            }
        }
        if (options.maps) {
            attributes.back()["map"] = rowsOf(match.map.cells);
        }
    }
    OrderedJson line = {
        {"path", image.path},
        {"class", model.classes.names[explanation.predictedClass()]},
        {"class_probability", explanation.classProbabilities[explanation.predictedClass()]},
        {"confidence", explanation.confidence()},
        {"p_correct", jsonOf(explanation.scores[Score::Chance])},
        {"tau", jsonOf(options.tau)},
        {"ood", options.tau ? OrderedJson(isOod(explanation.confidence(), *options.tau)) : OrderedJson()},
        {"verdict", verdictAsJson(explanation, options.tau)},
        {"decided_by_gamma", explanation.beatenByGamma().has_value()},
        {"runners_up", runnersUpAsJson(explanation, model.classes)},
        {"crop", cropAsJson(explanation.crop)},
        {"model_saw", image.exposure == Exposure::None ? OrderedJson() : OrderedJson(nameOf(image.exposure))},
        {"attributes", attributes}};
    const std::optional<std::vector<std::string>> names = classSetOf(explanation, model, options.coverage);
    line["class_set"] = names ? OrderedJson(*names) : OrderedJson();
    for (const Score score : modelScores()) {
        line["scores"][std::string(infoOf(score).key)] = jsonOf(explanation.score(score));
    }
    if (options.maps && explanation.output.activations.rows > 0) {
        line["class_map"] = {{"exact", explanation.output.activationsAreExact},
                             {"map", rowsOf(activationMap(explanation, explanation.predictedClass()).cells)}};
    }
    if (options.why) {
        line["why"] = whyAsJson(explanation, model, options);
    }
    if (image.deletion) {
        line["deletion"] = asJson(*image.deletion);
    }
    if (!image.features.values.empty()) {
        line["features"] = {{"shape", image.features.shape}, {"values", image.features.values}};
    }
    return line.dump();
}

std::string refusalAsJson(const std::string& path, const std::string& cause)
{
    return OrderedJson{{"path", path}, {"error", cause}}.dump();
}

std::string asText(const ExplainedImage& image, const Model& model, const OutputOptions& options)
{
    const Explanation& explanation = image.explanation;
    const std::size_t predicted = explanation.predictedClass();
    const bool rejected = options.tau && isOod(explanation.confidence(), *options.tau);
    std::string text = printable(image.path);
    if (image.exposure != Exposure::None) {
        text += std::format("\n  This image {} the model.", nameOf(image.exposure));
    }
    text +=
        std::format("\n  Confidence {:.4f}: {}", explanation.confidence(), verdict(explanation, options.tau));
    text += std::format("\n  {}: {} (softmax {:.3f})",
                        rejected || explanation.likeNoClass ? "Nearest class, not to be trusted" : "Class",
                        printable(readableClass(model.classes.names[predicted])),
                        explanation.classProbabilities[predicted]);
    if (const std::optional<std::size_t> beaten = explanation.beatenByGamma(); beaten && !rejected) {
        text += std::format("\n  γ decided the class. Without it, {} would win.",
                            printable(readableClass(model.classes.names[*beaten])));
    }
    // The chance was fitted on images like those that the model's own τ accepts.
    text += rejected || isOod(explanation.confidence(), model.tau().value_or(0))
                ? ""
                : chanceAsText(explanation, model, options.coverage);
    for (const std::size_t attribute : explanation.topAttributes(options.top)) {
        const AttributeMatch& match = explanation.attributes[attribute];
        const Point point = explanation.peakPoint(attribute);
        text += std::format("\n    {:.4f}  {}, at x {:.0f}, y {:.0f}", match.confidence,
                            printable(readableAttribute(model.attributeNames[attribute])), point.x, point.y);
        text += model.classes.isMuted(attribute) ? " (muted)" : "";
        if (options.maps) {
            text += mapAsText(match.map.cells);
        }
    }
    return text + (options.why ? whyAsText(explanation, model, options) : "") +
           (image.deletion ? asText(*image.deletion) : "");
}

} // namespace apn
