// Needs: core/base/names.cpp core/files/csv.cpp core/files/csv_records.cpp core/files/file_io.cpp
// Needs: core/files/mapped_file.cpp core/datasets/attribute_table.cpp core/datasets/name_matching.cpp
// Needs: core/files/csv_cells.cpp core/files/table_reader.cpp
// Needs: core/datasets/attribute_table_header.cpp core/training/attribute_groups.cpp

#include "core/datasets/attribute_table.h"
#include "core/files/csv.h"
#include "core/training/attribute_groups.h"
#include "tests/fuzz/fuzz_target.h"

#include <algorithm>

using namespace apn;
using namespace Qt::StringLiterals;

/// Tables of attributes, of groups and of predictions.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const QString path = fuzz::asFile({data, static_cast<qsizetype>(size)});
    fuzz::isAccepted([&] {
        const AttributeTable table = readAttributeTable(path);
        fuzz::require(
            !table.values.values.empty() &&
            table.values.values.size() == table.attributeNames.size() * table.classNames.size() &&
            std::ranges::all_of(table.values.values, [](float value) { return value >= 0 && value <= 1; }));
    });
    fuzz::isAccepted([&] {
        const std::vector<std::string> names{"red", "round", "tall"};
        fuzz::require(std::ranges::max(attributeGroups(names, path)) < std::ssize(names));
    });
    fuzz::isAccepted([&] {
        CsvReader table(path, {u"confidence"_s});
        while (table.next()) {
            fuzz::require(table.fraction(table.column({u"confidence"_s})).value_or(0) <= 1);
            table.flag(table.column({u"correct"_s}));
        }
    });
    return 0;
}
