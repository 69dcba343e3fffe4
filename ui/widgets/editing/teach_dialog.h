#pragma once

#include "ui/state/common/thumbnails.h"
#include "ui/state/editing/lesson_draft.h"
#include "ui/state/editing/prototype_draft.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;

namespace apn {

/// Teaches one prototype by pointing, and adds it to the draft. It deletes itself when it closes.
class TeachDialog : public QDialog
{
    Q_OBJECT

public:
    /// `images` are those to choose from and to search, and the first is shown.
    TeachDialog(PrototypeDraft& draft, ModelRunner& runner, Thumbnails& thumbnails, const QStringList& images,
                QWidget* parent);

    const LessonDraft& lesson() const { return m_lesson; }
    void accept() override;

private:
    QWidget* makePhotographs(Thumbnails& thumbnails);
    QWidget* makeCentre();
    QWidget* makeMatches();
    void showMarks();
    void showMatches();
    /// Marks the selected matches, as having the attribute where it was found or as lacking it.
    void judge(bool right);

    PrototypeDraft* m_draft;
    LessonDraft m_lesson;
    QLineEdit* m_name;
    QLabel* m_hint;
    QListWidget* m_marks = nullptr;
    std::array<QListWidget*, 2> m_matches{}; ///< the best, and the doubtful
    QLabel* m_searched = nullptr;
    QPushButton* m_add = nullptr;
};

} // namespace apn
