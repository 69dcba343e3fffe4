#pragma once

#include "ui/exporting/export_content.h"
#include "ui/state/workspace_file.h"

// Making a workspace's figures again, from the model, scores and τ as they are now.

namespace apn {

/// For ExportSources::Setup::hasTag.
std::function<bool(const QString&, const ScoredImage&, const std::string&)>
tagLookup(std::shared_ptr<const Tags> tags);

/// A figure of the model's scores follows the workspace's τ for that model. One of another classifier's
/// scores follows it only while those are what the workspace has open.
std::optional<double> tauFor(const SavedFigure& figure, const SavedWorkspace& workspace,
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

/// Writes those that have no problem, and gives a problem to any that fails. For the GUI thread.
void writeFigures(std::vector<RemadeFigure>& figures, const Job& job = {});

} // namespace apn
