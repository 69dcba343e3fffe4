#pragma once

#include "ui/state/browse/threshold_state.h"

#include <QWidget>

namespace apn {

/// How many images of each set τ accepts and rejects, and the share that is wrong. Its rows are also the
/// legend of the distributions.
class ErrorRates : public QWidget
{
    Q_OBJECT

public:
    ErrorRates(const BrowseState& browse, const ThresholdState& threshold, QWidget* parent = nullptr);

    /// For each set: its name, the accepted, the rejected, and the error rate.
    const QList<QStringList>& rows() const { return m_rows; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    int rowHeight() const { return fontMetrics().height() + 1; }

    const BrowseState& m_browse;
    const ThresholdState& m_threshold;
    QList<QStringList> m_rows;
};

} // namespace apn
