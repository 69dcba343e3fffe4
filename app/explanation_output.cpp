#include "app/explanation_output.h"

#include "app/console.h"
#include "core/domain/names.h"
#include "core/domain/threshold.h"

#include <nlohmann/json.hpp>

#include <format>

namespace apn {
namespace {

using Json = nlohmann::ordered_json;

Json rowsOf(const Matrix& matrix)
{
    Json rows = Json::array();
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        rows.push_back(matrix.row(row));
    }
    return rows;
}

std::string verdict(double confidence, std::optional<double> tau)
{
    if (!tau) {
        return "no verdict (the model has no τ; give --tau)";
    }
    return std::format("{} (τ = {:.4f})", isOod(confidence, *tau) ? "out of distribution" : "in distribution",
                       *tau);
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

} // namespace

std::string asJson(const ExplainedImage& image, const Model& model, const OutputOptions& options)
{
    const Explanation& explanation = image.explanation;
    Json attributes = Json::array();
    for (const std::size_t attribute : explanation.topAttributes(options.top)) {
        const AttributeMatch& match = explanation.attributes[attribute];
        const Point point = explanation.peakPoint(attribute);
        attributes.push_back({{"name", model.attributeNames[attribute]},
                              {"confidence", match.confidence},
                              {"cell", {match.peak.row, match.peak.column}},
                              {"point", {point.x, point.y}}});
        if (options.maps) {
            attributes.back()["map"] = rowsOf(match.map.cells);
        }
    }
    Json line = {{"path", image.path},
                 {"class", model.classes.names[explanation.predictedClass()]},
                 {"class_probability", explanation.classProbabilities[explanation.predictedClass()]},
                 {"confidence", explanation.confidence()},
                 {"p_correct", nullptr},
                 {"tau", options.tau ? Json(*options.tau) : Json()},
                 {"ood", options.tau ? Json(isOod(explanation.confidence(), *options.tau)) : Json()},
                 {"attributes", attributes}};
    if (!image.features.values.empty()) {
        line["features"] = {{"shape", image.features.shape}, {"values", image.features.values}};
    }
    return line.dump();
}

std::string refusalAsJson(const std::string& path, const std::string& cause)
{
    return Json{{"path", path}, {"error", cause}}.dump();
}

std::string asText(const ExplainedImage& image, const Model& model, const OutputOptions& options)
{
    const Explanation& explanation = image.explanation;
    const std::size_t predicted = explanation.predictedClass();
    const bool rejected = options.tau && isOod(explanation.confidence(), *options.tau);
    std::string text = printable(image.path);
    text += std::format("\n  Confidence {:.4f}: {}", explanation.confidence(),
                        verdict(explanation.confidence(), options.tau));
    text += std::format(
        "\n  {}: {} (softmax {:.3f})", rejected ? "Nearest class, not to be trusted" : "Class",
        printable(readableClass(model.classes.names[predicted])), explanation.classProbabilities[predicted]);
    for (const std::size_t attribute : explanation.topAttributes(options.top)) {
        const AttributeMatch& match = explanation.attributes[attribute];
        const Point point = explanation.peakPoint(attribute);
        text += std::format("\n    {:.4f}  {}, at x {:.0f}, y {:.0f}", match.confidence,
                            printable(readableAttribute(model.attributeNames[attribute])), point.x, point.y);
        if (options.maps) {
            text += mapAsText(match.map.cells);
        }
    }
    return text;
}

} // namespace apn
