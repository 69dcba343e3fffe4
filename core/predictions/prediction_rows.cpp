#include "core/predictions/prediction_rows.h"

#include "core/files/csv_cells.h"
#include "core/files/file_io.h"
#include "core/layouts/layouts.h"

#include <QDir>

#include <algorithm>
#include <cmath>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Side = TableLabels::Column;

/// ImageNet has two classes that are called crane.
QStringList toldApart(QStringList names)
{
    QHash<QString, int> uses;
    for (QString& name : names) {
        if (const int count = ++uses[keywordOf(name)]; count > 1) {
            name += u" (%1)"_s.arg(count);
        }
    }
    return names;
}

class RowReader
{
public:
    RowReader(PredictionRows& into, QStringList classNames, GivenLabels* labels)
        : m_into(&into)
        , m_table(into.table.get())
        , m_columns(&into.columns)
        , m_labels(labels)
        , m_classNames(toldApart(std::move(classNames)))
        , m_namesAreNumbers(std::ranges::all_of(std::as_const(m_classNames), [](const QString& name) {
            return numberFromCell(name).has_value();
        }))
    {
        for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
            m_attributes.at(rank) = m_table->column({u"attribute_%1"_s.arg(rank + 1)});
            m_attributeConfidences.at(rank) = m_table->column({u"attribute_%1_confidence"_s.arg(rank + 1)});
        }
        addClassesOfColumns();
    }

    void readAll()
    {
        while (m_table->next()) {
            if (isSummary()) {
                continue;
            }
            const std::optional<bool> ood = m_table->flag(m_columns->isOod);
            if (m_columns->isOod && !ood) {
                throw m_table->error(u"the row has no is_ood"_s);
            }
            m_into->isOod.push_back(ood == true);
            m_into->rows.push_back(readRow());
            if (const std::string note = m_table->text(m_runNotes).toStdString();
                !note.empty() && std::ranges::count(m_into->notes, note) == 0) {
                m_into->notes.push_back(note);
            }
        }
    }

