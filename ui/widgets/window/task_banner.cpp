#include "ui/widgets/window/task_banner.h"

#include "ui/state/common/task_runner.h"

#include <QProgressBar>
#include <QPushButton>

namespace apn {

TaskBanner::TaskBanner(TaskRunner& tasks, QWidget* parent)
    : Banner(parent)
{
    auto* progress = new QProgressBar(this);
    progress->setAccessibleName(tr("Progress"));
    progress->setFixedWidth(140);
    addControl(progress);
    QPushButton* cancel = addButton(tr("Cancel"), tr("Stop this"));
    QPushButton* dismiss = addButton(tr("Dismiss"), tr("Hide this message"));
    connect(cancel, &QPushButton::clicked, &tasks, &TaskRunner::cancel);
    connect(dismiss, &QPushButton::clicked, &tasks, [&tasks] { tasks.tell({}); });

    const auto refresh = [=, this, &tasks] {
        const Progress& state = tasks.progress();
        progress->setVisible(tasks.isRunning());
        progress->setMaximum(state.total > 0 ? 100 : 0);
        progress->setValue(state.total > 0 ? static_cast<int>(100 * state.done / state.total) : 0);
        cancel->setVisible(tasks.isRunning());
        dismiss->setVisible(!tasks.message().isEmpty());
        const QString stage = tasks.isRunning() ? QString::fromStdString(state.stage) + u"… " : QString();
        setMessage(stage + tasks.message(), tasks.isProblem() ? Tone::Problem : Tone::Information);
    };
    connect(&tasks, &TaskRunner::changed, this, refresh);
    refresh();
}

} // namespace apn
