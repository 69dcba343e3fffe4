#pragma once

#include "ui/state/wiring/exports.h"

#include <QDialog>

class QListWidget;

namespace apn {

/// The files that the workspace remembers, to change, forget or remake. It deletes itself when it closes.
class FigureListDialog : public QDialog
{
    Q_OBJECT

public:
    FigureListDialog(Exports& exports, QWidget* parent);

private:
    void refresh();
    void edit();

    Exports& m_exports;
    QListWidget* m_list;
};

} // namespace apn
