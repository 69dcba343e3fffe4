#pragma once

#include "core/explain/deletion.h"
#include "core/explain/explanation.h"

namespace apn {

struct ExplainedImage
{
    std::string path;
    Explanation explanation;
    Array features; ///< empty unless they were asked for
    std::optional<DeletionCheck> deletion;
    Exposure exposure = Exposure::None;
};

struct OutputOptions
{
    std::size_t top = topAttributeCount;
    std::optional<double> tau;
    bool maps = false;
    double coverage = usualCoverage;
    bool why = false;
    std::optional<std::size_t> rival;
};

/// One line each, as docs/commands.md gives them.
std::string asJson(const ExplainedImage& image, const Model& model, const OutputOptions& options);
std::string refusalAsJson(const std::string& path, const std::string& cause);

/// A few lines for people.
std::string asText(const ExplainedImage& image, const Model& model, const OutputOptions& options);

} // namespace apn
