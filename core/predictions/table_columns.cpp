#include "core/predictions/table_columns.h"

#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/predictions/class_values.h"

#include <algorithm>
#include <format>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Column = TableColumns::Column;

constexpr std::array<std::pair<ColumnRole, Column TableColumns::*>, 7> singleRoles{
    {{ColumnRole::Path, &TableColumns::path},
     {ColumnRole::TrueLabel, &TableColumns::truth},
     {ColumnRole::PredictedLabel, &TableColumns::prediction},
     {ColumnRole::Correct, &TableColumns::correct},
     {ColumnRole::Confidence, &TableColumns::confidence},
     {ColumnRole::IsOod, &TableColumns::isOod},
     {ColumnRole::Split, &TableColumns::split}}};

/// The names of a column of confidences, in order of preference. A table of images has none of the sure ones.
constexpr std::array sureNames{ColumnName::Confidence, ColumnName::Conf, ColumnName::Probability,
                               ColumnName::RawScore};
constexpr std::array vagueNames{ColumnName::Logit, ColumnName::Score, ColumnName::Doubt,
                                ColumnName::OodScore};

bool isSureName(const QString& title)
{
    return std::ranges::any_of(sureNames, [&](ColumnName name) { return isCalled(title, name); });
}

class ColumnFinder
{
public:
    ColumnFinder(TableReader& table, const ColumnMapping& mapping, const QStringList* givenLabels)
        : m_table(&table)
        , m_mapping(&mapping)
        , m_givenLabels(givenLabels)
        , m_named(parseColumns(mapping.columns))
        , m_sample(table)
    {
        if (m_sample.isEmpty()) {
            throw fileError(table.path(), u"the table has no rows"_s);
        }
        takeNamed();
        findSumming();
        findByName();
        findLabels();
        findGroups();
    }

    bool hasScores() const
    {
        const bool judges = m_found.prediction || m_found.correct || m_found.isOod || !m_found.path;
        const auto isThere = [this](ColumnName name) { return called(name).has_value(); };
        return m_found.confidence || !m_found.classes.isEmpty() ||
               (judges && (!m_found.scores.empty() || std::ranges::any_of(vagueNames, isThere)));
    }

    TableColumns settled() &&
    {
        const ValueKind given = valueKindOf(m_mapping->values);
        settleClasses(given);
        // An export of a table that had only an energy has an empty column of confidences.
        const auto other = std::ranges::find_if(
            m_found.scores, [this](const auto& score) { return m_sample.isNumeric(score.second); });
        const bool blank = m_found.confidence && m_sample.rowsOf({&*m_found.confidence, 1}).empty() &&
                           m_table->column({u"run_notes"_s});
        if (m_found.classes.isEmpty() && (!m_found.confidence || blank) && other != m_found.scores.end()) {
            m_found.standIn = other->first;
            m_found.confidence.reset();
        } else if (m_found.classes.isEmpty() && !m_found.confidence) {
            findVagueConfidence();
        }
        if (m_found.confidence && given != ValueKind::Auto &&
            (m_found.classes.isEmpty() || given >= ValueKind::Scores)) {
            m_found.confidenceKind = given;
        }
        requireNamedArrays();
        return std::move(m_found);
    }

private:
    Column called(ColumnName name) const { return columnCalled(*m_table, name, m_taken + m_summing); }

    /// A class may be called target or file, so columns that sum to 1 get no role by their names.
    void findSumming()
    {
        Columns fractions;
        for (qsizetype column = 0; column < m_table->titles().size(); ++column) {
            // Saturated scores can sum to 1 by chance, and no class is called max_softmax or duq_kernel.
            const QString name = m_table->nameOf(column);
            const bool isScore = name.contains(u'_') && scoreCalled(name.toStdString());
            if (m_sample.hasFractions({&column, 1}) && !isSureName(m_table->titles()[column]) && !isScore) {
                fractions.push_back(column);
            }
        }
        if (const Columns summing = m_sample.summingToOne(fractions); summing.size() > 2) {
            m_summing = {summing.begin(), summing.end()};
        }
    }

    bool isNamed(ColumnRole role) const { return m_named.contains(role); }

