#include "core/layouts/table_rows.h"

#include "core/datasets/label_table.h"
#include "core/files/csv.h"
#include "core/layouts/folder_tree.h"
#include "core/layouts/layouts.h"
#include "core/layouts/split_words.h"

#include <QDir>
#include <QSet>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

bool meansNoLabel(const QString& label)
{
    return isMissingValue(label) || label.compare(u"unlabeled", Qt::CaseInsensitive) == 0 ||
           label.compare(u"unlabelled", Qt::CaseInsensitive) == 0;
}

class RowReader
{
public:
    RowReader(const TableSample& sample, const LabelColumns& columns, const ListingChoices& choices)
        : m_table(openLabelTable(sample.path, sample.keys))
        , m_columns(&columns)
        , m_choices(&choices)
        , m_withholdsAsMinusOne(sample.names[columns.image] == u"file_name" &&
                                QFileInfo(sample.path).baseName() == u"metadata")
        , m_hasBoxes(columns.label && sample.names[*columns.label] == u"predictionstring")
    {
    }

    LabelTable& table() const { return *m_table; }

    QStringList labels() const
    {
        QStringList labels;
        if (m_columns->label) {
            // In ImageNet's tables, the class comes before its boxes.
            const QString cell = m_table->text(*m_columns->label).simplified();
            labels = (m_hasBoxes ? cell.section(u' ', 0, 0) : cell).split(LabelTable::listSeparator);
        }
        for (const qsizetype column : m_columns->oneHot) {
            const std::optional<bool> marked = markIn(m_table->text(column));
            if (!marked) {
                throw m_table->error(u"the class %1 has \"%2\", which is neither 0 nor 1"_s.arg(
                                         m_table->header[column], m_table->text(column).left(40)),
                                     {});
            }
            if (*marked) {
                labels.append(m_table->header[column].simplified());
            }
        }
        labels.removeIf([&](const QString& label) {
            return meansNoLabel(label) || (m_withholdsAsMinusOne && label == u"-1");
        });
        labels.removeDuplicates();
        return labels;
    }

    /// Empty if there are several, and the user has said to go on.
    QString onlyLabel(const QString& image, const QStringList& labels) const
    {
        if (labels.size() > 1 && !m_choices->skipsMultiLabel) {
            throw m_table->error(
                u"%1 has more than one label (%2), and multi-label images cannot be judged"_s.arg(
                    image, QString::fromStdString(someOf(labels))),
                listingAdvice(u"Give each image one class"_s, u"--skip-multi-label"_s));
        }
        return labels.size() == 1 ? labels.front() : QString();
    }

    /// Nothing for "eval", which depends on the other rows.
    std::optional<Split> split() const
    {
        const QString word = m_columns->split ? m_table->text(*m_columns->split) : QString();
        if (isMissingValue(word)) {
            return Split::None;
        }
        const std::optional<Split> split = splitCalled(word);
        if (!m_choices->testSplit.isEmpty()) {
            return word.compare(m_choices->testSplit, Qt::CaseInsensitive) == 0
                       ? Split::Test
                       : split.value_or(Split::Train);
        }
        if (!split) {
            throw m_table->error(
                u"the split \"%1\" is not train, val or test"_s.arg(word.left(40)),
                listingAdvice(u"Write one of those, or rename the column so that it is ignored"_s,
                              u"--test-split VALUE"_s));
        }
        return word.startsWith(u"eval", Qt::CaseInsensitive) ? std::nullopt : split;
    }

