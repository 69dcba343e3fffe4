#pragma once

#include "core/sets/evaluation.h"

#include <QAbstractTableModel>

namespace apn {

/// The measurements under a heading per group, each with its value, its interval, and its definition as a
/// tooltip.
class MetricsTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, ValueColumn, IntervalColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setMeasurements(const Analysis& analysis, const Measurements& measurements, std::size_t bins);
    /// With tabs between the cells, and numbers in full.
    QString asText() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row
    {
        QString name;
        std::optional<Metric> metric; ///< absent for a heading
        Measurement measurement;
    };

    QList<Row> m_rows;
};

} // namespace apn
