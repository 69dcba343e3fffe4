#include "core/predictions/prediction_table.h"

#include "core/datasets/npy_file.h"
#include "core/files/file_io.h"
#include "core/predictions/prediction_rows.h"
#include "core/predictions/two_class_scores.h"
#include "core/sets/table_scores.h"

#include <algorithm>
#include <format>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

bool areUsualTwo(const std::vector<std::string>& names)
{
    return !names.empty() && names.size() <= 2 &&
           std::ranges::all_of(names, [](const std::string& name) { return polarityOf(name).has_value(); });
}

/// Works out what the rows mean, which can only be told once all are read.
class Interpreter
{
public:
    Interpreter(const QString& path, const ColumnMapping& mapping)
        : m_read(path, mapping)
    {
    }

    Predictions result() &&
    {
        m_read.classes.join();
        m_set.vocabulary.classes = m_read.classes.classNames();
        settleConfidences();
        joinLabels();
        if (m_set.confidenceKind == ConfidenceKind::Unstated && !m_read.classValues) {
            convertTwoClassScores();
        }
        std::vector<ScoredImage> ood = takeOodRows();
        judgeRows();
        addClassColumns(ood);

        Predictions table{.labelFault = m_fault, .notes = m_read.notes};
        for (int role = 0; role < columnRoleWords().size(); ++role) {
            table.columns[static_cast<ColumnRole>(role)] = m_read.columns.of(static_cast<ColumnRole>(role));
        }
        for (std::vector<ScoredImage>* part : {&m_read.rows, &ood}) {
            if (!part->empty()) {
                table.sets.push_back(m_set);
                table.sets.back().ood = part == &ood;
                table.sets.back().append(std::move(*part));
            }
        }
        return table;
    }

private:
    std::vector<std::string>& names() { return m_set.vocabulary.classes; }

    void settleConfidences()
    {
        if (m_read.confidences) {
            const ConfidenceKind kind =
                m_read.confidences->settle(m_read.rows, areUsualTwo(names()), m_read.notes);
            m_set.confidenceKind =
                kind == ConfidenceKind::Unstated && m_read.isOurExport() ? ConfidenceKind::Probability : kind;
        } else if (m_read.columns.standIn) {
            m_set.confidenceKind = ConfidenceKind::Absent;
        }
        // timm writes its prediction as `label`, beside `prob`. Only a probability of class 1 goes with true
        // labels.
        TableColumns& columns = m_read.columns;
        if (columns.truthIsUnsure && columns.confidence && !m_read.classValues &&
            m_read.table->nameOf(*columns.confidence) == u"prob" &&
            !(areUsualTwo(names()) && std::ranges::any_of(m_read.rows, [](const ScoredImage& row) {
                  return row.confidence < 0.5;
              }))) {
            for (ScoredImage& row : m_read.rows) {
                row.predictedClass = std::exchange(row.trueClass, noIndex);
            }
            columns.prediction = std::exchange(columns.truth, std::nullopt);
            m_read.notes.emplace_back(timmNote);
        }
    }

    void joinLabels()
    {
        const TableLabels& classes = m_read.classes;
        if (!classes.takenForNone().isEmpty()) {
            m_read.notes.push_back(
                std::format("A true label of {} is read as no label, because it is never predicted.",
                            classes.takenForNone().join(u" or ").toStdString()));
        }
        m_read.attributes.join();
        const bool hasTest =
            std::ranges::count(m_read.rows, Split::Test, &ScoredImage::split) > 0 || m_read.isOurExport();
        for (ScoredImage& image : m_read.rows) {
            for (std::int32_t* label : {&image.trueClass, &image.predictedClass, &image.zeroShotClass}) {
                *label = classes.classOf(*label);
            }
            std::ranges::transform(image.topAttributes, image.topAttributes.begin(),
                                   [this](std::int32_t label) { return m_read.attributes.classOf(label); });
            // As in a dataset: with no test rows, the validation rows are what it is judged on.
            image.split = image.split == Split::Validation && !hasTest ? Split::Test : image.split;
        }
        m_set.knowsTraining = m_read.marksTraining;
        m_set.vocabulary.attributes = m_read.attributes.classNames();
        m_set.vocabulary.familiarity.resize(names().size(), Familiarity::Unknown);
        for (const auto& [label, familiarity] : m_read.familiarity) {
            if (const std::int32_t index = classes.classOf(label); index != noIndex) {
                m_set.vocabulary.familiarity[index] = familiarity;
            }
        }
    }

