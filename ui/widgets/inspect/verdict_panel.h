#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/inspect/inspector.h"

#include <QWidget>

class QLabel;

namespace apn {

class ElidedLabel;
struct Explanation;

/// The predicted class and its runners-up, the confidence, and the OOD verdict, in words.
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
    void refresh();
    void showWaiting();
    void showTold(const ToldVerdict& told);
    void showVerdict(const Explanation& explanation);
    void setVerdict(const QString& text, const QColor& colour);

    Parts m_parts;
    ElidedLabel* m_headline;
    QLabel* m_verdict;
    ElidedLabel* m_chance;
    ElidedLabel* m_reason;
    ElidedLabel* m_classes;
};

} // namespace apn
