#include "ui/widgets/open_menu.h"

#include "core/pipeline/images/image_files.h"
#include "ui/state/plain_text.h"
#include "ui/state/samples.h"
#include "ui/state/workspace.h"

#include <QClipboard>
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
    addAction(tr("&Open Images…"), QKeySequence::Open, this, [this] { choose(QFileDialog::ExistingFiles); });
    addAction(tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
              [this] { choose(QFileDialog::Directory); });
    addAction(tr("Open from &Clipboard"), QKeySequence::Paste, this, [this] {
        if (const QMimeData* content = QGuiApplication::clipboard()->mimeData()) {
            m_workspace->inspector.open(*content);
        }
    });

    QMenu* recent = addMenu(tr("Open &Recent"));
    recent->setObjectName("recentMenu");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(*recent); });

    QMenu* sampleMenu = addMenu(tr("Open &Sample"));
    for (const Sample& sample : samples()) {
        sampleMenu->addAction(sample.title, this,
                              [this, path = sample.path] { m_workspace->inspector.open({path}); });
    }
}

void OpenMenu::choose(QFileDialog::FileMode mode)
{
    const QString last = m_workspace->recentFiles.paths().value(0);
    auto* dialog = new QFileDialog(parentWidget(),
                                   mode == QFileDialog::Directory ? tr("Open Folder") : tr("Open Images"),
                                   last.isEmpty() ? QDir::currentPath() : QFileInfo(last).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    if (mode != QFileDialog::Directory) {
        dialog->setOption(QFileDialog::HideNameFilterDetails);
        dialog->setNameFilters({tr("Images (%1)").arg(imagePatterns()), tr("All files (*)")});
    }
    connect(dialog, &QFileDialog::filesSelected, this,
            [this](const QStringList& paths) { m_workspace->inspector.open(paths); });
    dialog->open();
}

void OpenMenu::fillRecent(QMenu& menu)
{
    constexpr int widest = 500;
    menu.clear();
    const QStringList paths = m_workspace->recentFiles.paths();
    for (const QString& path : paths) {
        menu.addAction(plainMenuText(fontMetrics().elidedText(path, Qt::ElideLeft, widest)), this,
                       [this, path] { m_workspace->inspector.open({path}); });
    }
    menu.addSeparator();
    menu.addAction(tr("Clear List"), this, [this] { m_workspace->recentFiles.clear(); })
        ->setEnabled(!paths.isEmpty());
}

} // namespace apn
