#pragma once

#include <QSlider>

namespace apn {

/// A horizontal slider that keeps the arrow keys while it has the focus. Elsewhere they step through the
/// folder.
class Slider : public QSlider
{
    Q_OBJECT

public:
    explicit Slider(QWidget* parent = nullptr);

protected:
    bool event(QEvent* event) override;
};

} // namespace apn
