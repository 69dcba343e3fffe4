#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/common/thumbnails.h"
#include "ui/state/inspect/model_runner.h"
#include "ui/state/wiring/export_draft.h"
#include "ui/state/wiring/exports.h"

#include <QDialog>

class QComboBox;
class QTabWidget;
class QTableView;

namespace apn {

class Banner;
class DrawingView;
class ReportTableModel;

/// The model in use against another, on the open sets: their metrics side by side, their curves overlaid, and
/// the images on which they disagree. It leaves the main window free, and deletes itself when it closes.
class ComparisonDialog : public QDialog
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        ThresholdState& threshold;
        Thumbnails& thumbnails;
        Exports& exports;
        std::function<void(const QStringList&)> open;
    };

    ComparisonDialog(const Parts& parts, const QString& otherModel, QWidget* parent);

    const ExportDraft& draft() const { return m_draft; }

private:
    QTableView* addTable(const char* objectName, const QString& title, ReportTableModel* model);
    ExportKind curveKind() const;
    /// Of the tab that is shown.
    ExportSpec shownSpec() const;
    void refresh();
    void drawCurves();

    Parts m_parts;
    ExportDraft m_draft;
    Banner* m_message;
    QTabWidget* m_tabs;
    ReportTableModel* m_metrics;
    ReportTableModel* m_disagreements;
    QComboBox* m_curveKind;
    DrawingView* m_curves;
    Banner* m_curveProblem;
};

} // namespace apn
