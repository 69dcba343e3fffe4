#include "core/runs/prediction_table.h"

#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/layouts/layouts.h"
#include "core/runs/table_labels.h"
#include "core/runs/two_class_scores.h"

#include <QDir>

#include <format>
#include <ranges>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Side = TableLabels::Column;

/// As other tools name them. What only `label` and its like name may be either, as the constructor tells.
const QStringList& truthColumns()
{
    static const QStringList names =
        u"true_label y_true target true_class ground_truth gt truth actual"_s.split(u' ');
    return names;
}

const QStringList& predictionColumns()
{
    static const QStringList names =
        u"pred_label predicted_label prediction pred y_pred predicted predicted_class pred_class"_s.split(
            u' ');
    return names;
}

class PredictionReader
{
public:
    explicit PredictionReader(const QString& path)
        : m_table(path, confidenceColumns())
    {
        // A plain `label` is the truth, unless another column is. Beside a prediction, `target` is often its
        // index.
        if (m_label && m_trueLabel && m_predictedLabel) {
            const bool labelWins = m_table.nameOf(*m_trueLabel) == u"target";
            m_notes.push_back(std::format("The column {} is read as the true class, and {} is ignored.",
                                          m_table.nameOf(labelWins ? *m_label : *m_trueLabel).toStdString(),
                                          m_table.nameOf(labelWins ? *m_trueLabel : *m_label).toStdString()));
            m_trueLabel = labelWins ? m_label : m_trueLabel;
        } else if (!m_trueLabel) {
            m_trueLabel = m_label;
        } else if (m_label && !m_predictedLabel && !m_correct && m_table.nameOf(*m_label) == u"label") {
            takeForPrediction();
        }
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
            if (const std::string note = m_table.text(m_runNotes).toStdString();
                !note.empty() && std::ranges::count(m_notes, note) == 0) {
                m_notes.push_back(note);
            }
        }
        if (m_trueLabel == m_label && !m_predictedLabel && !m_correct &&
            m_table.nameOf(m_confidence) == u"prob") {
            takeLabelsAsPredictions(rows);
        }
        m_classes.join();
        m_names = m_classes.classNames();
        if (!m_classes.takenForNone().isEmpty()) {
            m_notes.push_back(
                std::format("A true label of {} is read as no label, because it is never predicted.",
                            m_classes.takenForNone().join(u" or ").toStdString()));
        }
        m_attributes.join();
        for (ScoredImage& image : rows | std::views::join) {
            for (std::int32_t* label : {&image.trueClass, &image.predictedClass, &image.zeroShotClass}) {
                *label = m_classes.classOf(*label);
            }
            std::ranges::transform(image.topAttributes, image.topAttributes.begin(),
                                   [this](std::int32_t label) { return m_attributes.classOf(label); });
        }
        convertTwoClassScores(rows);
        judgeRows(rows.front());
        return rows;
    }

    /// Its p(x) is no probability, and its validation rows are from a training split.
    bool isOurExport() const { return m_attributeColumns.front().has_value(); }

    /// Without its rows.
    ScoreSource source() const
    {
        Vocabulary words{.classes = m_names,
                         .familiarity = std::vector(m_names.size(), Familiarity::Unknown),
                         .attributes = m_attributes.classNames()};
        for (const auto& [label, familiarity] : m_familiarity) {
            if (const std::int32_t index = m_classes.classOf(label); index != noIndex) {
                words.familiarity[index] = familiarity;
            }
        }
        return {.set = {.knowsTraining = m_marksTraining, .vocabulary = std::move(words)},
                .labelFault = m_fault,
                .readingNotes = m_notes};
    }

