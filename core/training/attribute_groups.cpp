#include "core/training/attribute_groups.h"

#include "core/datasets/name_matching.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"

#include <QFileInfo>

#include <map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

std::vector<QString> groupsInTable(std::span<const std::string> attributeNames, const QString& path)
{
    constexpr qint64 maxBytes = qint64{1} << 20;
    if (QFileInfo(path).size() > maxBytes) {
        throw fileError(path, u"the file is larger than the limit of %1 MiB"_s.arg(maxBytes >> 20));
    }
    const QStringList groupColumns{u"group"_s, u"attribute_group"_s, u"group_name"_s, u"part"_s};
    CsvReader table(path, groupColumns);
    const std::optional<qsizetype> attributeColumn =
        table.column({u"attribute"_s, u"attribute_name"_s, u"name"_s});
    const std::optional<qsizetype> groupColumn = table.column(groupColumns);
    if (!attributeColumn) {
        throw table.error(u"the header has no column called attribute"_s);
    }
    std::vector<std::string> names;
    std::vector<QString> listedGroups;
    while (table.next()) {
        if (names.emplace_back(table.text(attributeColumn).simplified().toStdString()).empty()) {
            throw table.error(u"the row has no attribute"_s);
        }
        listedGroups.push_back(columnName(table.text(groupColumn)));
    }
    if (names.empty()) {
        throw fileError(path, u"the table has no rows"_s);
    }
    const std::vector<std::size_t> places =
        matchNames(names, attributeNames, path, u"the dataset lacks the attributes"_s);
    std::vector<QString> groups(attributeNames.size());
    for (std::size_t row = 0; row < places.size(); ++row) {
        QString& group = groups[places[row]];
        if (!group.isEmpty() && group != listedGroups[row]) {
            throw fileError(
                path, u"the attribute \"%1\" is in two groups"_s.arg(QString::fromStdString(names[row])));
        }
        group = listedGroups[row];
    }
    return groups;
}

QString groupInName(const std::string& name)
{
    const std::size_t end = name.find("::");
    return end == std::string::npos ? QString() : columnName(QString::fromStdString(name.substr(0, end)));
}

} // namespace

std::vector<std::int64_t> attributeGroups(std::span<const std::string> attributeNames, const QString& table)
{
    std::vector<QString> groups;
    if (table.isEmpty()) {
        std::ranges::transform(attributeNames, std::back_inserter(groups), groupInName);
    } else {
        groups = groupsInTable(attributeNames, table);
    }
    std::map<QString, std::int64_t> known;
    std::vector<std::int64_t> numbers;
    numbers.reserve(groups.size());
    for (const QString& group : groups) {
        numbers.push_back(known.emplace(group, std::ssize(known)).first->second);
    }
    return numbers;
}

} // namespace apn
