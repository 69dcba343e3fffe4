#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/inspect/inspector.h"

#include <QWidget>

class QLabel;

namespace apn {

class ElidedLabel;
struct Explanation;

/// The predicted class with its chance of being right, the runners-up, and whether the image is familiar, in
/// words. Its actions() show the details, and open the choice of γ and candidates.
class VerdictPanel : public QWidget
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        ThresholdState& threshold;
    };

    explicit VerdictPanel(const Parts& parts, QWidget* parent = nullptr);

protected:
    void changeEvent(QEvent* event) override;

private:
    void addToolTips();
    void refresh();
    void showWaiting();
    void showTold(const ToldVerdict& told);
    void showClass(const Explanation& explanation, bool rejected);
    void showVerdict(const Explanation& explanation);
    void setVerdict(const QString& text, const QColor& colour);

    Parts m_parts;
    ElidedLabel* m_headline;
    QLabel* m_verdict;
    ElidedLabel* m_chance;
    ElidedLabel* m_classes;
    ElidedLabel* m_reason;
    ElidedLabel* m_choice;
    QLabel* m_details;
    QAction* m_choose = nullptr;
};

} // namespace apn
