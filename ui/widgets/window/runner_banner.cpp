#include "ui/widgets/window/runner_banner.h"

#include "ui/state/inspect/model_runner.h"
#include "ui/widgets/common/file_dialogs.h"

#include <QProgressBar>
#include <QPushButton>

namespace apn {

RunnerBanner::RunnerBanner(ModelRunner& runner, QWidget* parent)
    : Banner(parent)
    , m_runner(&runner)
    , m_progress(new QProgressBar(this))
    , m_cancel(addButton(tr("Cancel"), tr("Stop the download, for example to use a copy that you have")))
    , m_locate(addButton(tr("Locate file…"), tr("Point to a copy of the backbone's model.safetensors")))
    , m_retry(addButton(tr("Try again"), tr("Load the model again")))
{
    m_locate->setObjectName("locateBackbone");
    m_retry->setObjectName("retry");
    m_cancel->setObjectName("cancelDownload");
    m_progress->setAccessibleName(tr("Download progress"));
    m_progress->setFormat(tr("%v of %m MB"));
    m_progress->setFixedWidth(160);
    addControl(m_progress);
    addControl(m_cancel);

    connect(m_cancel, &QPushButton::clicked, m_runner, &ModelRunner::cancelDownload);
    connect(m_locate, &QPushButton::clicked, this, &RunnerBanner::locateBackbone);
    connect(m_retry, &QPushButton::clicked, this, [this] { m_runner->load(); });
    connect(m_runner, &ModelRunner::statusChanged, this, &RunnerBanner::showStatus);
    connect(m_runner, &ModelRunner::downloading, this, &RunnerBanner::showDownload);
    showStatus();
}

void RunnerBanner::showStatus()
{
    m_progress->hide();
    m_cancel->hide();
    m_locate->setVisible(m_runner->status() == ModelRunner::Status::NeedsBackbone);
    m_retry->show();
    setMessage(m_runner->problem());
}

void RunnerBanner::showDownload(qint64 receivedBytes, qint64 totalBytes)
{
    const auto megabytes = [](qint64 bytes) { return qRound(static_cast<double>(bytes) / 1e6); };
    m_progress->setMaximum(megabytes(totalBytes));
    m_progress->setValue(megabytes(receivedBytes));
    m_progress->show();
    m_cancel->show();
    m_locate->hide();
    m_retry->hide();
    const std::string name = m_runner->model()->hubBackbone.value_or(HubFile()).name;
    setMessage(tr("Downloading the backbone %1. This happens once.").arg(QString::fromStdString(name)),
               Tone::Information);
}

void RunnerBanner::locateBackbone()
{
    chooseFiles(this, tr("Locate the Backbone"), tr("Weights (*.safetensors)"),
                [this](const QStringList& paths) { m_runner->load(paths.front()); });
}

} // namespace apn
