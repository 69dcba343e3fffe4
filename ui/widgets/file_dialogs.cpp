#include "ui/widgets/file_dialogs.h"

#include <QFileDialog>

namespace apn {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, const OnPath& onChosen)
{
    auto* dialog = new QFileDialog(parent->window(), title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onChosen);
    return dialog;
}

} // namespace

void chooseFolder(QWidget* parent, const QString& title, const OnPath& onChosen)
{
    QFileDialog* dialog = makeDialog(parent, title, onChosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestion, const OnPath& onChosen)
{
    const QString suffix = QFileInfo(suggestion).suffix();
    QFileDialog* dialog = makeDialog(parent, title, onChosen);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->setNameFilter(u"*." + suffix);
    dialog->selectFile(suggestion);
    dialog->open();
}

} // namespace apn
