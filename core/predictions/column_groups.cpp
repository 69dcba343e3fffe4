#include "core/predictions/column_groups.h"

#include "core/datasets/name_matching.h"
#include "core/files/csv_records.h"
#include "core/files/file_io.h"
#include "core/predictions/column_names.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

bool isClassNumber(const QString& name)
{
    return !name.isEmpty() && name.size() < 10 &&
           std::ranges::all_of(name, [](QChar letter) { return letter >= u'0' && letter <= u'9'; });
}

qsizetype countLabels(const QStringList& names, const GroupSearch& search)
{
    return std::ranges::count_if(names,
                                 [&](const QString& name) { return search.labels.contains(nameKey(name)); });
}

/// Without the words that they all start with, as in c0 and c1, or in resnet_cat and resnet_dog.
QStringList withoutCommonStart(QStringList titles)
{
    QStringView start = titles.front();
    for (const QString& title : std::as_const(titles)) {
        start = start.first(std::ranges::mismatch(start, title).in1 - start.begin());
    }
    while (!start.isEmpty() && start.back().isDigit()) {
        start.chop(1);
    }
    const auto endsInNumber = [&](const QString& title) { return isClassNumber(title.sliced(start.size())); };
    if (!std::ranges::all_of(std::as_const(titles), endsInNumber)) {
        while (!start.isEmpty() && start.back().isLetterOrNumber()) {
            start.chop(1);
        }
    }
    const qsizetype length = start.size();
    for (QString& title : titles) {
        title.remove(0, length);
    }
    return titles;
}

/// Of two columns or more each, in the order of their stems.
std::vector<ColumnGroup> groupsByStem(const GroupSearch& search, bool ofTruth)
{
    std::map<QString, std::array<Columns, 2>> byStem; // all, and the numbered ones
    for (const qsizetype column : search.unclaimed) {
        if (const std::optional<ClassTitle> title = classTitleOf(search.table->titles()[column]);
            title && title->isOfTruth == ofTruth &&
            title->className.compare(u"max", Qt::CaseInsensitive) != 0) {
            byStem[title->stem][0].push_back(column);
            if (isClassNumber(title->className)) {
                byStem[title->stem][1].push_back(column);
            }
        }
    }
    std::vector<ColumnGroup> groups;
    for (const auto& [all, numbered] : byStem | std::views::values) {
        // Such a column as prob_true is not one of the classes.
        const Columns summing = ofTruth ? Columns() : search.sample->summingToOne(all);
        if (const Columns& likely = 2 * numbered.size() > all.size() ? numbered : all; likely.size() > 1) {
            groups.push_back(
                groupOf(summing.empty() || numbered.size() == all.size() ? likely : summing, search));
        }
    }
    return groups;
}

/// With bare names and values that sum to nothing, only the labels vouch for a column.
ColumnGroup groupOfLabelNames(const GroupSearch& search)
{
    ColumnGroup group = groupOf(search.unclaimed, search);
    if (countLabels(group.classNames, search) < 2 || !search.sample->hasFractions(group.columns)) {
        return {};
    }
    const auto stray = std::ranges::find_if(std::as_const(group.classNames), [&](const QString& name) {
        return !search.labels.contains(nameKey(name));
    });
    if (stray != group.classNames.cend() && !group.isNumbered()) {
        group.doubt = fileError(
            search.table->path(),
            u"some columns are called as the labels are, but no row has the label %1, so that column may be no class"_s
                .arg(*stray),
            u"Name the classes' columns with --map classes=FIRST..LAST."_s);
    }
    return group;
}

std::optional<qsizetype> columnTitled(const QString& name, const TableReader& table)
{
    const qsizetype exact = table.titles().indexOf(name);
    return exact >= 0 ? std::optional(exact) : table.column({columnName(name)});
}

} // namespace

bool ColumnGroup::isNumbered() const
{
    return std::ranges::all_of(classNames, isClassNumber);
}