    Error noColumn(const QString& name, const QString& advice) const
    {
        std::vector<std::string> titles;
        std::ranges::transform(m_table->titles(), std::back_inserter(titles),
                               [](const QString& title) { return title.left(40).toStdString(); });
        return fileError(m_table->path(),
                         u"no header row has a column called %1. The columns are: %2"_s.arg(
                             name, QString::fromStdString(listed(titles))),
                         advice);
    }

    void takeNamed()
    {
        for (const auto& [role, name] : m_named) {
            const bool ofLabels = role >= ColumnRole::TrueLabel && role <= ColumnRole::Correct;
            const ColumnGroup group =
                name.isEmpty() ? ColumnGroup() : columnsMeantBy(name, {.table = m_table});
            // With a file of labels, the column that is named may be that file's.
            const bool mayLack = name.isEmpty() || (ofLabels && m_mapping->mayLackLabels) ||
                                 (role == ColumnRole::TrueLabel && m_givenLabels != nullptr);
            if (group.isEmpty() && !mayLack) {
                throw noColumn(name, u"Correct --map."_s);
            }
            const bool several = group.columns.size() > 1;
            if (!group.isEmpty() && role != ColumnRole::TrueLabel &&
                several != (role == ColumnRole::Classes)) {
                throw fileError(m_table->path(),
                                (several ? u"%1 is several columns, and %2 must be one"_s
                                         : u"%1 is one column, and %2 must be several"_s)
                                    .arg(name, columnRoleWords().at(static_cast<int>(role))),
                                u"Correct --map."_s);
            }
            m_taken.unite({group.columns.begin(), group.columns.end()});
            if (several) {
                (role == ColumnRole::Classes ? m_found.classes : m_found.oneHot) = group;
            } else if (!group.isEmpty()) {
                m_found.*singleRoles.at(static_cast<std::size_t>(role)).second = group.columns.front();
            }
        }
    }

    void takeConfidence(Column column, ColumnName name)
    {
        static const std::map<ColumnName, ValueKind> kinds{{ColumnName::RawScore, ValueKind::Scores},
                                                           {ColumnName::Doubt, ValueKind::OodScores}};
        m_found.confidence = column;
        m_found.confidenceName = name;
        m_found.confidenceKind = kinds.contains(name) ? kinds.at(name) : ValueKind::Auto;
    }

    void findByName()
    {
        for (const auto& [role, name] : {std::pair{ColumnRole::Path, ColumnName::Path},
                                         {ColumnRole::PredictedLabel, ColumnName::Prediction},
                                         {ColumnRole::Correct, ColumnName::Correct},
                                         {ColumnRole::IsOod, ColumnName::IsOod},
                                         {ColumnRole::Split, ColumnName::Split}}) {
            if (!isNamed(role)) {
                m_found.*singleRoles.at(static_cast<std::size_t>(role)).second = called(name);
            }
        }
        for (const ColumnName name : sureNames) {
            if (!isNamed(ColumnRole::Confidence) && !m_found.confidence && called(name)) {
                takeConfidence(called(name), name);
            }
        }
        for (const ColumnName name : vagueNames) {
            if (m_found.confidence && isCalled(m_table->titles()[*m_found.confidence], name)) {
                takeConfidence(m_found.confidence, name);
            }
        }
        for (const Score score : allScores().subspan(1)) {
            if (const Column column = m_table->column({QString::fromLatin1(infoOf(score).key)});
                column && !m_taken.contains(*column) && !m_summing.contains(*column)) {
                m_found.scores.emplace(score, *column);
            }
        }
    }

