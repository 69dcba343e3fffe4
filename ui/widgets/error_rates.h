#pragma once

#include <QWidget>

namespace apn {

struct Workspace;

/// How many images of each set τ accepts and rejects, and the share that is wrong. Its rows are also the
/// legend of the distributions.
class ErrorRates : public QWidget
{
    Q_OBJECT

public:
    explicit ErrorRates(const Workspace& workspace, QWidget* parent = nullptr);

    /// For each set: its name, the accepted, the rejected, and the error rate.
    const QList<QStringList>& rows() const { return m_rows; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    int rowHeight() const { return fontMetrics().height() + 1; }

    const Workspace* m_workspace;
    QList<QStringList> m_rows;
};

} // namespace apn