private:
    using Column = TableColumns::Column;

    /// One that only our own exports have. A class may be called so too.
    Column ownColumn(const QString& name) const
    {
        const Column column = m_table->column({name});
        return column && std::ranges::count(m_columns->classes.columns, *column) == 0 ? column : std::nullopt;
    }

    void addClassesOfColumns()
    {
        const ColumnGroup& group = m_columns->classes;
        const bool renamed = !group.isEmpty() && group.isNumbered() && !m_classNames.isEmpty();
        if (renamed && m_classNames.size() != group.classNames.size()) {
            throw fileError(m_table->path(), u"it has columns for %1 classes, and there are names for %2"_s
                                                 .arg(group.classNames.size())
                                                 .arg(m_classNames.size()));
        }
        for (std::int32_t place = 0; const QString& name : renamed ? m_classNames : group.classNames) {
            if (m_into->classes.add(name, Side::Prediction) != place++) {
                throw fileError(
                    m_table->path(),
                    u"the class \"%1\" has two columns, or its name stands for no label"_s.arg(name),
                    u"Rename the column, or name the classes' columns with --map classes=FIRST..LAST."_s);
            }
        }
    }

    /// A class may be called average, so among the labels only a new word in the last row is a summary's.
    bool isSummary() const
    {
        const Column word = m_table->isLastRow() || m_table->text(m_columns->truth).isEmpty()
                                ? summaryCell(*m_table)
                                : std::nullopt;
        if (!word || m_into->rows.empty()) {
            return false;
        }
        return word == m_columns->truth || word == m_columns->prediction
                   ? m_table->isLastRow() && !m_into->classes.has(m_table->text(word))
                   : word == m_columns->path || word == 0;
    }

    std::int32_t addLabel(const QString& cell, Side side)
    {
        const std::optional<double> number = m_namesAreNumbers ? std::nullopt : numberFromCell(cell);
        if (!number || !(*number >= 0) || *number != std::floor(*number)) {
            return m_into->classes.add(cell, side);
        }
        if (*number >= static_cast<double>(m_classNames.size())) {
            throw m_table->error(
                u"the class %1 has no name, since the %2 names are those of the classes from 0"_s.arg(cell)
                    .arg(m_classNames.size()));
        }
        return m_into->classes.add(m_classNames[static_cast<qsizetype>(*number)], side);
    }

    QString truthOf(const QString& name)
    {
        if (m_labels != nullptr) {
            return m_labels->labelOf(*m_table, m_into->rows.size(), name);
        }
        return m_columns->truth ? m_table->text(m_columns->truth) : oneHotLabel(*m_table, m_columns->oneHot);
    }

    Split splitOfRow() const
    {
        const QString word = m_table->text(m_columns->split);
        const std::optional<Split> split = isMissingValue(word) ? Split::None : splitCalled(keywordOf(word));
        if (!split) {
            throw m_table->cellError(m_columns->split.value_or(0), u"is not train, val or test"_s,
                                     u"Write one of those, or have the column ignored with --map split=."_s);
        }
        return *split;
    }

    Exposure exposureOfRow()
    {
        const QString word = m_table->text(m_modelSaw);
        if (isMissingValue(word)) {
            return Exposure::None;
        }
        for (const Exposure exposure : {Exposure::Trained, Exposure::Calibrated}) {
            if (keywordOf(word) == QLatin1StringView(nameOf(exposure))) {
                m_into->marksTraining = m_into->marksTraining || exposure == Exposure::Trained;
                return exposure;
            }
        }
        throw m_table->cellError(m_modelSaw.value_or(0), u"is not trained, calibrated or empty"_s);
    }

    /// Gives the probability of the predicted class, unless the row has an error in place of its values.
    std::optional<double> readClassValues(ScoredImage& image)
    {
        ClassValues* values = m_into->classValues ? &*m_into->classValues : nullptr;
        if (values == nullptr) {
            return std::nullopt;
        }
        if (!m_table->text(m_error).isEmpty() &&
            isMissingValue(m_table->text(m_columns->classes.columns.front()))) {
            values->skip();
            return std::nullopt;
        }
        // A column of predictions counts for more, since a threshold may have decided them.
        const std::size_t best = values->read(*m_table);
        const bool hasColumn = image.predictedClass != noIndex &&
                               std::cmp_less(image.predictedClass, m_columns->classes.columns.size());
        const std::size_t predicted = hasColumn ? image.predictedClass : best;
        if (!m_columns->prediction) {
            image.predictedClass = static_cast<std::int32_t>(best);
        }
        image.scores = values->scoresFor(predicted);
        return values->probabilityOf(predicted);
    }

    void readScores(ScoredImage& image)
    {
        std::optional<double> confidence = readClassValues(image);
        for (const auto& [score, column] : m_columns->scores) {
            const std::optional<double> value =
                infoOf(score).scale.empty() ? m_table->fraction(column) : m_table->number(column);
            image.scores.set(score, value);
            confidence = score == m_columns->standIn && value ? onUnitScale(score, *value) : confidence;
        }
        confidence = m_into->confidences ? m_into->confidences->read() : confidence;
        image.confidence = confidence.value_or(0);
        image.error = confidence ? std::string() : m_table->text(m_error).toStdString();
        if (!confidence && image.error.empty()) {
            throw m_table->error(
                u"the row has no "_s +
                QString::fromLatin1(infoOf(m_columns->standIn.value_or(Score::Confidence)).key));
        }
    }

    ScoredImage readRow()
    {
        const QString name = m_table->text(m_columns->path).replace(u'\\', u'/');
        const QString folder = m_table->text(m_folder);
        ScoredImage image{
            .id = static_cast<std::uint32_t>(m_into->rows.size()),
            .name = (folder.isEmpty() || name.isEmpty() ? name : QDir(folder).filePath(name)).toStdString(),
            .trueClass = addLabel(truthOf(name), Side::Truth),
            .predictedClass = addLabel(m_table->text(m_columns->prediction), Side::Prediction),
            .zeroShotClass = addLabel(m_table->text(m_zeroShotLabel), Side::Prediction),
            .split = splitOfRow(),
            .exposure = exposureOfRow(),
            .copyOfTraining = m_table->flag(m_copy).value_or(false)};
        readScores(image);
        for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
            image.topAttributes.at(rank) =
                m_into->attributes.add(m_table->text(m_attributes.at(rank)), Side::Prediction);
            image.topConfidences.at(rank) =
                static_cast<float>(m_table->fraction(m_attributeConfidences.at(rank)).value_or(0));
        }
        if (const std::optional<bool> correct = m_table->flag(m_columns->correct)) {
            image.correctness = *correct ? Correctness::Right : Correctness::Wrong;
        }
        if (const std::optional<bool> seen = m_table->flag(m_seen); seen && image.trueClass != noIndex) {
            m_into->familiarity[image.trueClass] = *seen ? Familiarity::Seen : Familiarity::Unseen;
        }
        return image;
    }

    PredictionRows* m_into;
    TableReader* m_table;
    const TableColumns* m_columns;
    GivenLabels* m_labels;
    QStringList m_classNames;
    bool m_namesAreNumbers; ///< or there are none, so a label that is a number is no place among them
    Column m_folder = ownColumn(u"image_folder"_s);
    Column m_seen = ownColumn(u"seen"_s);
    Column m_zeroShotLabel = ownColumn(u"zero_shot_label"_s);
    Column m_error = ownColumn(u"error"_s);
    Column m_modelSaw = ownColumn(u"model_saw"_s);
    Column m_copy = ownColumn(u"copy_of_training"_s);
    Column m_runNotes = ownColumn(u"run_notes"_s);
    std::array<Column, topAttributeCount> m_attributes;
    std::array<Column, topAttributeCount> m_attributeConfidences;
};

} // namespace

PredictionRows::PredictionRows(const QString& path, const ColumnMapping& mapping)
{
    const NamedColumns named = parseColumns(mapping.columns);
    OpenTable opened = openTable(path, named);
    table = std::move(opened.rows);
    const qsizetype mostRows = table->mostRows();
    if (mostRows > maxTableRows + 1) { // with the header
        throw fileError(
            path, u"it has %1 lines, which is past the limit of %2 rows"_s.arg(mostRows).arg(maxTableRows),
            u"Evaluate a random sample of its rows."_s);
    }
    rows.reserve(mostRows);
    const auto labels =
        mapping.labels.isEmpty() ? nullptr : std::make_unique<GivenLabels>(mapping.labels, named);
    columns = findColumns(*table, mapping, labels ? &labels->labels() : nullptr);
    notes = columns.notes;
    if (columns.confidence) {
        confidences.emplace(*table, columns);
    }
    if (!columns.classes.isEmpty()) {
        const ValueKind given = valueKindOf(mapping.values);
        classValues.emplace(columns.classes,
                            given == ValueKind::Probabilities || given == ValueKind::Percentages);
    }
    RowReader(*this, mapping.classNames.isEmpty() ? opened.classNames : readClassNames(mapping.classNames),
              labels.get())
        .readAll();
    if (labels) {
        labels->requireRows(rows.size(), path);
    }
}

} // namespace apn
