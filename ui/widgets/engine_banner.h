#pragma once

#include "ui/widgets/banner.h"

class QProgressBar;

namespace apn {

class Engine;

/// Shows the backbone's download, or why the model cannot start and what the user can do about it.
class EngineBanner : public Banner
{
    Q_OBJECT

public:
    explicit EngineBanner(Engine& engine, QWidget* parent = nullptr);

private:
    void showStatus();
    void showDownload(qint64 receivedBytes, qint64 totalBytes);
    void locateBackbone();

    Engine* m_engine;
    QProgressBar* m_progress;
    QPushButton* m_cancel;
    QPushButton* m_locate;
    QPushButton* m_retry;
};

} // namespace apn
