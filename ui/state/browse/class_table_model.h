#pragma once

#include "core/sets/analysis.h"

#include <QAbstractTableModel>

namespace apn {

/// A row for each true class of an analysis.
class ClassTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        NameColumn,
        CountColumn,
        AccuracyColumn,
        ConfidenceColumn,
        MistakeColumn,
        ColumnCount
    };

    static constexpr int sortRole = Qt::UserRole;
    /// The dataset's own name for the class, in any column.
    static constexpr int classRole = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    void setAnalysis(const std::shared_ptr<const Analysis>& analysis);
    /// Sets this class's row in bold, as that of the current image.
    void markClass(const std::string& name);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QVariant cell(const ClassSummary& summary, int column, bool forDisplay) const;
    void announceAll();

    std::shared_ptr<const Analysis> m_analysis = std::make_shared<const Analysis>();
    std::string m_marked;
};

} // namespace apn
