#include "ui/state/inspect/contribution_model.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_scene.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/signed_map.h"
#include "ui/state/common/plain_text.h"

#include <QGuiApplication>
#include <QPainter>

namespace apn {

ContributionModel::ContributionModel(const ModelRunner& runner, const Inspector& inspector, QObject* parent)
    : QAbstractTableModel(parent)
    , m_runner(runner)
    , m_inspector(inspector)
{
}

void ContributionModel::setRival(std::optional<std::size_t> rival)
{
    const std::optional<Explanation>& explanation = m_inspector.current().explanation;
    beginResetModel();
    m_icons.clear();
    m_rival = rival;
    m_terms = explanation && rival ? contributions(*explanation, m_runner.model()->classes,
                                                   explanation->predictedClass(), *rival)
                                   : std::vector<Contribution>();
    endResetModel();
}

QImage ContributionModel::picture(std::optional<int> row, int side) const
{
    const Inspection& current = m_inspector.current();
    if (!current.explanation || !m_rival ||
        (m_terms.empty() && current.explanation->output.activations.rows == 0)) {
        return {};
    }
    const std::span<const Contribution> shown = row ? std::span(m_terms).subspan(*row, 1) : m_terms;
    const Heatmap sum =
        shown.empty() ? activationMap(*current.explanation, current.explanation->predictedClass(), m_rival)
                      : contributionMap(*current.explanation, shown);
    const double ratio = qGuiApp->devicePixelRatio();
    QImage crop(QSize(side, side) * ratio, QImage::Format_RGB32);
    QPainter painter(&crop);
    current.photo.drawPart(painter, cropRect(current.explanation->crop), crop.rect());
    painter.end();
    QImage result = withSignedMap(crop, sum);
    result.setDevicePixelRatio(ratio);
    return result;
}

int ContributionModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_terms.size());
}

int ContributionModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ContributionModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Contribution& term = m_terms[index.row()];
    const QString name = m_runner.attributeName(term.attribute);
    switch (role) {
    case Qt::DisplayRole:
        return QStringList{name, signedText(term.score), signedText(term.value())}.at(index.column());
    case Qt::DecorationRole:
        if (index.column() != NameColumn) {
            return {};
        }
        if (!m_icons.contains(index.row())) {
            m_icons.emplace(index.row(), picture(index.row(), iconSide));
        }
        return m_icons.at(index.row());
    case Qt::BackgroundRole: {
        QColor tint = signColour(term.value() >= 0);
        tint.setAlphaF(static_cast<float>(0.6 * std::abs(term.value()) /
                                          std::max(std::abs(m_terms.front().value()), 1e-30)));
        return index.column() == ValueColumn ? QVariant(tint) : QVariant();
    }
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter |
                                   (index.column() == NameColumn ? Qt::AlignLeft : Qt::AlignRight));
    case Qt::ToolTipRole:
        return plainToolTip(
            (term.weight >= 0
                 ? tr("%1\nThe class has more of it than its rival, by %2.\nThe image's score for it is %3.")
                 : tr("%1\nThe class has less of it than its rival, by %2.\nThe image's score for it is %3."))
                .arg(name, confidenceText(std::abs(term.weight)), signedText(term.score)));
    default:
        return {};
    }
}

QVariant ContributionModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole) {
        return QStringList{tr("Each small picture has its own colour scale"),
                           tr("The attribute score: how strongly the class head finds the attribute in this "
                              "image. Below 0, it finds that the attribute is absent"),
                           tr("How much the attribute counts for the predicted class (above 0) or for the "
                              "rival (below 0), in logits")}
            .value(section);
    }
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Attribute"), tr("Score"), tr("Adds")}.value(section)
               : QVariant();
}

} // namespace apn
