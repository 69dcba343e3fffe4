#include "ui/widgets/export/export_dialog.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace apn {

ExportDialog::ExportDialog(ExportEditor* editor, QWidget* parent)
    : QDialog(parent)
    , m_editor(editor)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(isTable(draft().spec().kind) ? tr("Export Table") : tr("Export Figure"));
    (new QVBoxLayout(this))->addWidget(editor);
    auto* close = new QPushButton(tr("Close"), this);
    close->setToolTip(tr("Close this window (Esc)"));
    editor->addButton(close);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    resize(QSize(1100, 640).boundedTo(parent->window()->size()));
}

} // namespace apn