private:
    using Rows = std::array<std::vector<ScoredImage>, 2>;

    /// timm writes its prediction as `label`, beside `prob`. Only a probability of class 1 goes with true
    /// labels.
    void takeLabelsAsPredictions(Rows& rows)
    {
        TableLabels joined = m_classes;
        joined.join();
        const std::vector<std::string>& names = joined.classNames();
        if (!m_label || m_table.nameOf(*m_label) != u"label" ||
            (names.size() <= 2 &&
             std::ranges::all_of(names,
                                 [](const std::string& name) { return polarityOf(name).has_value(); }) &&
             std::ranges::any_of(rows | std::views::join,
                                 [](const ScoredImage& image) { return image.confidence < 0.5; }))) {
            return;
        }
        for (ScoredImage& image : rows | std::views::join) {
            image.predictedClass = std::exchange(image.trueClass, noIndex);
        }
        m_trueLabel.reset();
        takeForPrediction();
    }

    void takeForPrediction()
    {
        m_predictedLabel = m_label;
        m_notes.emplace_back(
            "The column label is read as the prediction, because timm writes it that way. If it is the "
            "true class, rename it to true_label.");
    }

    /// The place of the class with that polarity, which is added if no row has it.
    std::int32_t classOfPolarity(bool positive)
    {
        const auto found = std::ranges::find(m_names, std::optional(positive), polarityOf);
        const auto index = static_cast<std::int32_t>(found - m_names.begin());
        if (found == m_names.end()) {
            m_names.emplace_back(positive ? "1" : "0");
        }
        return index;
    }

    /// With two classes, the truth and whether it was found tell the prediction.
    static void inferPredictions(std::vector<ScoredImage>& rows)
    {
        for (ScoredImage& image : rows) {
            if (image.trueClass != noIndex && image.correctness != Correctness::Unknown) {
                image.predictedClass =
                    image.correctness == Correctness::Right ? image.trueClass : 1 - image.trueClass;
            }
        }
    }

    void convertTwoClassScores(Rows& rows)
    {
        if (std::vector<ScoredImage> inferred; !m_predictedLabel && m_correct && m_names.size() == 2) {
            // They are kept only if they show a probability of one class, since there may be further classes.
            inferPredictions(inferred = rows.front());
            if (positiveClassOf(inferred, m_names)) {
                rows.front() = std::move(inferred);
            }
        }
        const QString column = m_table.nameOf(m_confidence);
        const bool usualNames = !m_names.empty() && m_names.size() <= 2 &&
                                std::ranges::all_of(m_names, [](const std::string& name) {
                                    return polarityOf(name).has_value();
                                });
        if (!m_predictedLabel && !m_correct && usualNames && column != u"confidence" && column != u"conf") {
            const std::array classes{classOfPolarity(false), classOfPolarity(true)};
            for (ScoredImage& image : rows | std::views::join) {
                image.predictedClass =
                    image.error.empty() ? classes.at(image.confidence > 0.5 ? 1 : 0) : noIndex;
            }
            turnToConfidences(rows, classes[1]);
        } else if (const std::optional<std::int32_t> positive = positiveClassOf(rows.front(), m_names);
                   positive && !isOurExport()) {
            turnToConfidences(rows, *positive);
        }
    }

    void turnToConfidences(Rows& rows, std::int32_t positive)
    {
        for (ScoredImage& image : rows | std::views::join) {
            if (image.predictedClass != positive && image.predictedClass != noIndex) {
                image.confidence = 1 - image.confidence;
            }
        }
        m_notes.push_back(
            std::format("There are two classes, and the column {} has the probability of {}. So the "
                        "confidence is 1 minus that probability where the other class is predicted.",
                        m_table.nameOf(m_confidence).toStdString(),
                        positive == noIndex ? "the positive class" : "class " + m_names[positive]));
    }

    void judgeRows(std::vector<ScoredImage>& rows)
    {
        const auto hasPrediction = [](const ScoredImage& image) { return image.predictedClass != noIndex; };
        if (m_correct || std::ranges::none_of(rows, hasPrediction)) {
            return;
        }
        m_fault = m_classes.fault(rows);
        std::size_t unanswered = 0;
        for (ScoredImage& image : rows) {
            if (!m_fault && image.trueClass != noIndex && image.error.empty()) {
                image.correctness =
                    image.trueClass == image.predictedClass ? Correctness::Right : Correctness::Wrong;
                unanswered += hasPrediction(image) ? 0 : 1;
            }
        }
        if (unanswered > 0) {
            m_notes.push_back(
                std::format("Labelled rows with no prediction, which count as wrong: {}.", unanswered));
        }
    }

    Exposure exposureOfRow()
    {
        const QString word = m_table.text(m_modelSaw).toLower();
        for (const Exposure exposure : {Exposure::Trained, Exposure::Calibrated}) {
            if (word == QLatin1StringView(nameOf(exposure))) {
                m_marksTraining = m_marksTraining || exposure == Exposure::Trained;
                return exposure;
            }
        }
        if (!isMissingValue(m_table.text(m_modelSaw))) {
            throw m_table.error(u"the model_saw \"%1\" is not trained, calibrated or empty"_s.arg(word));
        }
        return Exposure::None;
    }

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
            .trueClass = m_classes.add(m_table.text(m_trueLabel), Side::Truth),
            .predictedClass = m_classes.add(m_table.text(m_predictedLabel), Side::Prediction),
            .zeroShotClass = m_classes.add(m_table.text(m_zeroShotLabel), Side::Prediction),
            .split = splitOfRow(m_table, m_split),
            .exposure = exposureOfRow(),
            .copyOfTraining = m_table.flag(m_copy).value_or(false)};
        if (!confidence && image.error.empty()) {
            throw m_table.error(u"the row has no confidence"_s);
        }
        for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
            image.topAttributes.at(rank) =
                m_attributes.add(m_table.text(m_attributeColumns.at(rank)), Side::Prediction);
            image.topConfidences.at(rank) =
                static_cast<float>(m_table.fraction(m_attributeConfidenceColumns.at(rank)).value_or(0));
        }
        for (const auto& [score, column] : m_scoreColumns) {
            image.scores.set(score,
                             infoOf(score).scale.empty() ? m_table.fraction(column) : m_table.number(column));
        }
        if (const std::optional<bool> correct = m_table.flag(m_correct)) {
            image.correctness = *correct ? Correctness::Right : Correctness::Wrong;
        }
        if (const std::optional<bool> seen = m_table.flag(m_seen); seen && image.trueClass != noIndex) {

            m_familiarity[image.trueClass] = *seen ? Familiarity::Seen : Familiarity::Unseen;
        }
        return image;
    }

    using Column = std::optional<qsizetype>;
    CsvReader m_table;
    qsizetype m_confidence = m_table.column(confidenceColumns()).value_or(0);
    Column m_correct = m_table.column({u"correct"_s, u"is_correct"_s});
    Column m_label = m_table.column(labelColumns().sliced(1));
    Column m_trueLabel = m_table.column(truthColumns());
    Column m_predictedLabel = m_table.column(predictionColumns());
    Column m_isOod = m_table.column({u"is_ood"_s});
    Column m_path = m_table.column(pathColumns());
    Column m_folder = m_table.column({u"image_folder"_s});
    Column m_split = m_table.column({u"split"_s});
    Column m_seen = m_table.column({u"seen"_s});
    Column m_zeroShotLabel = m_table.column({u"zero_shot_label"_s});
    Column m_error = m_table.column({u"error"_s});
    Column m_modelSaw = m_table.column({u"model_saw"_s});
    Column m_copy = m_table.column({u"copy_of_training"_s});
    Column m_runNotes = m_table.column({u"run_notes"_s});
    std::array<Column, topAttributeCount> m_attributeColumns;
    std::array<Column, topAttributeCount> m_attributeConfidenceColumns;
    std::map<Score, qsizetype> m_scoreColumns;
    TableLabels m_classes;
    TableLabels m_attributes;
    std::vector<std::string> m_names;                  ///< of the classes, once they are joined
    std::map<std::int32_t, Familiarity> m_familiarity; ///< by label
    bool m_marksTraining = false;
    std::optional<Error> m_fault;
    std::vector<std::string> m_notes;
};

