#include "ui/widgets/window/status_bar.h"

#include "ui/state/common/samples.h"
#include "ui/state/wiring/app_state.h"
#include "ui/widgets/common/elided_label.h"

namespace apn {
namespace {

QString sourceText(const Inspector& inspector)
{
    if (inspector.isBusy()) {
        return StatusBar::tr("Explaining…");
    }
    const Inspection& current = inspector.current();
    const Sample* sample = sampleAt(current.path);
    const QString size =
        StatusBar::tr("%1 × %2").arg(current.photo.size().width()).arg(current.photo.size().height());
    return current.path.isEmpty() ? size
                                  : size + u" · " + (sample != nullptr ? sample->credit : current.path);
}

QString modelText(const ModelRunner& runner)
{
    if (!runner.model()) {
        return {};
    }
    const QString name = StatusBar::tr("Model: %1").arg(QString::fromStdString(runner.model()->name));
    return runner.status() == ModelRunner::Status::Ready ? name + u" · " + runner.description() : name;
}

} // namespace

StatusBar::StatusBar(const AppState& state, QWidget* parent)
    : QStatusBar(parent)
{
    auto* source = new ElidedLabel(this);
    auto* model = new ElidedLabel(this);
    source->setSecondary(true);
    source->setContentsMargins(6, 0, 0, 0);
    model->setObjectName("modelAndDevice");
    model->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addPermanentWidget(source, 3);
    addPermanentWidget(model, 2);

    const auto showSource = [&state, source] { source->setText(sourceText(state.inspector)); };
    const auto showModel = [&state, model] { model->setText(modelText(state.runner)); };
    connect(&state.inspector, &Inspector::busyChanged, this, showSource);
    connect(&state.runner, &ModelRunner::modelRead, this, showModel);
    connect(&state.runner, &ModelRunner::statusChanged, this, showModel);
}

} // namespace apn
