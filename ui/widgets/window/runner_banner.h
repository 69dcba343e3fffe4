#pragma once

#include "ui/widgets/common/banner.h"

class QProgressBar;

namespace apn {

class ModelRunner;

/// Shows the backbone's download, or why the model cannot start and what the user can do about it.
class RunnerBanner : public Banner
{
    Q_OBJECT

public:
    explicit RunnerBanner(ModelRunner& runner, QWidget* parent = nullptr);

private:
    void showStatus();
    void showDownload(qint64 receivedBytes, qint64 totalBytes);
    void locateBackbone();

    ModelRunner* m_runner;
    QProgressBar* m_progress;
    QPushButton* m_cancel;
    QPushButton* m_locate;
    QPushButton* m_retry;
};

} // namespace apn