    /// The place of the class with that polarity, which is added if no row has it.
    std::int32_t classOfPolarity(bool positive)
    {
        const auto found = std::ranges::find(names(), std::optional(positive), polarityOf);
        const auto index = static_cast<std::int32_t>(found - names().begin());
        if (found == names().end()) {
            names().emplace_back(positive ? "1" : "0");
            m_set.vocabulary.familiarity.push_back(Familiarity::Unknown);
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

    void convertTwoClassScores()
    {
        const TableColumns& columns = m_read.columns;
        if (!columns.prediction && !columns.correct && areUsualTwo(names()) &&
            !isCalled(m_read.table->titles()[columns.confidence.value_or(0)], ColumnName::Confidence) &&
            !isCalled(m_read.table->titles()[columns.confidence.value_or(0)], ColumnName::Conf)) {
            const std::array classes{classOfPolarity(false), classOfPolarity(true)};
            for (ScoredImage& image : m_read.rows) {
                image.predictedClass =
                    image.error.empty() ? classes.at(image.confidence > 0.5 ? 1 : 0) : noIndex;
            }
            turnToConfidences(classes[1]);
            return;
        }
        // Inferred predictions are kept only if they show a probability of one class, since there may be
        // further classes.
        const bool infers = !columns.prediction && columns.correct && names().size() == 2;
        const bool copies = infers || std::ranges::count(m_read.isOod, true) > 0;
        std::vector<ScoredImage> inside = copies ? m_read.rows : std::vector<ScoredImage>();
        std::erase_if(inside, [this](const ScoredImage& row) { return m_read.isOod[row.id]; });
        if (infers) {
            inferPredictions(inside);
        }
        if (const std::optional<std::int32_t> positive =
                positiveClassOf(copies ? inside : m_read.rows, names())) {
            for (const ScoredImage& row : inside) {
                m_read.rows[row.id] = row;
            }
            turnToConfidences(*positive);
        }
    }

    void turnToConfidences(std::int32_t positive)
    {
        for (ScoredImage& image : m_read.rows) {
            const bool ofOther = image.predictedClass == noIndex
                                     ? image.error.empty() && image.confidence < 0.5
                                     : image.predictedClass != positive;
            image.confidence = ofOther ? 1 - image.confidence : image.confidence;
        }
        m_set.confidenceKind = ConfidenceKind::FromOneClass;
        m_read.notes.push_back(
            std::format("There are two classes, and the column {} has the probability of {}. So the "
                        "confidence is 1 minus that probability where the other class is predicted.",
                        m_read.table->nameOf(m_read.columns.confidence.value_or(0)).toStdString(),
                        positive == noIndex ? "the positive class" : "class " + names()[positive]));
    }

    std::vector<ScoredImage> takeOodRows()
    {
        const auto isOod = [this](const ScoredImage& row) { return m_read.isOod[row.id]; };
        std::vector<ScoredImage> ood;
        std::ranges::copy_if(m_read.rows, std::back_inserter(ood), isOod);
        std::erase_if(m_read.rows, isOod);
        return ood;
    }

    void judgeRows()
    {
        const auto hasPrediction = [](const ScoredImage& image) { return image.predictedClass != noIndex; };
        if (m_read.columns.correct || std::ranges::none_of(m_read.rows, hasPrediction)) {
            return;
        }
        m_fault = m_read.classValues && !m_read.columns.prediction
                      ? m_read.classes.faultAgainstColumns(m_read.rows, m_read.columns.classes.columns.size())
                      : std::nullopt;
        // Predictions that were made from one probability are spelt by us, and may be a class that no row
        // has.
        if (!m_fault && (m_read.columns.prediction || m_read.classValues)) {
            m_fault = m_read.classes.fault(m_read.rows);
        }
        std::size_t unanswered = 0;
        for (ScoredImage& image : m_read.rows) {
            if (!m_fault && image.trueClass != noIndex && image.error.empty()) {
                image.correctness =
                    image.trueClass == image.predictedClass ? Correctness::Right : Correctness::Wrong;
                unanswered += hasPrediction(image) ? 0 : 1;
            }
        }
        if (unanswered > 0) {
            m_read.notes.push_back(
                std::format("Labelled rows with no prediction, which count as wrong: {}.", unanswered));
        }
    }

    void addClassColumns(std::vector<ScoredImage>& ood)
    {
        if (!m_read.classValues) {
            return;
        }
        ClassValues& values = *m_read.classValues;
        ClassColumns columns{.probabilities = values.takeProbabilities()};
        const auto count = static_cast<std::int32_t>(columns.probabilities.columns);
        if (m_read.classes.classOf(count - 1) != count - 1) {
            throw fileError(m_read.table->path(),
                            u"two of the classes' columns are called by the same number"_s);
        }
        const std::map<Score, qsizetype>& own = m_read.columns.scores;
        for (const Score score : {Score::MaxLogit, Score::Energy}) {
            for (std::vector<ScoredImage>* part : {&m_read.rows, &ood}) {
                for (ScoredImage& row :
                     std::span(*part).first(values.hasLogits() || own.contains(score) ? 0 : part->size())) {
                    row.scores.set(score, std::nullopt);
                }
            }
        }
        // Beside a column of predictions or of outcomes, the labels need not be spelt as the columns are.
        if (const std::optional<Error> fault = m_read.classes.faultAgainstColumns(m_read.rows, count);
            fault && !m_fault) {
            m_read.notes.push_back("There is no SCE, temperature or class set, since " +
                                   std::string(fault->what()));
            return;
        }
        if (const auto strays = std::ranges::count_if(
                m_read.rows, [count](const ScoredImage& row) { return row.trueClass >= count; });
            strays > 0 && !m_fault) {
            m_read.notes.push_back(
                std::format("Rows whose true class has no column, such as {}: {}.", names()[count], strays));
        }
        if (values.sumsToOne() && !own.contains(Score::Chance) && !own.contains(Score::Temperature)) {
            columns.temperature = crossFitTemperature(m_read.rows, columns.probabilities);
        }
        for (ScoredImage& row : std::span(ood).first(columns.temperature ? ood.size() : 0)) {
            setChanceAt(columns.temperature.value_or(1), row, columns.probabilities);
        }
        m_set.classColumns = std::make_shared<const ClassColumns>(std::move(columns));
    }

    PredictionRows m_read;
    ScoreSet m_set; ///< without its rows
    std::optional<Error> m_fault;
};

} // namespace

std::string Predictions::summaryOf(const ScoreSet& set) const
{
    const std::vector<ScoredImage>& rows = *set.chunks.front();
    const auto unjudged = std::ranges::count(rows, Correctness::Unknown, &ScoredImage::correctness);
    std::string words =
        std::format("A table of predictions: {} {}", rows.size(), set.ood ? "rows marked is_ood" : "rows");
    words += set.classColumns ? std::format(", with a column for each of {} classes.",
                                            set.classColumns->probabilities.columns)
                              : ".";
    for (const std::string& note : notes) {
        words += ' ' + note;
    }
    if (!set.ood && labelFault) {
        words += std::string(" No accuracy and no reliability diagram, since ") + labelFault->what();
    } else if (!set.ood && unjudged == std::ssize(rows)) {
        words += " No row has a value for correct, or both a true label and a prediction, so there is no "
                 "accuracy and no reliability diagram.";
    } else if (!set.ood && unjudged > 0) {
        words += std::format(" Left out of accuracy, as neither right nor wrong: {}.", unjudged);
    }
    return words;
}

Predictions readPredictionTable(const QString& path, const ColumnMapping& mapping)
{
    try {
        return Interpreter(path, mapping).result();
    } catch (const std::bad_alloc&) {
        throw fileError(path, u"there is not enough memory for its rows"_s,
                        u"Evaluate a random sample of them."_s);
    }
}

bool isPredictionTable(const QString& path)
{
    try {
        return isNumpyFile(path) || hasScoreColumns(*openTable(path).rows);
    } catch (const Error&) {
        return false;
    }
}

} // namespace apn
