#include "ui/widgets/window/open_menu.h"

#include "core/datasets/archive_download.h"
#include "ui/state/common/plain_text.h"
#include "ui/state/common/samples.h"
#include "ui/state/wiring/app_state.h"
#include "ui/widgets/common/file_dialogs.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>

using namespace Qt::StringLiterals;

namespace apn {
OpenMenu::OpenMenu(AppState& state, QWidget* parent)
    : QMenu(tr("Open"), parent)
    , m_state(&state)
{
    addAction(tr("&Open Images…"), QKeySequence::Open, this,
              [this] { choose(tr("Open Images"), imageFilter()); });
    addAction(tr("Open &Dataset or Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
              [this] { choose(tr("Open Dataset or Folder"), {}); });
    addAction(tr("Open Dataset Arc&hive…"), this, [this] {
        choose(tr("Open Dataset Archive"),
               tr("Zip and tar archives (%1)")
                   .arg(u"*.zip *.ZIP *.tar *.tar.gz *.tgz *.tar.bz2 *.tbz2 *.tar.xz *.txz *.tar.zst"_s));
    });
    addAction(tr("Open R&un, Table or Workspace…"), this, [this] {
        choose(tr("Open Run, Table or Workspace"),
               tr("Runs, tables and workspaces (%1)")
                   .arg(u"*.apnrun *.csv *.CSV *.tsv *.npy *.npz *.jsonl *.apnspace"_s));
    });
    addAction(tr("Open from &Clipboard"), QKeySequence::Paste, this, [this] {
        if (const QMimeData* content = QGuiApplication::clipboard()->mimeData()) {
            m_state->open(*content);
        }
    });

    QMenu* recent = addMenu(tr("Open &Recent"));
    recent->setObjectName("recentMenu");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(*recent); });

    QMenu* sampleMenu = addMenu(tr("Open &Sample"));
    sampleMenu->setObjectName("sampleMenu");
    for (const Sample& sample : samples()) {
        sampleMenu->addAction(sample.title, this, [this, path = sample.path] { m_state->open({path}); });
    }

    addAction(tr("Do&wnload CUB-200-2011…"), this, [this] {
        chooseFolder(parentWidget(),
                     tr("Download CUB-200-2011 (1.2 GB, for non-commercial research) into a Folder"),
                     [this](const QString& folder) { m_state->download(cubArchive(), folder); });
    });
}

void OpenMenu::choose(const QString& title, const QString& files)
{
    const QString last = m_state->recentFiles.paths().value(0);
    const QString folder = last.isEmpty() ? QDir::currentPath() : QFileInfo(last).path();
    if (files.isEmpty()) {
        chooseFolder(parentWidget(), title, [this](const QString& path) { m_state->open({path}); }, folder);
    } else {
        chooseFiles(
            parentWidget(), title, files, [this](const QStringList& paths) { m_state->open(paths); }, folder);
    }
}

void OpenMenu::fillRecent(QMenu& menu)
{
    constexpr int widest = 500;
    menu.clear();
    const QStringList paths = m_state->recentFiles.paths();
    for (const QString& path : paths) {
        menu.addAction(plainMenuText(fontMetrics().elidedText(path, Qt::ElideLeft, widest)), this,
                       [this, path] { m_state->open({path}); });
    }
    menu.addSeparator();
    menu.addAction(tr("Clear List"), this, [this] { m_state->recentFiles.clear(); })
        ->setEnabled(!paths.isEmpty());
}

} // namespace apn