ColumnGroup groupOf(const Columns& columns, const GroupSearch& search)
{
    if (columns.empty()) {
        return {};
    }
    QStringList titles;
    QStringList parts;
    const std::optional<ClassTitle> first = classTitleOf(search.table->titles()[columns.front()]);
    for (const qsizetype column : columns) {
        const std::optional<ClassTitle> title =
            classTitleOf(titles.emplace_back(search.table->titles()[column]));
        if (first && title && title->stem == first->stem) {
            parts.append(title->className);
        }
    }
    const bool oneStem = first && parts.size() == titles.size();
    const std::array namings{oneStem ? parts : withoutCommonStart(titles), withoutCommonStart(titles),
                             titles};
    ColumnGroup group{.columns = columns,
                      .classNames = std::ranges::max(
                          namings, {}, [&](const QStringList& names) { return countLabels(names, search); }),
                      .kind = oneStem ? first->kind : ValueKind::Auto};
    if (group.isNumbered()) {
        std::vector<std::pair<int, qsizetype>> order;
        order.reserve(columns.size());
        for (qsizetype place = 0; place < titles.size(); ++place) {
            order.emplace_back(group.classNames[place].toInt(), place);
        }
        std::ranges::sort(order);
        const QStringList names = group.classNames;
        for (qsizetype place = 0; place < titles.size(); ++place) {
            // Columns that had no header are numbered by their place among themselves.
            const bool renumbered = oneStem && first->stem == u"value";
            group.columns[place] = columns[order[place].second];
            group.classNames[place] = renumbered ? QString::number(place) : names[order[place].second];
        }
    }
    return group;
}

ColumnGroup findClassColumns(const GroupSearch& search)
{
    const std::vector<ColumnGroup> groups = groupsByStem(search, false);
    for (const ValueKind kind : {ValueKind::Probabilities, ValueKind::Logits, ValueKind::Auto}) {
        for (const ColumnGroup& group : groups) {
            // A stem such as score may start any column's title.
            if (group.kind == kind &&
                (kind != ValueKind::Auto ||
                 (search.sample->hasFractions(group.columns) &&
                  (group.isNumbered() || countLabels(group.classNames, search) > 0 ||
                   search.sample->summingToOne(group.columns).size() == group.columns.size())))) {
                return group;
            }
        }
    }
    Columns others = search.unclaimed;
    std::erase_if(others, [&](qsizetype column) {
        return classTitleOf(search.table->titles()[column]).value_or(ClassTitle()).isOfTruth &&
               search.sample->holdsOnesAndZeros({&column, 1});
    });
    if (ColumnGroup group = groupOf(search.sample->summingToOne(others), search);
        !group.isEmpty() && !search.sample->holdsOnesAndZeros(group.columns)) {
        return group;
    }
    return groupOfLabelNames(search);
}

ColumnGroup findOneHotColumns(const GroupSearch& search, const ColumnGroup& classes)
{
    std::vector<ColumnGroup> groups = groupsByStem(search, true);
    Columns called;
    QSet<QString> keys;
    for (const QString& name : classes.classNames) {
        keys.insert(nameKey(name));
    }
    std::ranges::copy_if(search.unclaimed, std::back_inserter(called), [&](qsizetype column) {
        return keys.contains(nameKey(search.table->titles()[column]));
    });
    if (called.size() == classes.columns.size()) {
        groups.push_back(groupOf(called, search));
    }
    const auto found = std::ranges::find_if(groups, [&](const ColumnGroup& group) {
        return !group.isEmpty() && search.sample->holdsOnesAndZeros(group.columns);
    });
    return found == groups.end() ? ColumnGroup() : *found;
}

ColumnGroup columnsMeantBy(const QString& name, const GroupSearch& search)
{
    const TableReader& table = *search.table;
    if (const std::optional<qsizetype> column = columnTitled(name, table)) {
        return {.columns = {*column}};
    }
    Columns columns;
    const std::optional<qsizetype> first = columnTitled(name.section(u".."_s, 0, 0).trimmed(), table);
    if (const std::optional<qsizetype> last = columnTitled(name.section(u".."_s, 1).trimmed(), table);
        first && last) {
        columns.resize(std::abs(*last - *first) + 1);
        std::iota(columns.begin(), columns.end(), std::min(*first, *last));
        return groupOf(columns, search);
    }
    const QString start = name.section(u'*', 0, 0);
    const QString end = name.section(u'*', 1);
    for (qsizetype column = 0; column < table.titles().size(); ++column) {
        const QString& title = table.titles()[column];
        if (name.contains(u'*')
                ? title.startsWith(start, Qt::CaseInsensitive) && title.endsWith(end, Qt::CaseInsensitive)
                : title.startsWith(name + u'_') && isClassNumber(title.sliced(name.size() + 1))) {
            columns.push_back(column);
        }
    }
    return groupOf(columns, search);
}

} // namespace apn