    /// A plain `label` is the truth, unless something else is.
    void findLabels()
    {
        const Column label = called(ColumnName::Label);
        const bool isTimms = label && m_table->nameOf(*label) == u"label" && !m_found.prediction &&
                             !m_found.correct && !isNamed(ColumnRole::PredictedLabel);
        if (!isNamed(ColumnRole::TrueLabel)) {
            m_found.truth = called(ColumnName::Truth);
        }
        if (m_givenLabels != nullptr || m_found.truth || isNamed(ColumnRole::TrueLabel)) {
            m_timmsLabel = isTimms ? label : std::nullopt;
        } else {
            m_found.truth = label || m_table->column({u"x"_s}) ? label : called(ColumnName::VagueLabel);
            m_found.truthIsUnsure = isTimms;
        }
        if (m_givenLabels != nullptr) {
            m_found.truth.reset();
            m_found.oneHot = {};
        } else if (label && m_found.truth && label != m_found.truth && m_found.prediction &&
                   !isNamed(ColumnRole::TrueLabel)) {
            // Beside a prediction, `target` is often the label's index.
            const bool labelWins = m_table->nameOf(*m_found.truth) == u"target";
            m_found.notes.push_back(
                std::format("The column {} is read as the true class, and {} is ignored.",
                            m_table->nameOf(labelWins ? *label : *m_found.truth).toStdString(),
                            m_table->nameOf(labelWins ? *m_found.truth : *label).toStdString()));
            m_found.truth = labelWins ? label : m_found.truth;
        }
        // timm's, when it has no names for the classes.
        if (!m_found.prediction && !label && !isNamed(ColumnRole::PredictedLabel) &&
            m_table->titles().size() > 2 && m_table->nameOf(0) == u"filename" &&
            m_table->nameOf(1) == u"index" && m_table->nameOf(2) == u"prob") {
            m_found.prediction = 1;
        }
    }

    GroupSearch search()
    {
        GroupSearch search{.table = m_table, .sample = &m_sample};
        QSet<qsizetype> claimed = m_taken;
        for (const auto& [role, member] : singleRoles) {
            claimed.insert((m_found.*member).value_or(-1));
        }
        for (const qsizetype column : m_found.scores | std::views::values) {
            claimed.insert(column);
        }
        for (qsizetype column = 0; column < m_table->titles().size(); ++column) {
            const QString& title = m_table->titles()[column];
            const bool isOther = isCalled(title, ColumnName::Numbering) ||
                                 isCalled(title, ColumnName::Label) ||
                                 m_table->nameOf(column).startsWith(u"attribute_");
            if (!claimed.contains(column) && m_sample.isNumeric(column) &&
                (!isOther || m_summing.contains(column))) {
                search.unclaimed.push_back(column);
            }
        }
        return search;
    }

    /// It takes a pass over the table, since the first rows may all be of one class.
    QSet<QString> labelKeys()
    {
        QSet<QString> labels =
            m_givenLabels != nullptr ? QSet(m_givenLabels->begin(), m_givenLabels->end()) : QSet<QString>();
        while ((m_found.truth || m_found.prediction) && m_table->next()) {
            labels << m_table->text(m_found.truth) << m_table->text(m_found.prediction);
        }
        m_table->rewind();
        QSet<QString> keys;
        for (const QString& label : std::as_const(labels)) {
            keys.insert(nameKey(label));
        }
        return keys;
    }

    void findGroups()
    {
        GroupSearch among = search();
        const bool searches =
            !isNamed(ColumnRole::Classes) && among.unclaimed.size() > 1 && !m_table->column({u"run_notes"_s});
        if (searches || !m_found.classes.isEmpty()) {
            among.labels = labelKeys();
            m_found.classes =
                searches ? findClassColumns(among) : columnsMeantBy(m_named.at(ColumnRole::Classes), among);
        }
        takeBestOfRanks();
        if (m_timmsLabel && m_found.classes.isEmpty()) {
            m_found.prediction = m_timmsLabel;
            m_found.notes.emplace_back(timmNote);
        }
        if (!m_found.truth && m_givenLabels == nullptr && !isNamed(ColumnRole::TrueLabel)) {
            const QSet<qsizetype> classes(m_found.classes.columns.begin(), m_found.classes.columns.end());
            std::erase_if(among.unclaimed, [&](qsizetype column) {
                return classes.contains(column) || column == m_found.prediction;
            });
            m_found.oneHot = findOneHotColumns(among, m_found.classes);
        }
    }

