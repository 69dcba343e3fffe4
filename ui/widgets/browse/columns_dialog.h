#pragma once

#include "core/predictions/table_preview.h"
#include "ui/state/common/latest_task.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QTableWidget;

namespace apn {

class OpenSets;
struct OpenSet;

/// Lets the user say which column of an open table is which, and shows what its first rows then mean.
class ColumnsDialog : public QDialog
{
    Q_OBJECT

public:
    ColumnsDialog(OpenSets& openSets, const OpenSet& table, QWidget* parent);

    /// Whether the preview is still that of an earlier choice.
    bool isBusy() const { return m_previewing.isBusy(); }

private:
    QComboBox* addColumnBox(QFormLayout& form, const char* objectName, const QString& label,
                            const QString& toolTip);
    void addRoles(QFormLayout& left, QFormLayout& right);
    void addFiles(QFormLayout& left, QFormLayout& right);
    void choose(ColumnRole role);
    void refresh();
    void showChoices(const TablePreview& preview);
    void showRows(const TablePreview& preview);

    QString m_path;
    ColumnMapping m_mapping;
    std::map<ColumnRole, QComboBox*> m_boxes; ///< that of the classes has the first of them
    std::map<ColumnRole, QString> m_roleNames;
    QComboBox* m_lastClass = nullptr;
    QTableWidget* m_rows;
    QLabel* m_verdict;
    QPushButton* m_accept = nullptr;
    LatestTask m_previewing{LatestTask::Running::IsCancelled};
};

} // namespace apn