    TableRow locate(ImageIndex& index, const ImageScope& scope) const
    {
        const QString name = pathInCell(m_table->text(m_columns->image));
        if (name.isEmpty()) {
            throw m_table->error(u"the row has no path"_s, {});
        }
        const std::vector<std::size_t> places = index.find(name, scope);
        if (places.size() > 1) {
            throw m_table->error(
                u"%1 may be %2 or %3"_s.arg(name, index.at(places[0]).name, index.at(places[1]).name),
                listingAdvice(u"Write each image's whole path in the table"_s, u"--images FOLDER"_s));
        }
        if (places.empty()) {
            return {.image = {.name = QDir::isAbsolutePath(name) ? name : scope.tableFolder + name}};
        }
        return {.image = {.name = index.at(places.front()).name}, .place = places.front()};
    }

private:
    std::unique_ptr<LabelTable> m_table;
    const LabelColumns* m_columns;
    const ListingChoices* m_choices;
    bool m_withholdsAsMinusOne; ///< as Hugging Face does with test labels
    bool m_hasBoxes;
};

/// Both train/ and test/ may have a 1.png. train.csv then means the first, even where that one is missing.
bool namesImagesOf(Split split, const TableSample& sample, qsizetype column, ImageIndex& index,
                   ImageScope scope)
{
    scope.split = split;
    return std::ranges::any_of(sample.rows, [&](const QStringList& row) {
        return !index.find(pathInCell(row[column]), scope).empty();
    });
}

} // namespace

ImageScope scopeOfTable(const QString& name, const ImageIndex& index, const ListingChoices& choices)
{
    const QString folder = name.left(name.lastIndexOf(u'/') + 1);
    if (!choices.imageFolder.isEmpty()) {
        return {.tableFolder = folder, .within = pathInCell(choices.imageFolder) + u'/'};
    }
    return {.tableFolder = folder, .within = index.hasImagesIn(folder) ? folder : QString()};
}

std::vector<TableRow> readTableRows(const TableSample& sample, const LabelColumns& columns, ImageIndex& index,
                                    ImageScope scope, bool arePaths, const ListingChoices& choices,
                                    const Job& job)
{
    const Split ofName =
        arePaths ? Split::None
                 : splitNamedIn(QFileInfo(sample.path).completeBaseName()).value_or(SplitName()).split;
    if (ofName != Split::None && !columns.split &&
        namesImagesOf(ofName, sample, columns.image, index, scope)) {
        scope.split = ofName;
    }
    const RowReader reader(sample, columns, choices);
    std::vector<TableRow> rows;
    std::vector<std::size_t> evalRows;
    QHash<QString, std::size_t> listed;
    QSet<QString> multiLabel;
    while (reader.table().next()) {
        job.throwIfStopped();
        TableRow row = reader.locate(index, scope);
        QStringList labels = reader.labels();
        const std::optional<Split> split = reader.split();
        const auto [entry, isNew] = listed.tryEmplace(row.image.name, rows.size());
        if (isNew) {
            // train.csv does not make training images of those in test/.
            row.image.split = columns.split
                                  ? split.value_or(Split::None)
                                  : std::max(ofName, row.place ? index.at(*row.place).split : Split::None);
            if (!split) {
                evalRows.push_back(rows.size());
            }
            rows.push_back(std::move(row));
        }
        LayoutRow& image = rows[*entry].image;
        if (!isNew && (arePaths || (columns.split && split && split != image.split))) {
            throw reader.table().error(u"%1 was listed before"_s.arg(image.name), {});
        }
        if (!image.className.isEmpty() && !labels.contains(image.className)) {
            labels.prepend(image.className);
        }
        image.className = multiLabel.contains(image.name) ? QString() : reader.onlyLabel(image.name, labels);
        if (labels.size() > 1) {
            multiLabel.insert(image.name);
        }
    }
    const auto has = [&](Split split) {
        return std::ranges::any_of(rows, [&](const TableRow& row) { return row.image.split == split; });
    };
    const Split eval = splitOfEval(has(Split::Validation), has(Split::Test));
    for (const std::size_t row : evalRows) {
        rows[row].image.split = eval;
    }
    return rows;
}

std::string labelsInWords(const QString& name, const TableSample& sample, const LabelColumns& columns)
{
    return columns.label
               ? std::format("The labels are in the column {} of {}.",
                             sample.header[*columns.label].toStdString(), name.toStdString())
               : std::format("The labels are in {}, which has a column for each class.", name.toStdString());
}

} // namespace apn