    /// In a list of the best few classes, prob_0 goes with label_0, and is not the probability of class 0.
    void takeBestOfRanks()
    {
        const ColumnGroup& group = m_found.classes;
        if (group.isEmpty() || !group.isNumbered() || isNamed(ColumnRole::Classes)) {
            return;
        }
        QStringList names;
        for (const QString& stem : u"label index class pred top"_s.split(u' ')) {
            names << stem + u'_' + group.classNames.front() << stem + group.classNames.front();
        }
        const Column best = m_table->column(names);
        const auto descends = [](const std::vector<double>& row) {
            return std::ranges::is_sorted(row, std::greater());
        };
        if (best && std::ranges::count(group.columns, *best) == 0 &&
            std::ranges::all_of(m_sample.rowsOf(group.columns), descends)) {
            if (!m_found.confidence) {
                takeConfidence(group.columns.front(), group.kind == ValueKind::Logits
                                                          ? ColumnName::RawScore
                                                          : ColumnName::Confidence);
            }
            m_found.prediction = m_found.prediction ? m_found.prediction : best;
            m_found.classes = {};
        }
    }

    /// Beside a confidence, columns that cannot be told to be the classes' are passed over as any others.
    void settleClasses(ValueKind given)
    {
        ColumnGroup& group = m_found.classes;
        if (group.isEmpty()) {
            return;
        }
        const bool optional = m_found.confidence && !isNamed(ColumnRole::Classes);
        try {
            if (group.doubt) {
                throw Error(*group.doubt);
            }
            const ValueKind meant =
                m_found.confidence && given >= ValueKind::Scores ? ValueKind::Auto : given;
            group.kind = kindOfClassValues(group, meant, m_sample, *m_table, m_found.notes);
        } catch (const Error&) {
            if (!optional) {
                throw;
            }
            group = {};
        }
    }

    void findVagueConfidence()
    {
        for (const ColumnName name : vagueNames) {
            if (called(name)) {
                takeConfidence(called(name), name);
                return;
            }
        }
        // A file of bare numbers, and predictions that are the probabilities of class 1.
        if (m_table->titles() == QStringList{u"value_0"_s} &&
            (m_sample.hasFractions(Columns{0}) || !m_mapping->values.isEmpty())) {
            takeConfidence(0, ColumnName::Score);
        } else if (m_found.prediction && !isNamed(ColumnRole::PredictedLabel) &&
                   m_sample.hasFractions({&*m_found.prediction, 1})) {
            takeConfidence(std::exchange(m_found.prediction, std::nullopt), ColumnName::Probability);
        } else if (const Column ofOne =
                       m_table->column(u"prob_1 proba_1 probability_1 p_1 p1"_s.split(u' '))) {
            takeConfidence(ofOne, ColumnName::Probability);
        } else {
            throw noColumn(
                u"confidence, and there is no column for each class"_s,
                u"Name the scores with --map confidence=COLUMN, or with --map classes=FIRST..LAST."_s);
        }
    }

    /// numpy.savez calls arrays arr_0, arr_1 and so on, unless it is given names.
    void requireNamedArrays() const
    {
        const Column unnamed = m_table->column({u"arr_0"_s, u"arr_1"_s});
        if (unnamed && m_named.empty() && m_givenLabels == nullptr && !m_mapping->mayLackLabels) {
            throw fileError(
                m_table->path(),
                u"the array %1 has no name of its own, so it may be the true labels or the predictions"_s.arg(
                    m_table->nameOf(*unnamed)),
                u"Say which, as in --map true_label=%1."_s.arg(m_table->nameOf(*unnamed)));
        }
    }

    TableReader* m_table;
    const ColumnMapping* m_mapping;
    const QStringList* m_givenLabels;
    NamedColumns m_named;
    NumberSample m_sample;
    QSet<qsizetype> m_taken; ///< by the user
    QSet<qsizetype> m_summing;
    Column m_timmsLabel; ///< a `label` beside another truth
    TableColumns m_found;
};

} // namespace

Columns TableColumns::of(ColumnRole role) const
{
    if (role == ColumnRole::Classes) {
        return classes.columns;
    }
    if (const Column column = this->*singleRoles.at(static_cast<std::size_t>(role)).second) {
        return {*column};
    }
    return role == ColumnRole::TrueLabel ? oneHot.columns : Columns();
}

TableColumns findColumns(TableReader& table, const ColumnMapping& mapping, const QStringList* givenLabels)
{
    return ColumnFinder(table, mapping, givenLabels).settled();
}

bool hasScoreColumns(TableReader& table)
{
    const ColumnMapping none;
    return std::ranges::any_of(table.titles(), isSureName) || ColumnFinder(table, none, nullptr).hasScores();
}

} // namespace apn
