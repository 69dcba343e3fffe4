#pragma once

#include "ui/document/workspace_file.h"
#include "ui/exporting/export_content.h"

// Making a workspace's figures again, from the model, scores and τ as they are now.

namespace apn {

/// For ExportSources::Setup::hasTag.
std::function<bool(const QString&, const ScoredImage&, const std::string&)>
tagLookup(std::shared_ptr<const AllTags> tags);

/// The figures, with those that follow their workspace's model given this model and τ as their own. It is for
/// when the workspace is about to have others for a reason that has nothing to do with them.
std::vector<SavedFigure> withOwnModel(std::vector<SavedFigure> figures, const QString& model,
                                      const TauChoice& choice);

/// The figure as it would be remade with the workspace's model, which has this hash. One with a model of its
/// own keeps that, and its τ unless the workspace has chosen one for it. One of another classifier's scores
/// follows the workspace's τ only while those are open.
ExportSpec presentSpec(const SavedFigure& figure, const SavedWorkspace& workspace,
                       const std::string& modelHash);

/// A figure that is ready to be written, or why it is not.
struct RemadeFigure
{
    SavedFigure figure;
    ExportContent content;
    std::string problem;
};

/// `sources` has the model to use. A `tau` replaces the workspace's in every figure. One figure's failure
/// does not stop the others. It blocks, on any thread. Throws Cancelled, or Error if the model cannot be
/// read.
std::vector<RemadeFigure> gatherFigures(const SavedWorkspace& workspace, std::optional<double> tau,
                                        ExportSources& sources, const Job& job);

/// layOutPlot() for each. For the GUI thread.
void layOutPlots(std::vector<RemadeFigure>& figures);

/// Writes those that have no problem, and gives a problem to any that fails. For the GUI thread, unless the
/// plots are laid out.
void writeFigures(std::vector<RemadeFigure>& figures, const Job& job = {});

} // namespace apn
