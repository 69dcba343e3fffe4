#include "ui/document/remaking.h"

#include "core/base/error.h"
#include "core/model_files/model_file.h"
#include "ui/exporting/export_file.h"

#include <format>

namespace apn {
namespace {

QString modelOrBuiltIn(const QString& model)
{
    return model.isEmpty() ? defaultModelPath() : model;
}

void applyTau(ExportSpec& spec, const TauChoice& choice)
{
    spec.tau = choice.tau;
    spec.tauFit = choice.fit;
}

/// A part of the images must not take the place of a figure of them all.
void requireFinished(const ExportContent& content)
{
    for (const ScoredInput& input : content.inputs) {
        if (const auto source = std::ranges::find_if(input.sources, &ScoreSource::isUnfinished);
            source != input.sources.end()) {
            throw Error(source->set.name, "its scoring has not finished",
                        "Let the scoring finish, and then remake the figures again.");
        }
    }
}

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
tagLookup(std::shared_ptr<const AllTags> tags)
{
    return [tags = std::move(tags)](const QString& path, const ScoredImage& image, const std::string& tag) {
        const auto set = tags->find(path);
        const std::set<std::string>* own = set == tags->end() ? nullptr : tagsOf(&set->second, image);
        return own != nullptr && own->contains(tag);
    };
}

std::vector<SavedFigure> withOwnModel(std::vector<SavedFigure> figures, const QString& model,
                                      const TauChoice& choice)
{
    for (SavedFigure& figure : figures) {
        if (figure.spec.rescore && figure.spec.model.isEmpty()) {
            figure.spec.model = modelOrBuiltIn(model);
            applyTau(figure.spec, figure.spec.score == Score::Confidence ? choice : TauChoice());
        }
    }
    return figures;
}

ExportSpec presentSpec(const SavedFigure& figure, const SavedWorkspace& workspace,
                       const std::string& modelHash)
{
    ExportSpec spec = figure.spec;
    const TauChoice choice = workspace.choiceFor(spec.score);
    if (!spec.rescore) {
        const auto isItsInput = [&](const SetRequest& set) {
            return set.path == spec.inputs.value(0) && !set.rescore;
        };
        if (std::ranges::any_of(workspace.sets, isItsInput)) {
            applyTau(spec, choice);
        }
    } else if (spec.model.isEmpty() || spec.model == modelOrBuiltIn(workspace.model)) {
        spec.model = workspace.model;
        if (choice.tau && workspace.modelHash == modelHash) {
            applyTau(spec, choice);
        }
    }
    return spec;
}

std::vector<RemadeFigure> gatherFigures(const SavedWorkspace& workspace, std::optional<double> tau,
                                        ExportSources& sources, const Job& job)
{
    const std::string& hash = sources.modelHash();
    if (workspace.threshold.tau && !tau && !workspace.modelHash.empty() && workspace.modelHash != hash) {
        job.onNotice("The workspace's τ was chosen for another model, so this model's own is used.");
    }
    std::vector<RemadeFigure> figures;
    for (const SavedFigure& figure : workspace.figures) {
        RemadeFigure& remade = figures.emplace_back(RemadeFigure{.figure = figure});
        ExportSpec& spec = remade.figure.spec;
        spec = presentSpec(figure, workspace, hash);
        if (const QString named = sources.setup().modelPath;
            spec.rescore && modelOrBuiltIn(named) != modelOrBuiltIn(workspace.model)) {
            spec.model = named;
            applyTau(spec, workspace.modelHash == hash ? workspace.choiceFor(spec.score) : TauChoice());
        }
        if (tau && spec.score == Score::Confidence) {
            applyTau(spec, {.tau = tau});
        }
        attempt(remade, [&] {
            remade.content = gatherContent(spec, sources, job);
            requireFinished(remade.content);
        });
    }
    return figures;
}

void layOutPlots(std::vector<RemadeFigure>& figures)
{
    for (RemadeFigure& remade : figures) {
        if (remade.problem.empty() && !remade.figure.output.endsWith(u".csv", Qt::CaseInsensitive)) {
            attempt(remade, [&] { layOutPlot(remade.figure.spec, remade.content); });
        }
    }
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
