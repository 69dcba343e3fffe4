#include "ui/widgets/open_menu.h"

#include "core/pipeline/datasets/archive_download.h"
#include "core/pipeline/images/image_files.h"
#include "ui/state/plain_text.h"
#include "ui/state/samples.h"
#include "ui/state/workspace.h"
#include "ui/widgets/file_dialogs.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Desktops' own dialogs match patterns by letter case, and cameras write "JPG".
QString imagePatterns()
{
    QStringList patterns;
    for (const QString& suffix : decodableSuffixes()) {
        patterns << u"*." + suffix << u"*." + suffix.toUpper();
    }
    return patterns.join(u' ');
}

} // namespace

OpenMenu::OpenMenu(Workspace& workspace, QWidget* parent)
    : QMenu(tr("Open"), parent)
    , m_workspace(&workspace)
{
    addAction(tr("&Open Images…"), QKeySequence::Open, this,
              [this] { choose(tr("Open Images"), tr("Images (%1)").arg(imagePatterns())); });
    addAction(tr("Open &Dataset or Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
              [this] { choose(tr("Open Dataset or Folder"), {}); });
    addAction(tr("Open R&un, Table or Workspace…"), this, [this] {
        choose(tr("Open Run, Table or Workspace"),
               tr("Runs, tables and workspaces (%1)").arg(u"*.apnrun *.csv *.CSV *.tsv *.apnspace"_s));
    });
    addAction(tr("Open from &Clipboard"), QKeySequence::Paste, this, [this] {
        if (const QMimeData* content = QGuiApplication::clipboard()->mimeData()) {
            m_workspace->open(*content);
        }
    });

    QMenu* recent = addMenu(tr("Open &Recent"));
    recent->setObjectName("recentMenu");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(*recent); });

    QMenu* sampleMenu = addMenu(tr("Open &Sample"));
    for (const Sample& sample : samples()) {
        sampleMenu->addAction(sample.title, this, [this, path = sample.path] { m_workspace->open({path}); });
    }

    addAction(tr("Do&wnload CUB-200-2011…"), this, [this] {
        chooseFolder(parentWidget(),
                     tr("Download CUB-200-2011 (1.2 GB, for non-commercial research) into a Folder"),
                     [this](const QString& folder) { m_workspace->download(cubArchive(), folder); });
    });
}

void OpenMenu::choose(const QString& title, const QString& files)
{
    const QString last = m_workspace->recentFiles.paths().value(0);
    auto* dialog =
        new QFileDialog(parentWidget(), title, last.isEmpty() ? QDir::currentPath() : QFileInfo(last).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(files.isEmpty() ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    if (!files.isEmpty()) {
        dialog->setOption(QFileDialog::HideNameFilterDetails);
        dialog->setNameFilters({files, tr("All files (*)")});
    }
    connect(dialog, &QFileDialog::filesSelected, this,
            [this](const QStringList& paths) { m_workspace->open(paths); });
    dialog->open();
}

void OpenMenu::fillRecent(QMenu& menu)
{
    constexpr int widest = 500;
    menu.clear();
    const QStringList paths = m_workspace->recentFiles.paths();
    for (const QString& path : paths) {
        menu.addAction(plainMenuText(fontMetrics().elidedText(path, Qt::ElideLeft, widest)), this,
                       [this, path] { m_workspace->open({path}); });
    }
    menu.addSeparator();
    menu.addAction(tr("Clear List"), this, [this] { m_workspace->recentFiles.clear(); })
        ->setEnabled(!paths.isEmpty());
}

} // namespace apn
