#pragma once

#include "ui/widgets/export/export_menu.h"

#include <QPointer>

class QListWidget;

namespace apn {

class ExportEditor;

/// The Export job: all that can be exported, beside the editor of the one that is chosen. While it is hidden,
/// an export that is asked for opens in a dialog.
class ExportPage : public QWidget
{
    Q_OBJECT

public:
    ExportPage(const ExportMenu::Parts& parts, const ExportMenu& menu, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void edit(const ExportSpec& spec, const QString& output);
    /// Asks for the export that is chosen in the list, or else for the first that can be made.
    void requestChosen();

    ExportMenu::Parts m_parts;
    QList<QAction*> m_kinds;
    QListWidget* m_list;
    QPointer<ExportEditor> m_editor;
};

} // namespace apn
