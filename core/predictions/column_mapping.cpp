#include "core/predictions/column_mapping.h"

#include "core/files/file_io.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct MappingField
{
    QStringView option;
    QString ColumnMapping::* own = nullptr;
    QStringList MappingOptions::* given = nullptr;

    /// Whether a value that is given once holds for the file at this place.
    bool reaches(qsizetype file, qsizetype inputs) const
    {
        return file < inputs || own != &ColumnMapping::labels;
    }
};

constexpr std::array<MappingField, 4> mappingFields{
    {{.option = u"labels", .own = &ColumnMapping::labels, .given = &MappingOptions::labels},
     {.option = u"class-names", .own = &ColumnMapping::classNames, .given = &MappingOptions::classNames},
     {.option = u"map", .own = &ColumnMapping::columns, .given = &MappingOptions::columns},
     {.option = u"values", .own = &ColumnMapping::values, .given = &MappingOptions::values}}};

} // namespace

const QStringList& columnRoleWords()
{
    static const QStringList words =
        u"path true_label pred_label correct confidence is_ood split classes"_s.split(u' ');
    return words;
}

NamedColumns parseColumns(const QString& text)
{
    // A column's name may have a comma of its own.
    static const QRegularExpression separator(uR"(,\s*(?=\w+\s*=))"_s);
    NamedColumns columns;
    for (const QString& pair : text.split(separator, Qt::SkipEmptyParts)) {
        const qsizetype role = columnRoleWords().indexOf(pair.section(u'=', 0, 0).trimmed().toLower());
        if (role < 0 || !pair.contains(u'=')) {
            throw fileError({}, u"\"%1\" is not ROLE=COLUMN"_s.arg(pair),
                            u"The roles are %1."_s.arg(columnRoleWords().join(u", ")));
        }
        columns[static_cast<ColumnRole>(role)] = pair.section(u'=', 1).trimmed();
    }
    return columns;
}

QString columnsText(const NamedColumns& columns)
{
    QStringList pairs;
    for (const auto& [role, name] : columns) {
        pairs.append(columnRoleWords().at(static_cast<int>(role)) + u'=' + name);
    }
    return pairs.join(u',');
}

const QStringList& valueKindWords()
{
    static const QStringList words = u"auto probabilities percentages logits scores ood-scores"_s.split(u' ');
    return words;
}

ValueKind valueKindOf(const QString& word)
{
    const qsizetype kind = word.isEmpty() ? 0 : valueKindWords().indexOf(word);
    if (kind < 0) {
        throw fileError({}, u"\"%1\" is not one of %2"_s.arg(word, valueKindWords().join(u", ")));
    }
    return static_cast<ValueKind>(kind);
}

std::vector<ColumnMapping> mappingsFrom(const MappingOptions& options, qsizetype inputs, qsizetype oodSets)
{
    std::vector<ColumnMapping> mappings(inputs + oodSets);
    for (const MappingField& field : mappingFields) {
        const QStringList& given = options.*field.given;
        const bool forInputs = !field.reaches(inputs, inputs) && given.size() == inputs;
        if (given.size() > 1 && given.size() != inputs + oodSets && !forInputs) {
            throw fileError(
                {},
                u"--%1 is given %2 times, and the number of files is %3"_s.arg(field.option)
                    .arg(given.size())
                    .arg(inputs + oodSets),
                u"Give it once, or once for each file: the inputs first, and then the OOD sets."_s);
        }
        for (qsizetype file = 0; file < inputs + oodSets; ++file) {
            mappings[file].*field.own =
                given.value(given.size() == 1 && field.reaches(file, inputs) ? 0 : file);
            mappings[file].mayLackLabels = file >= inputs;
        }
    }
    return mappings;
}

MappingOptions optionsFor(const std::vector<ColumnMapping>& mappings, qsizetype inputs)
{
    MappingOptions options;
    for (const MappingField& field : mappingFields) {
        QStringList& given = options.*field.given;
        bool onceIsEnough = true;
        for (const ColumnMapping& mapping : mappings) {
            const bool reached = field.reaches(given.size(), inputs);
            given.append(mapping.*field.own);
            onceIsEnough = onceIsEnough && given.back() == (reached ? given.front() : QString());
        }
        if (onceIsEnough) {
            given.resize(given.value(0).isEmpty() ? 0 : 1);
        }
    }
    return options;
}

} // namespace apn
