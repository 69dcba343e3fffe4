#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/common/task_runner.h"
#include "ui/state/inspect/model_runner.h"

#include <QMenu>

namespace apn {

/// The ways to choose τ by a rule, and to keep it in the model.
class TauMenu : public QMenu
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        BrowseState& browse;
        ThresholdState& threshold;
        TaskRunner& tasks;
    };

    TauMenu(const Parts& parts, QWidget* parent);

private:
    void askForRate();
    void report(const QString& problem);
    void save();

    Parts m_parts;
};

} // namespace apn
