#pragma once

#include "core/explain/class_evidence.h"
#include "ui/state/inspect/inspector.h"

#include <QAbstractTableModel>
#include <QImage>

namespace apn {

/// The attributes' terms of the inspected image's class against a rival, the largest first, each with a small
/// picture of its map.
class ContributionModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, ScoreColumn, ValueColumn, ColumnCount };
    static constexpr int iconSide = 36;

    explicit ContributionModel(const ModelRunner& runner, const Inspector& inspector,
                               QObject* parent = nullptr);

    /// Follows the inspection. Without a rival or an explanation it is empty.
    void setRival(std::optional<std::size_t> rival);
    const std::vector<Contribution>& terms() const { return m_terms; }

    /// The crop under one row's map or, with none, under the sum of all. For a user's classifier, which has
    /// no terms, it is under the class activation map.
    QImage picture(std::optional<int> row, int side) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const ModelRunner& m_runner;
    const Inspector& m_inspector;
    std::optional<std::size_t> m_rival;
    std::vector<Contribution> m_terms;
    mutable std::map<int, QImage> m_icons; ///< by row, once they have been shown
};

} // namespace apn
