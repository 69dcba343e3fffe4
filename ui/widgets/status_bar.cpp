#include "ui/widgets/status_bar.h"

#include "ui/state/samples.h"
#include "ui/state/workspace.h"
#include "ui/widgets/elided_label.h"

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

QString modelText(const Engine& engine)
{
    if (!engine.model()) {
        return {};
    }
    const QString name = StatusBar::tr("Model: %1").arg(QString::fromStdString(engine.model()->name));
    return engine.status() == Engine::Status::Ready ? name + u" · " + engine.description() : name;
}

} // namespace

StatusBar::StatusBar(const Workspace& workspace, QWidget* parent)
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

    const auto showSource = [&workspace, source] { source->setText(sourceText(workspace.inspector)); };
    const auto showModel = [&workspace, model] { model->setText(modelText(workspace.engine)); };
    connect(&workspace.inspector, &Inspector::busyChanged, this, showSource);
    connect(&workspace.engine, &Engine::modelRead, this, showModel);
    connect(&workspace.engine, &Engine::statusChanged, this, showModel);
}

} // namespace apn
