#pragma once

#include "ui/widgets/export/export_editor.h"

#include <QDialog>

namespace apn {

/// An ExportEditor in a window of its own, for an export that is asked for outside the Export page.
class ExportDialog : public QDialog
{
    Q_OBJECT

public:
    /// It deletes itself when it closes.
    ExportDialog(ExportEditor* editor, QWidget* parent);

    const ExportDraft& draft() const { return m_editor->draft(); }

private:
    ExportEditor* m_editor;
};

} // namespace apn
