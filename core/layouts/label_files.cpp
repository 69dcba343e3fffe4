#include "core/layouts/label_files.h"

#include "core/files/file_io.h"
#include "core/layouts/class_folders.h"
#include "core/layouts/layouts.h"
#include "core/layouts/table_names.h"
#include "core/layouts/table_rows.h"

#include <QDir>
#include <QSet>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

class LabelMerger
{
public:
    LabelMerger(std::vector<LayoutRow>& images, const ListingChoices& choices, Dataset& dataset,
                const Job& job)
        : m_images(&images)
        , m_choices(&choices)
        , m_dataset(&dataset)
        , m_job(&job)
        , m_index(images)
        , m_foldersLead(haveRealClasses(images) && choices.labelColumn.isEmpty())
        , m_said(images.size())
    {
        for (const LayoutRow& image : images) {
            m_folderClasses.insert(image.className);
        }
    }

    void read(const LabelFile& file)
    {
        std::string reason;
        try {
            reason = take(file);
        } catch (const Error& error) {
            const bool counts = file.promise != Promise::Little && (!m_foldersLead || m_leads);
            if (counts && (file.promise != Promise::Likely || m_readingRows)) {
                throw;
            }
            m_doubt = counts && !m_doubt ? std::optional(error) : m_doubt;
            reason = error.cause();
        }
        if (!reason.empty()) {
            m_dataset->passedOver.push_back(std::format("{} ({})", file.name.toStdString(), reason));
        }
    }

    void apply()
    {
        if (m_conflict) {
            throw Error(*m_conflict);
        }
        if (m_labels.isEmpty() && m_doubt) {
            throw Error(*m_doubt);
        }
        const bool keepsFolders = m_labels.isEmpty() || (m_foldersLead && !m_overruled);
        for (std::size_t place = 0; place < m_said.size(); ++place) {
            LayoutRow& image = (*m_images)[place];
            const LayoutRow& said = m_said[place];
            if (!said.className.isEmpty() || !(keepsFolders || m_labels.contains(image.className))) {
                image.className = said.className;
            }
            image.split = said.split == Split::None ? image.split : said.split;
        }
        std::ranges::copy(m_absent, std::back_inserter(*m_images));
    }

private:
    /// Gives the reason if the table is passed over.
    std::string take(const LabelFile& file)
    {
        const bool isFormat = file.promise == Promise::Format;
        const bool isMetadata = file.name.section(u'/', -1).startsWith(u"metadata.", Qt::CaseInsensitive);
        m_readingRows = false;
        m_leads = isFormat && !isMetadata;
        if (file.name.section(u'/', -1).contains(u"submission", Qt::CaseInsensitive)) {
            return "its labels are only an example";
        }
        if (file.promise == Promise::Little && m_foldersLead && !m_folderClasses.contains(QString())) {
            return "the folders give the classes; open the table itself to use it";
        }
        if (file.promise == Promise::Little && (m_hasNamedLabels || ++m_triedTables > mostTriedTables)) {
            return "it is not named like a table of labels";
        }
        const TableSample sample = sampleTable(QDir(m_dataset->imageFolder).filePath(file.name));
        if (sample.column({u"confidence"_s, u"pred_label"_s, u"prediction"_s, u"pred"_s}) &&
            !file.name.endsWith(u"_classes.csv")) {
            return "it holds predictions";
        }
        const bool isKnown = isFormat && (!isMetadata || sample.names.contains(u"file_name"));
        m_leads = !m_foldersLead || (isKnown && (!isMetadata || sample.column(labelColumns())));
        const ImageScope scope = scopeOfTable(file.name, m_index, *m_choices);
        const std::optional<qsizetype> imageColumn = findImageColumn(sample, m_index, scope);
        if (!imageColumn) {
            return "it names none of the images";
        }
        const LabelColumns columns =
            findLabelColumns(sample, *imageColumn, m_leads && file.promise != Promise::Little, *m_choices);
        const bool hasLabels = columns.label || !columns.oneHot.empty();
        if (!hasLabels && !columns.split && file.promise != Promise::Sure) {
            return "it has no column of labels";
        }
        m_readingRows = true;
        const std::vector<TableRow> rows =
            readTableRows(sample, columns, m_index, scope, false, *m_choices, *m_job);
        if (std::ranges::none_of(rows, [](const TableRow& row) { return row.place.has_value(); })) {
            return "it names none of the images";
        }
        if (!m_leads && columns.label && (file.promise == Promise::Sure || sample.column(labelColumns()))) {
            lookForMixedFolder(rows, file);
        }
        if (!m_leads && hasLabels && std::ranges::none_of(rows, [&](const TableRow& row) {
                return isFolderClass(row.image.className);
            })) {
            return "its labels are not the folders' classes";
        }
        add(rows, file);
        m_dataset->labelFiles.append(file.name);
        if (hasLabels && m_dataset->layout.starts_with("Class folders") && m_leads) {
            m_dataset->layout = isKnown ? file.layout : LabelFile().layout;
        }
        if (hasLabels && m_describedTables++ < 3) {
            m_dataset->notes.push_back(labelsInWords(file.name, sample, columns));
        }
        return {};
    }

