#include "app/commands.h"
#include "app/output/stop_signals.h"
#include "app/user_paths.h"
#include "ui/state/wiring/app_state.h"
#include "ui/widgets/window/main_window.h"

#include <QApplication>
#include <QDir>
#include <QLibraryInfo>
#include <QSettings>
#include <QTranslator>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Ours for the user's language, and then Qt's own for its dialogs, so that the window is not half
/// translated.
void installTranslations()
{
    QStringList folders = QStandardPaths::locateAll(
        QStandardPaths::GenericDataLocation, u"apnscope/translations"_s, QStandardPaths::LocateDirectory);
    folders.append(QApplication::applicationDirPath() + u"/../share/apnscope/translations");
    const auto install = [](const QString& name, const QString& folder) {
        auto* translator = new QTranslator(qApp);
        return translator->load(QLocale(), name, u"_"_s, folder) &&
               QApplication::installTranslator(translator);
    };
    if (std::ranges::any_of(folders, [&](const QString& folder) { return install(u"apnscope"_s, folder); })) {
        install(u"qtbase"_s, QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    }
}

/// For each of the paths that is a table, by the path that the window knows it by.
std::map<QString, ColumnMapping> mappingsOfTables(const WindowArguments& arguments)
{
    const auto whole = [](const QString& path) {
        return path.isEmpty() ? path : QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    };
    QStringList tables = arguments.paths;
    tables.removeIf(std::not_fn(isTablePath));
    if (tables.isEmpty() && arguments.mappings != MappingOptions()) {
        throw Error({}, "--labels, --class-names, --map and --values are for tables of predictions",
                    "Name the table too.");
    }
    std::map<QString, ColumnMapping> mappings;
    for (qsizetype index = 0; ColumnMapping mapping : mappingsFrom(arguments.mappings, tables.size(), 0)) {
        mapping.labels = whole(mapping.labels);
        mapping.classNames = whole(mapping.classNames);
        if (const QString& table = tables.at(index++); mapping != ColumnMapping()) {
            mappings[whole(table)] = mapping;
        }
    }
    return mappings;
}

/// Shows one workspace until its window closes. Returns the workspace that the user asked for next, if any.
QString showWorkspace(const WindowArguments& arguments)
{
    const auto& [paths, model, options, device] = arguments;
    const std::map<QString, ColumnMapping> mappings = mappingsOfTables(arguments);
    QSettings settings;
    AppState state({.start = startingPoint(paths, model, settings, unnamedWorkspacePath()),
                    .device = device.name,
                    .threads = device.threads,
                    .precision = device.precision,
                    .runCache = runCachePath(),
                    .modelFolder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                                   u"/apnscope/models"},
                   settings);
    MainWindow window(state);
    QStringList others = paths;
    others.removeIf(isWorkspacePath);
    state.open(others);
    for (const auto& [table, mapping] : mappings) {
        state.openSets.setMapping(table, mapping);
    }

    QString next;
    QObject::connect(
        &state.keeper, &WorkspaceKeeper::openRequested, &window,
        [&](const QString& path) {
            if (window.close()) {
                next = path;
            }
        },
        Qt::QueuedConnection);
    window.show();
    const std::stop_callback closing(stopOnSignals(), [&window] {
        QMetaObject::invokeMethod(
            &window,
            [&window] {
                window.close();
                QApplication::exit(); // also past a dialog
            },
            Qt::QueuedConnection);
    });
    QApplication::exec();
    return next;
}

} // namespace

int run(const WindowArguments& arguments)
{
    // A missing GPU ends the command, as it does the others. Looking for one otherwise is left to the
    // runner's thread.
    if (arguments.device.name.starts_with("cuda")) {
        arguments.device.select();
    }
    QApplication::setDesktopFileName(u"apnscope"_s);
    installTranslations();
    QString next = showWorkspace(arguments);
    while (!next.isEmpty()) {
        next = showWorkspace({.paths = {next}, .device = arguments.device});
    }
    return exitSuccess;
}

} // namespace apn
