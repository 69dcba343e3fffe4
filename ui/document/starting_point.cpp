#include "ui/document/starting_point.h"

#include "core/base/error.h"
#include "ui/document/remaking.h"
#include "ui/document/workspace_merge.h"

#include <QDateTime>
#include <QFile>
#include <QFileInfo>
#include <QSettings>

namespace apn {
namespace {

constexpr const char* lastWorkspaceKey = "lastWorkspace";

StartingPoint unnamedStart(const QString& path)
{
    StartingPoint start{.path = path, .unnamedPath = path};
    try {
        if (QFileInfo::exists(path)) {
            start.saved = readWorkspace(path);
            start.tausInFile = tausOf(start.saved);
        }
    } catch (const Error& error) {
        // It may hold tags, so it is not written over.
        const QString aside = path + QDateTime::currentDateTime().toString(u".yyyyMMdd-hhmmss");
        const bool moved = QFile::rename(path, aside);
        start.path = moved ? path : QString();
        start.problem = QString::fromUtf8(error.what()) +
                        (moved ? u' ' + QObject::tr("It is kept as %1.").arg(aside) : QString());
    }
    return start;
}

/// What a new workspace on this model takes over from the last unnamed one.
SavedWorkspace keptOf(const SavedWorkspace& last, const QString& model)
{
    const TauChoice choice = last.modelHash.empty() ? TauChoice() : last.threshold;
    const bool same =
        !choice.tau && last.model == (model.isEmpty() ? model : QFileInfo(model).absoluteFilePath());
    return {.tags = last.tags,
            .edits = last.edits,
            .figures = same ? last.figures : withOwnModel(last.figures, last.model, choice)};
}

} // namespace

void setLastWorkspacePath(QSettings& settings, const QString& path)
{
    settings.setValue(lastWorkspaceKey, path);
}

QString lastWorkspacePath(const QSettings& settings, const QString& unnamedPath)
{
    return settings.value(lastWorkspaceKey, unnamedPath).toString();
}

StartingPoint startingPoint(const QStringList& paths, const QString& model, const QSettings& settings,
                            const QString& unnamedPath)
{
    StartingPoint start;
    const QString last = lastWorkspacePath(settings, unnamedPath);
    if (const auto named = std::ranges::find_if(paths, isWorkspacePath); named != paths.end()) {
        start = {.path = QFileInfo(*named).absoluteFilePath(), .saved = readWorkspace(*named)};
    } else if (!paths.isEmpty() || !model.isEmpty()) {
        start = freshStart(model, unnamedPath);
    } else if (last == unnamedPath) {
        start = unnamedStart(unnamedPath);
    } else {
        try {
            start = {.path = last, .saved = readWorkspace(last)};
        } catch (const Error& error) {
            start = freshStart(model, unnamedPath);
            start.problem =
                QObject::tr("The last workspace did not open. %1").arg(QString::fromUtf8(error.what()));
        }
    }
    if (!model.isEmpty()) {
        start.saved.model = QFileInfo(model).absoluteFilePath();
    }
    start.unnamedPath = unnamedPath;
    return start;
}

StartingPoint freshStart(const QString& model, const QString& unnamedPath)
{
    StartingPoint start = unnamedStart(unnamedPath);
    start.saved = keptOf(start.saved, model);
    return start;
}

} // namespace apn
