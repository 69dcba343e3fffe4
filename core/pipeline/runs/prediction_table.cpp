#include "core/pipeline/runs/prediction_table.h"

#include "core/pipeline/datasets/layouts.h"
#include "core/pipeline/files/csv.h"
#include "core/pipeline/files/file_io.h"

#include <QDir>

#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Numbers a table's names as they come. Spellings that differ only in letter case or spacing are one name,
/// and so are "3" and "3.0", which is how pandas writes a column of whole numbers with a gap in it.
class Names
{
public:
    std::int32_t indexOf(const QString& name)
    {
        if (name.isEmpty()) {
            return noIndex;
        }
        if (const auto known = m_bySpelling.constFind(name); known != m_bySpelling.cend()) {
            return *known;
        }
        bool numeric = false;
        const double number = QString(name).replace(u',', u'.').toDouble(&numeric);
        const QString key = numeric ? QString::number(number, 'g', QLocale::FloatingPointShortest)
                                    : name.simplified().toCaseFolded();
        if (!m_byKey.contains(key)) {
            m_byKey.insert(key, static_cast<std::int32_t>(m_names.size()));
            m_names.push_back(name.toStdString());
        }
        return *m_bySpelling.insert(name, m_byKey.value(key));
    }

    const std::vector<std::string>& names() const { return m_names; }

private:
    QHash<QString, std::int32_t> m_bySpelling;
    QHash<QString, std::int32_t> m_byKey;
    std::vector<std::string> m_names;
};

class PredictionReader
{
public:
    explicit PredictionReader(const QString& path)
        : m_table(path, {u"confidence"_s})
    {
        for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
            m_attributeColumns.at(rank) = m_table.column({u"attribute_%1"_s.arg(rank + 1)});
            m_attributeConfidenceColumns.at(rank) =
                m_table.column({u"attribute_%1_confidence"_s.arg(rank + 1)});
        }
        for (const Score score : allScores().subspan(1)) {
            if (const Column column = m_table.column({QString::fromLatin1(infoOf(score).key)})) {
                m_scoreColumns.emplace(score, *column);
            }
        }
    }

    /// The in-distribution rows, then the OOD ones.
    std::array<std::vector<ScoredImage>, 2> readRows()
    {
        std::array<std::vector<ScoredImage>, 2> rows;
        for (std::uint32_t id = 0; m_table.next(); ++id) {
            const std::optional<bool> ood = m_table.flag(m_isOod);
            if (m_isOod && !ood) {
                throw m_table.error(u"the row has no is_ood"_s);
            }
            rows.at(ood == true ? 1 : 0).push_back(readRow(id));
        }
        return rows;
    }

    Vocabulary vocabulary() const
    {
        Vocabulary words{
            .classes = m_classes.names(), .familiarity = m_familiarity, .attributes = m_attributes.names()};
        words.familiarity.resize(words.classes.size(), Familiarity::Unknown);
        return words;
    }

private:
    ScoredImage readRow(std::uint32_t id)
    {
        const std::optional<double> confidence = m_table.fraction(m_confidence);
        const QString name = m_table.text(m_path).replace(u'\\', u'/');
        const QString folder = m_table.text(m_folder);
        ScoredImage image{
            .id = id,
            .name = (folder.isEmpty() || name.isEmpty() ? name : QDir(folder).filePath(name)).toStdString(),
            .error = confidence ? std::string() : m_table.text(m_error).toStdString(),
            .confidence = confidence.value_or(0),
            .trueClass = m_classes.indexOf(m_table.text(m_trueLabel)),
            .predictedClass = m_classes.indexOf(m_table.text(m_predictedLabel)),
            .zeroShotClass = m_classes.indexOf(m_table.text(m_zeroShotLabel)),
            .split = splitCalled(m_table.text(m_split)).value_or(Split::None)};
        if (!confidence && image.error.empty()) {
            throw m_table.error(u"the row has no confidence"_s);
        }
        for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
            image.topAttributes.at(rank) = m_attributes.indexOf(m_table.text(m_attributeColumns.at(rank)));
            image.topConfidences.at(rank) =
                static_cast<float>(m_table.fraction(m_attributeConfidenceColumns.at(rank)).value_or(0));
        }
        for (const auto& [score, column] : m_scoreColumns) {
            image.scores.set(score,
                             infoOf(score).scale.empty() ? m_table.fraction(column) : m_table.number(column));
        }
        if (!m_correct) {
            image.correctness = judge(image, m_classes.names().size());
        } else if (const std::optional<bool> correct = m_table.flag(m_correct)) {
            image.correctness = *correct ? Correctness::Right : Correctness::Wrong;
        }
        if (const std::optional<bool> seen = m_table.flag(m_seen); seen && image.trueClass != noIndex) {
            m_familiarity.resize(m_classes.names().size(), Familiarity::Unknown);
            m_familiarity[image.trueClass] = *seen ? Familiarity::Seen : Familiarity::Unseen;
        }
        return image;
    }

    using Column = std::optional<qsizetype>;
    CsvReader m_table;
    Column m_confidence = m_table.column({u"confidence"_s});
    Column m_correct = m_table.column({u"correct"_s, u"is_correct"_s});
    Column m_trueLabel = m_table.column(labelColumns());
    Column m_predictedLabel = m_table.column({u"pred_label"_s, u"predicted_label"_s, u"prediction"_s});
    Column m_isOod = m_table.column({u"is_ood"_s});
    Column m_path = m_table.column(pathColumns());
    Column m_folder = m_table.column({u"image_folder"_s});
    Column m_split = m_table.column({u"split"_s});
    Column m_seen = m_table.column({u"seen"_s});
    Column m_zeroShotLabel = m_table.column({u"zero_shot_label"_s});
    Column m_error = m_table.column({u"error"_s});
    std::array<Column, topAttributeCount> m_attributeColumns;
    std::array<Column, topAttributeCount> m_attributeConfidenceColumns;
    std::map<Score, qsizetype> m_scoreColumns;
    Names m_classes;
    Names m_attributes;
    std::vector<Familiarity> m_familiarity;
};

std::string describe(const std::vector<ScoredImage>& rows, bool ood)
{
    const auto unjudged = std::ranges::count(rows, Correctness::Unknown, &ScoredImage::correctness);
    std::string words =
        std::format("A table of predictions: {} {}.", rows.size(), ood ? "rows marked is_ood" : "rows");
    if (!ood && unjudged == std::ssize(rows)) {
        words +=
            " No row has correct, or true_label and pred_label, so no accuracy and no reliability diagram.";
    } else if (!ood && unjudged > 0) {
        words += std::format(" Left out of accuracy, as neither right nor wrong: {}.", unjudged);
    }
    return words;
}

} // namespace

std::vector<ScoreSource> readPredictionTable(const QString& path)
{
    PredictionReader reader(path);
    std::array<std::vector<ScoredImage>, 2> rows = reader.readRows();
    std::vector<ScoreSource> sources;
    for (const bool ood : {false, true}) {
        if (std::vector<ScoredImage>& part = rows.at(ood ? 1 : 0); !part.empty()) {
            const std::string name = setNameFor(path) + (ood && !sources.empty() ? " (OOD)" : "");
            sources.push_back({.set = {.name = name, .ood = ood, .vocabulary = reader.vocabulary()},
                               .imageFolder = QFileInfo(path).absolutePath(),
                               .summary = describe(part, ood)});
            sources.back().set.append(std::move(part));
        }
    }
    if (sources.empty()) {
        throw fileError(path, u"the table has no rows"_s);
    }
    return sources;
}

} // namespace apn
