#pragma once

#include "ui/widgets/common/exportable_panel.h"
#include "ui/widgets/finding/map_view.h"

class QActionGroup;
class QCheckBox;
class QLabel;
class QListWidget;
class QMenu;

namespace apn {

class ConfusionView;

/// Puts one of the questions to the open sets, and shows the answer beside the browser's list.
class FindPanel : public ExportablePanel
{
    Q_OBJECT

public:
    struct Parts
    {
        FindState& find;
        BrowseState& browse;
        const Selection& selection;
        Thumbnails& thumbnails;
        TaskRunner& tasks;
        Exports& exports;
        std::function<void(const RankedImages&, const RankedRow&)> inspect;
    };

    /// It has a button for each of the `edits`.
    FindPanel(const Parts& parts, const QList<QAction*>& edits, QWidget* parent = nullptr);

    /// The questions, for the menu bar.
    QMenu* menu() const { return m_menu; }
    QAction* likeAction() const { return m_like; }

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;
    void changeEvent(QEvent* event) override;

private:
    QLayout* makeQuestions();
    void makeControls();
    void showFinding();
    void showStatus();

    FindState& m_find;
    Exports& m_exports;
    QMenu* m_menu;
    QAction* m_like = nullptr;
    QActionGroup* m_questions;
    QWidget* m_likeButton = nullptr;
    QWidget* m_again = nullptr;
    QComboBox* m_colour = nullptr;
    QCheckBox* m_allClasses;
    QWidget* m_filter;
    QLabel* m_summary;
    MapView* m_map;
    ConfusionView* m_matrix;
    QListWidget* m_rows;
    QWidget* m_evidence;
    QWidget* m_edits;
};

} // namespace apn
