#pragma once

#include <QWidget>

namespace apn {

class ThresholdState;

/// What τ gets wrong in each stored set of images. Its rows are also the legend of the CDFs.
class ErrorRates : public QWidget
{
    Q_OBJECT

public:
    struct Row
    {
        QString set;
        QString rate;
    };

    explicit ErrorRates(const ThresholdState& threshold, QWidget* parent = nullptr);

    const QList<Row>& rows() const { return m_rows; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    int rowHeight() const { return fontMetrics().height() + 2; }

    const ThresholdState* m_threshold;
    QList<Row> m_rows;
};

} // namespace apn
