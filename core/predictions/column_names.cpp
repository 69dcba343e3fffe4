#include "core/predictions/column_names.h"

#include "core/layouts/layouts.h"
#include "core/model/score_kinds.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

const QRegularExpression& percentUnit()
{
    static const QRegularExpression unit(
        uR"([\s_]*(?:[(\[]?(?:in )?%[)\]]?|[\s_(\[](?:percent|pct)[)\]]?)\s*$)"_s,
        QRegularExpression::CaseInsensitiveOption);
    return unit;
}

/// Each in order of preference.
const std::map<ColumnName, QStringList>& columnKeys()
{
    using enum ColumnName;
    static const auto keys = [] {
        const std::map<ColumnName, QString> names{
            {Path, pathColumns().join(u' ') + u" paths filenames files image_paths img_path image_name"},
            {Truth,
             u"true_label y_true target true_class ground_truth gt truth actual true_labels targets y_test "
             "gt_label gt_labels gt_class ground_truth_label actual_label actual_class target_label "
             "target_class label_true gold_label"_s},
            {Label, u"label class_name class labels"_s},
            {VagueLabel, u"label_name label_id label_ids class_id true y"_s},
            {Prediction,
             u"pred_label predicted_label prediction pred y_pred predicted predicted_class pred_class "
             "preds predictions pred_labels predicted_labels y_preds y_hat label_pred pred_idx "
             "top1 top1_label top1_class top1_pred argmax"_s},
            {Correct, u"correct is_correct"_s},
            {IsOod, u"is_ood"_s},
            {Split, u"split"_s},
            {Confidence, u"confidence confidences confidence_score pred_confidence prediction_confidence "
                         "top1_confidence max_confidence"_s},
            {Conf, u"conf confs pred_conf top1_conf max_conf"_s},
            {Probability,
             u"prob probability y_prob probs probabilities proba y_proba y_pred_prob y_pred_proba "
             "pred_prob pred_probs pred_proba predicted_probability predicted_prob max_prob "
             "max_probability top1_prob msp softmax"_s},
            {RawScore, u"raw_score id_score"_s},
            {Logit, u"logit logits"_s},
            {Score, u"score scores y_score pred_score top1_score"_s},
            {Doubt, u"uncertainty anomaly_score outlier_score novelty_score"_s},
            {OodScore, u"ood_score ood_scores"_s},
            {Numbering, u" id index idx row unnamed_0 image_id sample_id fold epoch seed loss"_s}};
        std::map<ColumnName, QStringList> lists;
        for (const auto& [name, words] : names) {
            lists[name] = QString(words).remove(u'_').split(u' ');
        }
        return lists;
    }();
    return keys;
}

/// The longer of two stems that start alike comes first.
QString stemPattern()
{
    return uR"((?<logit>logits?|log[ _]?(?:prob(?:ability|abilities|s)?|softmax|p))|)"
           uR"((?<probability>(?:y[ _]?)?(?:pred(?:icted)?[ _]?)?prob(?:ability|abilities|as?|s)?|softmax|conf(?:idence)?)|)"
           uR"((?<truth>y[ _]?(?:true|test)|true(?:[ _]?labels?)?|labels?|targets?|gt)|)"
           uR"((?:y[ _]?)?(?:scores?|pred(?:iction)?s?)|outputs?|out|value|p|(?<bare>y))"_s;
}

} // namespace

QString columnKey(const QString& title)
{
    QString key = title.normalized(QString::NormalizationForm_KC).toLower();
    if (key.contains(u'%') || key.contains(u"percent") || key.contains(u"pct")) {
        key.remove(percentUnit());
    }
    // The class a of prob_a must not turn it into proba.
    static const QRegularExpression endsInLetter(uR"(\w[\W_]+[a-z]\W*$)"_s);
    const bool ofClass = key.right(8).contains(endsInLetter);
    key.removeIf([](QChar letter) { return !letter.isLetterOrNumber(); });
    return ofClass ? key + u'_' : key;
}

bool saysPercent(const QString& title)
{
    return title.contains(percentUnit());
}

bool isCalled(const QString& title, ColumnName name)
{
    return columnKeys().at(name).contains(columnKey(title));
}

std::optional<qsizetype> columnCalled(const TableReader& table, ColumnName name,
                                      const QSet<qsizetype>& except)
{
    const QStringList& wanted = columnKeys().at(name);
    std::optional<qsizetype> best;
    qsizetype bestPlace = wanted.size();
    for (qsizetype column = 0; column < table.titles().size(); ++column) {
        if (const qsizetype place = wanted.indexOf(columnKey(table.titles()[column]));
            place >= 0 && place < bestPlace && !except.contains(column)) {
            best = column;
            bestPlace = place;
        }
    }
    return best ? table.column({table.nameOf(*best)}) : std::nullopt;
}

std::optional<ClassTitle> classTitleOf(const QString& title)
{
    constexpr qsizetype longest = 300;
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const std::array forms{
        QRegularExpression(uR"(^\.?(?<stem>%1) ?[(\[](?<name>.+)[)\]]$)"_s.arg(stemPattern()), anyCase),
        QRegularExpression(
            uR"(^\.?(?<stem>%1)(?:[ _.:/-]|(?=\d))(?:class[ _]?(?=\d))?(?<name>.+)$)"_s.arg(stemPattern()),
            anyCase),
        QRegularExpression(uR"(^(?:class[ _]?(?=\d))?(?<name>.+?)[ _.](?<stem>%1)$)"_s.arg(stemPattern()),
                           anyCase)};
    const QString plain = title.left(longest).trimmed().remove(percentUnit());
    // In target_prob, the stem is the word that says more.
    std::optional<ClassTitle> found;
    for (const QRegularExpression& form : forms) {
        const QRegularExpressionMatch match = form.match(plain);
        const ValueKind unless =
            match.hasCaptured(u"probability") ? ValueKind::Probabilities : ValueKind::Auto;
        const ValueKind kind = match.hasCaptured(u"logit") ? ValueKind::Logits : unless;
        if (match.hasMatch() && (!found || (found->kind == ValueKind::Auto && kind != ValueKind::Auto))) {
            found = {.stem = columnKey(match.captured(u"stem")),
                     .className = match.captured(u"name").trimmed(),
                     .kind = kind,
                     .isOfTruth = match.hasCaptured(u"truth") || match.hasCaptured(u"bare")};
        }
    }
    return found;
}

bool isKnownColumn(const QString& title)
{
    static const QSet<QString> keys = [] {
        QSet<QString> all;
        for (const auto& [name, words] : columnKeys()) {
            // A cell that says true is a value.
            if (name != ColumnName::Numbering && name != ColumnName::VagueLabel) {
                all.unite({words.begin(), words.end()});
            }
        }
        for (const Score score : allScores()) {
            all.insert(columnKey(QString::fromLatin1(infoOf(score).key)));
        }
        return all;
    }();
    const QString key = columnKey(title);
    if (key.isEmpty() || key.front().isDigit()) {
        return false;
    }
    return keys.contains(key) || classTitleOf(title).value_or(ClassTitle()).kind != ValueKind::Auto;
}

} // namespace apn
