#pragma once

#include <QWidget>

class QToolButton;

namespace apn {

class BrowseState;
class ElidedLabel;

/// Names the filter that the numbers beside it were computed under, and clears it. It shows only while there
/// is one.
class FilterLabel : public QWidget
{
    Q_OBJECT

public:
    explicit FilterLabel(BrowseState& browse, QWidget* parent = nullptr);

    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ElidedLabel* m_text;
    QToolButton* m_clear;
};

/// Takes every criterion off but the split, or, if that is the only one, the split. Training images are thus
/// never let in by the way.
void clearFilter(BrowseState& browse);

} // namespace apn
