#include "ui/state/browser_model.h"

#include "core/domain/names.h"
#include "ui/figures/number_text.h"
#include "ui/figures/score_text.h"
#include "ui/state/plain_text.h"
#include "ui/state/workspace.h"

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr int tableColumns = static_cast<int>(SortKey::Tags) + 1;

QString nameAt(const std::vector<std::string>& names, std::int32_t index,
               std::string (*readable)(std::string_view))
{
    return index == noIndex ? QString() : QString::fromStdString(readable(names[index]));
}

} // namespace

BrowserModel::BrowserModel(const Workspace& workspace, QObject* parent)
    : QAbstractTableModel(parent)
    , m_workspace(&workspace)
{
    connect(&workspace.browse, &BrowseState::listingChanged, this, &BrowserModel::followListing);
    connect(&workspace.browse, &BrowseState::scoreChanged, this,
            [this] { emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1); });
}

int BrowserModel::rowsNeeded() const
{
    const int perRow = std::max(1, m_tilesPerRow);
    return (static_cast<int>(m_workspace->browse.listing().size()) + perRow - 1) / perRow;
}

void BrowserModel::setTilesPerRow(int count)
{
    if (count != m_tilesPerRow) {
        beginResetModel();
        m_tilesPerRow = count;
        m_rows = rowsNeeded();
        endResetModel();
    }
}

void BrowserModel::followListing()
{
    if (const int rows = rowsNeeded(); rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    } else if (rows < m_rows) {
        beginRemoveRows({}, rows, m_rows - 1);
        m_rows = rows;
        endRemoveRows();
    }
    if (m_rows > 0) {
        emit dataChanged(index(0, 0), index(m_rows - 1, columnCount() - 1));
    }
}

std::optional<std::size_t> BrowserModel::positionAt(const QModelIndex& index) const
{
    const auto position = static_cast<std::size_t>(
        m_tilesPerRow == 0 ? index.row() : (index.row() * m_tilesPerRow) + index.column());
    return index.isValid() && position < m_workspace->browse.listing().size() ? std::optional(position)
                                                                              : std::nullopt;
}

QModelIndex BrowserModel::indexAt(std::size_t position) const
{
    const auto place = static_cast<int>(position);
    return m_tilesPerRow == 0 ? index(place, 0) : index(place / m_tilesPerRow, place % m_tilesPerRow);
}

QStringList BrowserModel::columnNames()
{
    return {tr("File"),          tr("Confidence"), tr("Outcome"), tr("True class"), tr("Predicted class"),
            tr("Top attribute"), tr("Split"),      tr("Dataset"), tr("Tags")};
}

bool BrowserModel::isRejected(const Entry& entry) const
{
    const std::optional<double> tau = m_workspace->threshold.tau();
    return entry.readable && tau && isOod(entry.confidence, *tau);
}

QString BrowserModel::text(const Entry& entry, SortKey column) const
{
    const Catalogue& catalogue = *m_workspace->browse.listing().catalogue;
    switch (column) {
    case SortKey::Name:
        return QString::fromStdString(tagNameOf(*entry.image));
    case SortKey::Confidence:
        return entry.readable
                   ? confidenceText(entry.confidence) + (isRejected(entry) ? tr(" OOD") : QString())
                   : QString();
    case SortKey::Outcome:
        return entry.readable
                   ? QStringList{{}, tr("✓ right"), tr("✕ wrong")}.at(static_cast<int>(entry.correctness))
                   : QString::fromStdString(entry.image->error);
    case SortKey::TrueClass:
        return nameAt(catalogue.classes, entry.trueClass, readableClass);
    case SortKey::PredictedClass:
        return nameAt(catalogue.classes, entry.predictedClass, readableClass);
    case SortKey::TopAttribute:
        return nameAt(catalogue.attributes, entry.topAttribute, readableAttribute);
    case SortKey::Split:
        if (entry.use != Use::Reporting && entry.use != Use::TrainingSplit) {
            return QStringList{{}, tr("trained on"), tr("calibrated on"), tr("copy of training")}.at(
                static_cast<int>(entry.use));
        }
        return QStringList{entry.use == Use::Reporting ? QString() : tr("no split"), tr("training"),
                           tr("validation"), tr("test")}
            .at(static_cast<int>(entry.split));
    case SortKey::Set:
        return QString::fromStdString(catalogue.sets[entry.set].name);
    default:
        const OpenSet* set = m_workspace->setOf(entry);
        return set == nullptr
                   ? QString()
                   : QString::fromStdString(tagText(m_workspace->tags.of(set->request.path), *entry.image));
    }
}

QString BrowserModel::description(const Entry& entry) const
{
    QStringList lines;
    for (int column = 0; column < tableColumns; ++column) {
        if (const QString value = text(entry, static_cast<SortKey>(column)); !value.isEmpty()) {
            lines.append(headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + u": " + value);
        }
    }
    if (entry.readable && m_workspace->browse.score() != Score::Confidence) {
        lines.append(scoreName(Score::Confidence) + u": " + confidenceText(entry.image->confidence));
    }
    if (const std::optional<double> chance = entry.image->scores[Score::Chance];
        chance && m_workspace->browse.score() != Score::Chance &&
        m_workspace->threshold.chanceHolds(*entry.image)) {
        lines.append(scoreName(Score::Chance) + u": " + chanceText(*chance));
    }
    return lines.join(u'\n');
}

int BrowserModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_rows;
}

int BrowserModel::columnCount(const QModelIndex& parent) const
{
    if (parent.isValid()) {
        return 0;
    }
    return m_tilesPerRow == 0 ? tableColumns : m_tilesPerRow;
}

QVariant BrowserModel::data(const QModelIndex& index, int role) const
{
    const std::optional<std::size_t> position = positionAt(index);
    if (!position) {
        return {};
    }
    const Entry& entry = m_workspace->browse.listing().at(*position);
    if (role == Qt::DisplayRole) {
        return m_tilesPerRow == 0 ? text(entry, static_cast<SortKey>(index.column())) : description(entry);
    }
    return role == Qt::ToolTipRole ? plainToolTip(description(entry)) : QVariant();
}

QVariant BrowserModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    const Score score = m_workspace->browse.score();
    return section == static_cast<int>(SortKey::Confidence) && score != Score::Confidence
               ? scoreLabel(score)
               : columnNames().value(section);
}

} // namespace apn
