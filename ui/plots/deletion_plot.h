#pragma once

#include "core/explain/deletion.h"
#include "ui/plots/themed_plot.h"

namespace apn {

/// p(x) against the share of cells that are masked: the hottest first, and at random.
class DeletionPlot : public ThemedPlot
{
    Q_OBJECT

public:
    explicit DeletionPlot(QWidget* parent = nullptr);

    /// `whenEmpty` is shown in place of a check without steps.
    void setCheck(const DeletionCheck& check, const QString& whenEmpty);

protected:
    void styleContent() override;

private:
    QCPGraph* m_hottest;
    QCPGraph* m_random;
};

} // namespace apn
