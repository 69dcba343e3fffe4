#pragma once

#include <QStatusBar>

namespace apn {

struct AppState;

/// Where the image is from, whether work is under way, and which model runs on which device.
class StatusBar : public QStatusBar
{
    Q_OBJECT

public:
    explicit StatusBar(const AppState& state, QWidget* parent = nullptr);
};

} // namespace apn
