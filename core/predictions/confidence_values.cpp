#include "core/predictions/confidence_values.h"

#include "core/files/file_io.h"
#include "core/sets/table_scores.h"

#include <algorithm>
#include <cmath>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {

ConfidenceValues::ConfidenceValues(const TableReader& table, const TableColumns& columns)
    : m_table(&table)
    , m_column(columns.confidence.value_or(0))
    , m_name(columns.confidenceName)
    , m_kind(columns.confidenceKind)
{
}

/// 1,234 is settled by another cell such as 12,5.
std::optional<double> ConfidenceValues::readAnyNumber()
{
    try {
        const std::optional<double> number = m_table->number(m_column);
        m_hasDecimalComma = m_hasDecimalComma || m_table->text(m_column).contains(u',');
        return number;
    } catch (const Error& error) {
        const std::optional<double> value = m_table->value(m_column);
        if (!value || !(std::abs(*value) < 1000)) {
            throw;
        }
        m_unsureComma = m_unsureComma.value_or(error);
        return value;
    }
}

std::optional<double> ConfidenceValues::read()
{
    std::optional<double> value = m_table->value(m_column);
    const bool inside = value >= 0 && value <= 1 + roundingPastOne;
    if (!value && m_table->text(m_column).startsWith(u'[')) {
        throw m_table->cellError(
            m_column, u"is a list"_s,
            u"Give each class a column of its own, or save the array with numpy.save."_s);
    }
    value = inside ? value : readAnyNumber();
    if (!value) {
        return std::nullopt;
    }
    if (m_kind == ValueKind::Percentages && (value < 0 || value > 100 * (1 + roundingPastOne))) {
        throw m_table->cellError(m_column, u"is not a number from 0 to 100"_s);
    }
    if (!inside && m_outside++ == 0) {
        m_firstOutside = m_table->cellError(
            m_column, u"is not a number from 0 to 1"_s,
            u"Write it as 0.85 or 85%. If the whole column is on another scale, give --values percentages, scores or ood-scores."_s);
    }
    ++m_count;
    m_least = std::min(m_least, *value);
    m_most = std::max(m_most, *value);
    return value;
}

ValueKind ConfidenceValues::kindOfValues(bool twoClasses, std::vector<std::string>& notes) const
{
    const QString& name = m_table->nameOf(m_column);
    if (m_kind == ValueKind::Probabilities && m_firstOutside) {
        throw Error(*m_firstOutside);
    }
    if (m_kind != ValueKind::Auto) {
        // Cells with a percent sign are divided as they are read.
        return m_kind == ValueKind::Percentages && !m_firstOutside ? ValueKind::Probabilities : m_kind;
    }
    if (m_name == ColumnName::OodScore) {
        throw fileError(
            m_table->path(),
            u"the column %1 is higher for OOD images in some tools, and lower in others"_s.arg(name),
            u"Give --values ood-scores if it is higher for them, and --values scores if it is lower."_s);
    }
    if (m_name == ColumnName::Logit) {
        return twoClasses ? ValueKind::Logits : ValueKind::Scores;
    }
    // 1 minus a sum can come out just below 0.
    if (!m_firstOutside || (m_most <= 1 + roundingPastOne && -m_least <= 1e-6 * m_most)) {
        return ValueKind::Probabilities;
    }
    const bool mayBePercent = m_least >= 0 && m_most <= 100 * (1 + roundingPastOne);
    const bool mostAreOutside = 2 * m_outside > m_count;
    if (mayBePercent &&
        (saysPercent(m_table->titles()[m_column]) || (m_name == ColumnName::Probability && mostAreOutside))) {
        notes.push_back(std::format("The column {} is read as percentages.", name.toStdString()));
        return ValueKind::Percentages;
    }
    const bool slips = m_outside < 3 || 10 * m_outside < m_count;
    if (m_name == ColumnName::Probability || (m_name == ColumnName::Confidence && slips)) {
        throw Error(*m_firstOutside);
    }
    if (m_name == ColumnName::Confidence && mayBePercent && m_most > 50) {
        throw fileError(
            m_table->path(),
            u"the column %1 runs up to %2, so it may hold percentages or raw scores"_s.arg(name).arg(m_most),
            u"Say which with --values percentages or --values scores."_s);
    }
    notes.push_back(
        std::format("The column {} is not all between 0 and 1, so it is read as a raw score that is higher "
                    "where the classifier is surer. --values says otherwise.",
                    name.toStdString()));
    return ValueKind::Scores;
}

ConfidenceKind ConfidenceValues::settle(std::span<ScoredImage> rows, bool twoClasses,
                                        std::vector<std::string>& notes) const
{
    if (m_unsureComma && !m_hasDecimalComma) {
        throw Error(*m_unsureComma);
    }
    const ValueKind kind = kindOfValues(twoClasses, notes);
    for (ScoredImage& row : rows) {
        double& value = row.confidence;
        if (!row.error.empty()) {
            continue;
        }
        if (kind == ValueKind::Logits) {
            value = 1 / (1 + std::exp(-value));
        } else if (kind >= ValueKind::Scores) {
            value = rawScoreOnUnitScale(kind == ValueKind::Scores ? value : -value);
        } else {
            value = std::clamp(kind == ValueKind::Percentages ? value / 100 : value, 0.0, 1.0);
        }
    }
    return kind >= ValueKind::Scores ? ConfidenceKind::RawScore : ConfidenceKind::Unstated;
}

} // namespace apn
