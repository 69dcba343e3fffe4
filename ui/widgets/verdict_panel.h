#pragma once

#include <QWidget>

class QLabel;

namespace apn {

class ElidedLabel;
struct Explanation;
struct Workspace;

/// The predicted class and its runners-up, the confidence, and the OOD verdict, in words.
class VerdictPanel : public QWidget
{
    Q_OBJECT

public:
    explicit VerdictPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void showWaiting();
    void showVerdict(const Explanation& explanation);
    void setVerdict(const QString& text, const QColor& colour);

    const Workspace* m_workspace;
    ElidedLabel* m_headline;
    QLabel* m_verdict;
    ElidedLabel* m_chance;
    ElidedLabel* m_reason;
    ElidedLabel* m_classes;
};

} // namespace apn
