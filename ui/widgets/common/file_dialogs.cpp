#include "ui/widgets/common/file_dialogs.h"

#include "core/files/image_files.h"

#include <QFileDialog>

namespace apn {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, const QString& folder = {})
{
    auto* dialog = new QFileDialog(parent->window(), title, folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

} // namespace

QString imageFilter()
{
    // Desktops' own dialogs match patterns by letter case, and cameras write "JPG".
    QStringList patterns;
    for (const QString& suffix : decodableSuffixes()) {
        patterns << u"*." + suffix << u"*." + suffix.toUpper();
    }
    return QFileDialog::tr("Images (%1)").arg(patterns.join(u' '));
}

void chooseFiles(QWidget* parent, const QString& title, const QString& filter,
                 const std::function<void(const QStringList&)>& onChosen, const QString& folder)
{
    QFileDialog* dialog = makeDialog(parent, title, folder);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, onChosen);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    if (!filter.isEmpty()) {
        dialog->setOption(QFileDialog::HideNameFilterDetails);
        dialog->setNameFilters({filter, QFileDialog::tr("All files (*)")});
    }
    dialog->open();
}

void chooseFolder(QWidget* parent, const QString& title, const OnPath& onChosen, const QString& folder)
{
    QFileDialog* dialog = makeDialog(parent, title, folder);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onChosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestion, const OnPath& onChosen)
{
    const QString suffix = QFileInfo(suggestion).suffix();
    QFileDialog* dialog = makeDialog(parent, title);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onChosen);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->setNameFilter(u"*." + suffix);
    dialog->selectFile(suggestion);
    dialog->open();
}

} // namespace apn
