#pragma once

#include <QLabel>

namespace apn {

/// One line of plain text that ends in "…" where it does not fit, and then shows in full as its tooltip.
/// It never widens its layout, so the window does not shift from image to image.
class ElidedLabel : public QLabel
{
    Q_OBJECT

public:
    explicit ElidedLabel(QWidget* parent = nullptr);

    /// Draws it in secondaryText().
    void setSecondary(bool secondary);
    QSize minimumSizeHint() const override;
    QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    bool m_secondary = false;
};

} // namespace apn
