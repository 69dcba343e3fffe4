#include "ui/state/remaking.h"

#include "ui/exporting/export_file.h"

#include <format>

namespace apn {
namespace {

void attempt(RemadeFigure& remade, const auto& step)
{
    try {
        step();
    } catch (const Error& error) {
        remade.problem =
            std::format("{} was not remade: {}", remade.figure.output.toStdString(), error.what());
    }
}

} // namespace

std::function<bool(const QString&, const ScoredImage&, const std::string&)>
tagLookup(std::shared_ptr<const Tags> tags)
{
    return [tags = std::move(tags)](const QString& path, const ScoredImage& image, const std::string& tag) {
        const auto set = tags->find(path);
        if (set == tags->end()) {
            return false;
        }
        const auto found = set->second.find(tagNameOf(image));
        return found != set->second.end() && found->second.contains(tag);
    };
}

std::optional<double> tauFor(const SavedFigure& figure, const SavedWorkspace& workspace,
                             const std::string& modelHash)
{
    if (figure.spec.rescore) {
        return workspace.modelHash == modelHash ? workspace.tau : std::nullopt;
    }
    const bool isOpen =
        std::ranges::count(workspace.sets, figure.spec.inputs.value(0), &SetRequest::path) > 0;
    return isOpen && workspace.modelHash.empty() ? workspace.tau : figure.spec.tau;
}

std::vector<RemadeFigure> gatherFigures(const SavedWorkspace& workspace, std::optional<double> tau,
                                        ExportSources& sources, const Job& job)
{
    const std::string& hash = sources.modelHash();
    if (workspace.tau && !tau && !workspace.modelHash.empty() && workspace.modelHash != hash) {
        job.onNotice("The workspace's τ was chosen for another model, so this model's own is used.");
    }
    std::vector<RemadeFigure> figures;
    for (const SavedFigure& figure : workspace.figures) {
        RemadeFigure& remade = figures.emplace_back(RemadeFigure{.figure = figure});
        remade.figure.spec.tau = tau ? tau : tauFor(figure, workspace, hash);
        attempt(remade, [&] { remade.content = gatherContent(remade.figure.spec, sources, job); });
    }
    return figures;
}

void writeFigures(std::vector<RemadeFigure>& figures, const Job& job)
{
    for (RemadeFigure& remade : figures) {
        if (remade.problem.empty()) {
            attempt(remade,
                    [&] { writeExport(remade.figure.output, remade.figure.spec, remade.content, job); });
        }
    }
}

} // namespace apn
