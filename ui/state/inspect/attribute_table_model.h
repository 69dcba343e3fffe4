#pragma once

#include "core/explain/explanation.h"

#include <QAbstractTableModel>

namespace apn {

/// Every attribute with its confidence in the current image. A row's number is the attribute's index in the
/// model.
class AttributeTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t { RankColumn, NameColumn, ConfidenceColumn, ColumnCount };

    /// What to sort by: the rank from 0, the readable name, or the confidence as a number.
    static constexpr int sortRole = Qt::UserRole;
    /// The readable name and the dataset's own, in any column.
    static constexpr int searchRole = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    void setAttributes(const std::vector<std::string>& names, const std::vector<bool>& muted = {});
    /// With none, the attributes have no rank and no confidence.
    void setExplanation(const std::optional<Explanation>& explanation);

    /// The rows, in the given order and under a header, with tabs between cells. No cell reads as a formula.
    QString asText(const QList<int>& rows) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row
    {
        QString name;
        QString readableName;
        int rank = 0;
        double confidence = 0;
    };

    QVariant cell(const Row& row, int column, bool forDisplay) const;

    QList<Row> m_rows;
    bool m_explained = false;
};

} // namespace apn