std::string describe(const std::vector<ScoredImage>& rows, bool ood, const ScoreSource& source)
{
    const auto unjudged = std::ranges::count(rows, Correctness::Unknown, &ScoredImage::correctness);
    std::string words =
        std::format("A table of predictions: {} {}.", rows.size(), ood ? "rows marked is_ood" : "rows");
    for (const std::string& note : source.readingNotes) {
        words += ' ' + note;
    }
    if (!ood && source.labelFault) {
        words += std::string(" No accuracy and no reliability diagram, since ") + source.labelFault->what();
    } else if (!ood && unjudged == std::ssize(rows)) {
        words += " No row has a value for correct, or for both true_label and pred_label, so there is no "
                 "accuracy and no reliability diagram.";
    } else if (!ood && unjudged > 0) {
        words += std::format(" Left out of accuracy, as neither right nor wrong: {}.", unjudged);
    }
    return words;
}

} // namespace

const QStringList& confidenceColumns()
{
    static const QStringList names = u"confidence conf prob probability y_prob"_s.split(u' ');
    return names;
}

std::vector<ScoreSource> readPredictionTable(const QString& path)
{
    PredictionReader reader(path);
    std::array<std::vector<ScoredImage>, 2> rows = reader.readRows();
    // As in a dataset: with no test rows, the validation rows are what it is judged on.
    if (std::ranges::count(rows | std::views::join, Split::Test, &ScoredImage::split) == 0 &&
        !reader.isOurExport()) {
        for (ScoredImage& image : rows | std::views::join) {
            image.split = image.split == Split::Validation ? Split::Test : image.split;
        }
    }
    std::vector<ScoreSource> sources;
    for (const bool ood : {false, true}) {
        if (std::vector<ScoredImage>& part = rows.at(ood ? 1 : 0); !part.empty()) {
            ScoreSource source = reader.source();
            source.set.name = setNameFor(path) + (ood && !sources.empty() ? " (OOD)" : "");
            source.set.ood = ood;
            source.imageFolder = QFileInfo(path).absolutePath();
            source.path = path;
            source.summary = describe(part, ood, source);
            source.set.append(std::move(part));
            sources.push_back(std::move(source));
        }
    }
    if (sources.empty()) {
        throw fileError(path, u"the table has no rows"_s);
    }
    return sources;
}

} // namespace apn
