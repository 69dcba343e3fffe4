#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QMenu;
class QProgressBar;
class QToolButton;

namespace apn {

class ElidedLabel;
class OpenSets;

/// One open set: its name and role, what was found in it, the progress of its scoring, and its commands.
class SetCard : public QWidget
{
    Q_OBJECT

public:
    SetCard(OpenSets& openSets, std::uint32_t id, QWidget* parent = nullptr);

    std::uint32_t id() const { return m_id; }
    /// Shows or hides what was found. A problem always shows.
    void setExpanded(bool expanded);

private:
    QToolButton* addButton(const char* objectName, const QString& text, const QString& toolTip);
    void fillMenu(QMenu& menu);
    void refresh();

    OpenSets* m_openSets;
    std::uint32_t m_id;
    QToolButton* m_expand;
    ElidedLabel* m_title;
    QComboBox* m_role;
    QLabel* m_details;
    QProgressBar* m_progress;
    QToolButton* m_pause;
    QToolButton* m_cancel;
};

} // namespace apn
