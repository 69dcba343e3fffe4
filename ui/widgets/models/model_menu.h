#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/common/task_runner.h"
#include "ui/state/common/thumbnails.h"
#include "ui/state/inspect/inspector.h"
#include "ui/state/wiring/exports.h"
#include "ui/state/wiring/model_shelf.h"

#include <QMenu>

namespace apn {

/// Switches between models, and leads to the ways of making and comparing them.
class ModelMenu : public QMenu
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        OpenSets& openSets;
        ThresholdState& threshold;
        Thumbnails& thumbnails;
        TaskRunner& tasks;
        Exports& exports;
        ModelShelf& models;
        std::function<void(const QStringList&)> open;
    };

    ModelMenu(Parts parts, QWidget* parent);

private:
    void fill(QMenu& menu, const std::function<void(const QString&)>& onChosen, bool withCurrent);

    Parts m_parts;
};

} // namespace apn
