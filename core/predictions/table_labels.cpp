#include "core/predictions/table_labels.h"

#include "core/datasets/name_matching.h"
#include "core/files/csv_cells.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* settlingAdvice =
    "Spell the two columns alike, or add a column called correct, with 1 or 0.";
constexpr const char* namingAdvice = "Give the names of class 0, class 1 and so on with --class-names FILE.";

std::optional<double> numberIn(const QString& text)
{
    const std::optional<double> number = text.endsWith(u'%') ? std::nullopt : numberFromCell(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

/// What two programs' spellings of one class have in common. pandas writes 3 as 3.0 in a column with a gap.
QString looseKey(const QString& cell)
{
    static const QRegularExpression whole(uR"(^\+?(-?\d+)([.,]0+)?$)"_s);
    static const QRegularExpression exponent(
        uR"(^-?\d[.,]\d+e[+-]\d+$)"_s); // as numpy.savetxt writes any number
    QString text = keywordOf(cell);
    if (const std::optional<double> number = numberIn(text)) {
        return text.contains(exponent) ? QString::number(*number, 'g', 15) : text.replace(whole, uR"(\1)"_s);
    }
    return nameKey(text);
}

/// These are classes where the classifier predicts them.
bool mayStandForNone(const QString& text)
{
    return text == u"None" || text == u"?" || numberIn(text) == -1 || numberIn(text) == -100;
}

/// Whether the rows are right far more often if one column counts from 1 and the other from 0.
bool isOffByOne(std::span<const ScoredImage> rows, const std::vector<std::optional<double>>& numbers)
{
    std::map<double, std::size_t> byDifference;
    std::size_t count = 0;
    std::array<std::set<double>, 2> values;
    for (const ScoredImage& row : rows) {
        if (row.trueClass != noIndex && row.predictedClass != noIndex) {
            const std::optional<double> truth = numbers[row.trueClass];
            const std::optional<double> predicted = numbers[row.predictedClass];
            if (!truth || !predicted) {
                return false;
            }
            ++byDifference[*truth - *predicted];
            values[0].insert(*truth);
            values[1].insert(*predicted);
            ++count;
        }
    }
    const double shift = count < 10 ? 0 : *values[0].begin() - *values[1].begin();
    return std::abs(shift) == 1 && *values[0].rbegin() - *values[1].rbegin() == shift &&
           2 * byDifference[shift] > count;
}

} // namespace

std::int32_t TableLabels::add(const QString& cell, Column column)
{
    if (cell.isEmpty()) {
        return noIndex;
    }
    auto known = m_bySpelling.constFind(cell);
    if (known == m_bySpelling.cend()) {
        const QString text = keywordOf(cell);
        if (!isMissingValue(cell) && !m_byText.contains(text)) {
            m_byText.insert(text, static_cast<std::int32_t>(m_labels.size()));
            m_labels.push_back({.text = cell});
        }
        known = m_bySpelling.insert(cell, isMissingValue(cell) ? noIndex : m_byText.value(text));
    }
    if (*known != noIndex) {
        m_labels[*known].inColumn.at(static_cast<std::size_t>(column)) = true;
    }
    return *known;
}

bool TableLabels::has(const QString& cell) const
{
    return m_byText.contains(keywordOf(cell));
}

void TableLabels::join()
{
    QHash<QString, std::vector<Label*>> alike;
    QSet<QString> truths;
    for (Label& label : m_labels) {
        alike[looseKey(label.text)].push_back(&label);
        if (label.isIn(Column::Truth)) {
            truths.insert(looseKey(label.text));
        }
    }
    m_signed = truths.size() == 2 && truths.contains(u"-1"_s) && truths.contains(u"1"_s);
    for (Label& label : m_labels) {
        const std::vector<Label*>& group = alike[looseKey(label.text)];
        const auto countIn = [&](Column column) {
            return std::ranges::count_if(group, [column](const Label* one) { return one->isIn(column); });
        };
        if (mayStandForNone(label.text) && countIn(Column::Prediction) == 0 && !m_signed) {
            m_takenForNone.append(label.text);
            continue;
        }
        // A column that has two of the spellings tells them apart. With 3 and 3.0 it takes both columns,
        // since joined tables mix those.
        const auto [fewer, more] = std::minmax({countIn(Column::Truth), countIn(Column::Prediction)});
        const std::int32_t first = group.front()->joined;
        if (first != noIndex && (numberIn(label.text) ? fewer : more) <= 1) {
            label.joined = first;
        } else {
            label.joined = static_cast<std::int32_t>(m_classNames.size());
            m_classNames.push_back(label.text.toStdString());
        }
    }
}

std::optional<Error> TableLabels::respeltNumbers() const
{
    std::map<double, std::vector<const Label*>> byValue;
    for (const Label& label : m_labels) {
        if (const std::optional<double> number = numberIn(label.text); number && label.joined != noIndex) {
            byValue[*number].push_back(&label);
        }
    }
    std::optional<Error> fault;
    for (const std::vector<const Label*>& labels : byValue | std::views::values) {
        if (labels.size() < 2 || labels.front()->joined == labels.back()->joined) {
            continue;
        }
        const auto shareAColumn = [&](Column column) {
            return std::ranges::count_if(labels, [column](const Label* one) { return one->isIn(column); }) >
                   1;
        };
        if (shareAColumn(Column::Truth) || shareAColumn(Column::Prediction)) {
            return std::nullopt; // so spellings matter in this table
        }
        fault = Error(
            {},
            std::format(
                R"(one column of labels has "{}" and the other "{}", which may be one number or two classes)",
                labels.front()->text.toStdString(), labels.back()->text.toStdString()),
            settlingAdvice);
    }
    return fault;
}

std::optional<Error> TableLabels::fault(std::span<const ScoredImage> rows) const
{
    std::array<std::set<std::int32_t>, 2> used;
    std::size_t compared = 0;
    for (const ScoredImage& row : rows) {
        if (row.trueClass != noIndex && row.predictedClass != noIndex) {
            used[0].insert(row.trueClass);
            used[1].insert(row.predictedClass);
            ++compared;
        }
    }
    if (compared == 0) {
        return std::nullopt;
    }
    if (std::optional<Error> respelt = respeltNumbers()) {
        return respelt;
    }
    std::vector<std::optional<double>> numbers;
    std::ranges::transform(m_classNames, std::back_inserter(numbers), numberIn, QString::fromStdString);
    if (std::ranges::none_of(used[0], [&](std::int32_t index) { return used[1].contains(index); })) {
        const auto isNumber = [&](std::int32_t index) { return numbers[index].has_value(); };
        const bool mixed = std::ranges::all_of(used[0], isNumber) != std::ranges::all_of(used[1], isNumber);
        if (mixed || (compared >= 10 && used[0].size() > 1)) {
            return Error(
                {},
                std::format(
                    R"(the true labels, such as "{}", and the predictions, such as "{}", have no class in common{})",
                    m_classNames[*used[0].begin()], m_classNames[*used[1].begin()],
                    mixed ? ": one column has numbers and the other names" : ""),
                std::string(settlingAdvice) +
                    (mixed ? std::string(
                                 " Or give the names of class 0, class 1 and so on with --class-names FILE.")
                           : ""));
        }
    }
    if (m_signed && std::ranges::none_of(used[1], [&](std::int32_t index) { return numbers[index] == -1; })) {
        return Error({},
                     "the true labels are -1 and 1, and -1 is never predicted, so it may be a class or stand "
                     "for no label",
                     "Add a column called correct, with 1 or 0, and empty where there is no label.");
    }
    if (isOffByOne(rows, numbers)) {
        return Error({}, "one column of labels seems to count the classes from 0, and the other from 1",
                     settlingAdvice);
    }
    return std::nullopt;
}

std::optional<Error> TableLabels::faultAgainstColumns(std::span<const ScoredImage> rows,
                                                      std::size_t columns) const
{
    std::map<std::size_t, std::size_t> counts; // by true class
    std::size_t labelled = 0;
    std::size_t strays = 0;
    for (const ScoredImage& row : rows) {
        if (row.trueClass != noIndex) {
            ++counts[row.trueClass];
            ++labelled;
            strays += std::cmp_less(row.trueClass, columns) ? 0 : 1;
        }
    }
    if (strays == 0) {
        return std::nullopt;
    }
    const auto numberOf = [this](std::size_t index) {
        return numberIn(QString::fromStdString(m_classNames[index]));
    };
    const std::size_t stray = counts.rbegin()->first;
    const std::optional<double> first = numberOf(0);
    const std::optional<double> last = numberOf(columns - 1);
    if (first && last &&
        ((numberOf(stray) == *last + 1 && !counts.contains(0)) ||
         (numberOf(stray) == *first - 1 && !counts.contains(columns - 1)))) {
        return Error(
            {},
            std::format("the classes' columns count from {}, and the true labels seem to count from {}",
                        *first, numberOf(stray) > *last ? *first + 1 : *first - 1),
            "Give the label of each column, in order, with --class-names FILE.");
    }
    if (2 * strays > labelled) {
        return Error(
            {},
            std::format(R"(the true labels, such as "{}", do not match the classes' columns, such as "{}"{})",
                        m_classNames[stray], m_classNames[0],
                        numberOf(stray).has_value() != first.has_value()
                            ? ": one has numbers and the other names"
                            : ""),
            namingAdvice);
    }
    return std::nullopt;
}

} // namespace apn