    bool isFolderClass(const QString& label) const
    {
        return !label.isEmpty() && m_folderClasses.contains(label);
    }

    /// A table may spell the folders' classes in its own way, but not sort the images otherwise.
    void lookForMixedFolder(const std::vector<TableRow>& rows, const LabelFile& file)
    {
        QHash<QString, QString> labels;
        for (const auto& [image, place] : rows) {
            const QString folder =
                place && !image.className.isEmpty() ? m_index.at(*place).className : QString();
            if (!folder.isEmpty() &&
                *labels.tryEmplace(folder, image.className).iterator != image.className) {
                m_conflict = fileError(
                    m_dataset->source,
                    u"the folder %1 may be a class, but %2 has images of %3 and of %4 in it"_s.arg(
                        folder, file.name, labels[folder], image.className),
                    listingAdvice(u"Open the table to use its labels, or move it away to use the folders"_s,
                                  u"--folders classes"_s));
                return;
            }
        }
    }

    void add(const std::vector<TableRow>& rows, const LabelFile& file)
    {
        for (const auto& [image, place] : rows) {
            if (!place) {
                if (m_leads) {
                    m_absent.insert(image.name, image);
                }
                continue;
            }
            LayoutRow& said = m_said[*place];
            const QString& ofFolder = m_index.at(*place).className;
            // An image that two splits list is never trained on.
            said.split = std::max(said.split, image.split);
            if (image.className.isEmpty() || (!m_leads && !ofFolder.isEmpty())) {
                continue;
            }
            if (!said.className.isEmpty() && said.className != image.className) {
                m_conflict = fileError(m_dataset->source,
                                       u"%1 is %2 in %3, and %4 in %5"_s.arg(
                                           image.name, said.className, said.name, image.className, file.name),
                                       u"Open the table that you mean, in place of the folder."_s);
                return;
            }
            said = {.name = file.name, .className = image.className, .split = said.split};
            m_labels.insert(image.className);
            m_hasNamedLabels = m_hasNamedLabels || file.promise != Promise::Little;
            m_overruled = m_overruled || (!ofFolder.isEmpty() && ofFolder != image.className);
        }
    }

    static constexpr int mostTriedTables = 20;

    std::vector<LayoutRow>* m_images;
    const ListingChoices* m_choices;
    Dataset* m_dataset;
    const Job* m_job;
    ImageIndex m_index;
    bool m_foldersLead;
    QSet<QString> m_folderClasses; ///< with an empty one if an image has none
    std::vector<LayoutRow> m_said; ///< for each image; the name is that of the table that labels it
    QMap<QString, LayoutRow> m_absent;
    QSet<QString> m_labels;
    std::optional<Error> m_doubt;
    std::optional<Error> m_conflict;
    bool m_leads = false;       ///< the table at hand goes before the folders
    bool m_readingRows = false; ///< its columns are settled
    bool m_hasNamedLabels = false;
    bool m_overruled = false;
    int m_triedTables = 0;
    int m_describedTables = 0;
};

} // namespace

void readLabelFiles(std::vector<LayoutRow>& images, QStringList& files, const ListingChoices& choices,
                    Dataset& dataset, const Job& job)
{
    std::vector<LabelFile> tables;
    files.removeIf([&](const QString& name) {
        const std::optional<LabelFile> table = labelFileCalled(name);
        if (table) {
            tables.push_back(*table);
        }
        return table.has_value();
    });
    if (tables.empty()) {
        return;
    }
    std::ranges::stable_sort(tables, {}, &LabelFile::promise);
    LabelMerger merger(images, choices, dataset, job);
    for (const LabelFile& table : tables) {
        merger.read(table);
    }
    merger.apply();
}

} // namespace apn
