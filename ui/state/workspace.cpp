#include "ui/state/workspace.h"

#include "core/domain/names.h"

namespace apn {

Workspace::Workspace(const EngineOptions& options, QSettings& userSettings)
    : settings(&userSettings)
    , engine(options)
    , inspector(engine)
    , heatmaps(inspector, userSettings)
    , threshold(engine, inspector)
    , recentFiles(userSettings)
{
    QObject::connect(&inspector, &Inspector::opened, &inspector,
                     [this](const QString& path) { recentFiles.add(path); });
    engine.load();
}

QString Workspace::attributeName(std::size_t attribute) const
{
    return QString::fromStdString(readableAttribute(engine.model()->attributeNames[attribute]));
}

} // namespace apn
