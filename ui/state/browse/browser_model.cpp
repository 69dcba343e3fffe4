#include "ui/state/browse/browser_model.h"

#include "core/base/names.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/common/plain_text.h"

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QString nameAt(const std::vector<std::string>& names, std::int32_t index,
               std::string (*readable)(std::string_view))
{
    return index == noIndex ? QString() : QString::fromStdString(readable(names[index]));
}

} // namespace

BrowserModel::BrowserModel(const Parts& parts, QObject* parent)
    : QAbstractTableModel(parent)
    , m_parts(parts)
{
    connect(&m_parts.browse, &BrowseState::listingChanged, this, &BrowserModel::followListing);
    connect(&m_parts.browse, &BrowseState::scoreChanged, this,
            [this] { emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1); });
}

int BrowserModel::rowsNeeded() const
{
    const int perRow = std::max(1, m_tilesPerRow);
    return (static_cast<int>(m_parts.browse.listing().size()) + perRow - 1) / perRow;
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
    return index.isValid() && position < m_parts.browse.listing().size() ? std::optional(position)
                                                                         : std::nullopt;
}

QModelIndex BrowserModel::indexAt(std::size_t position) const
{
    const auto place = static_cast<int>(position);
    return m_tilesPerRow == 0 ? index(place, 0) : index(place / m_tilesPerRow, place % m_tilesPerRow);
}

bool BrowserModel::isRejected(const RankedRow& entry) const
{
    const std::optional<double> tau = m_parts.threshold.tau();
    return entry.readable && tau && isOod(entry.unitScore, *tau);
}

QString BrowserModel::editText(const RankedRow& entry)
{
    return QStringList{{}, tr("accepted"), tr("relabelled"), tr("excluded")}.at(static_cast<int>(entry.edit));
}

QString BrowserModel::text(const RankedRow& entry, SortKey column) const
{
    const RankedImages& ranking = *m_parts.browse.listing().ranking;
    switch (column) {
    case SortKey::Name:
        return QString::fromStdString(editName(*entry.image));
    case SortKey::Confidence:
        return entry.readable ? confidenceText(entry.unitScore) + (isRejected(entry) ? tr(" OOD") : QString())
                              : QString();
    case SortKey::Outcome:
        return entry.readable
                   ? QStringList{{}, tr("✓ right"), tr("✕ wrong")}.at(static_cast<int>(entry.correctness))
                   : QString::fromStdString(entry.image->error);
    case SortKey::TrueClass:
        return nameAt(ranking.classes, entry.trueClass, readableClass);
    case SortKey::PredictedClass:
        return nameAt(ranking.classes, entry.predictedClass, readableClass);
    case SortKey::TopAttribute:
        return nameAt(ranking.attributes, entry.topAttribute, readableAttribute);
    case SortKey::Split:
        if (entry.use != Use::Reporting && entry.use != Use::TrainingSplit) {
            return QStringList{{}, tr("trained on"), tr("calibrated on"), tr("copy of training")}.at(
                static_cast<int>(entry.use));
        }
        return QStringList{entry.use == Use::Reporting ? QString() : tr("no split"), tr("training"),
                           tr("validation"), tr("test")}
            .at(static_cast<int>(entry.split));
    case SortKey::Set:
        return QString::fromStdString(ranking.sets[entry.set].name);
    default:
        const OpenSet* set = m_parts.browse.setOf(entry);
        return set == nullptr
                   ? QString()
                   : QString::fromStdString(tagText(m_parts.tags.of(set->request.path), *entry.image));
    }
}

QString BrowserModel::description(const RankedRow& entry) const
{
    QStringList lines;
    for (int column = 0; column < std::ssize(choicesOf<SortKey>()); ++column) {
        if (const QString value = text(entry, keyAt(column)); !value.isEmpty()) {
            lines.append(headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + u": " + value);
        }
    }
    if (entry.readable && m_parts.browse.score() != Score::Confidence) {
        lines.append(scoreName(Score::Confidence) + u": " + confidenceText(entry.image->confidence));
    }
    if (const std::optional<double> chance = entry.image->scores[Score::Chance];
        chance && m_parts.browse.score() != Score::Chance && m_parts.threshold.chanceHolds(*entry.image)) {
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
    return m_tilesPerRow == 0 ? static_cast<int>(choicesOf<SortKey>().size()) : m_tilesPerRow;
}

QVariant BrowserModel::data(const QModelIndex& index, int role) const
{
    const std::optional<std::size_t> position = positionAt(index);
    if (!position) {
        return {};
    }
    const RankedRow& entry = m_parts.browse.listing().at(*position);
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    QStringList words{QString::fromStdString(m_parts.browse.listing().remarkAt(*position).text),
                      editText(entry)};
    words.removeAll(QString());
    if (role == Qt::DisplayRole && m_tilesPerRow == 0) {
        const SortKey key = keyAt(index.column());
        return key == SortKey::TrueClass && !words.isEmpty()
                   ? tr("%1 (%2)").arg(text(entry, key), words.join(u", "))
                   : text(entry, key);
    }
    const QString all = (words << description(entry)).join(u'\n');
    return role == Qt::DisplayRole ? all : plainToolTip(all);
}

QVariant BrowserModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    const Score score = m_parts.browse.score();
    if (section < 0 || section >= std::ssize(choicesOf<SortKey>())) {
        return {};
    }
    return keyAt(section) == SortKey::Confidence && score != Score::Confidence
               ? scoreLabel(score)
               : choiceOf(keyAt(section)).label();
}

} // namespace apn
