#include "ui/state/filter_text.h"

#include "core/domain/names.h"
#include "ui/figures/number_text.h"
#include "ui/figures/score_text.h"

#include <QCoreApplication>

namespace apn {
namespace {

struct Words
{
    Q_DECLARE_TR_FUNCTIONS(Filter)
};

} // namespace

QStringList choiceNames(OutcomeChoice /*kind*/)
{
    return {Words::tr("any"), Words::tr("right"), Words::tr("wrong"), Words::tr("unreadable")};
}

QStringList choiceNames(VerdictChoice /*kind*/)
{
    return {Words::tr("any"), Words::tr("accepted at τ"), Words::tr("rejected at τ"),
            Words::tr("within %1 of τ").arg(nearTau)};
}

QStringList choiceNames(FamiliarityChoice /*kind*/)
{
    return {Words::tr("any"), Words::tr("seen classes"), Words::tr("unseen classes")};
}

QStringList choiceNames(SplitChoice /*kind*/)
{
    return {Words::tr("training and test images"), Words::tr("training images"), Words::tr("test images")};
}

QStringList choiceNames(RoleChoice /*kind*/)
{
    return {Words::tr("any"), Words::tr("in-distribution sets"), Words::tr("OOD sets")};
}

QStringList describeFilter(const Filter& filter, Score score)
{
    QStringList words;
    const auto choice = [&](auto value) {
        if (static_cast<int>(value) != 0) {
            words.append(choiceNames(value).at(static_cast<int>(value)));
        }
    };
    const auto text = [&](const QString& form, const std::string& value) {
        if (!value.empty()) {
            words.append(form.arg(QString::fromStdString(value)));
        }
    };
    if (filter.split != Filter().split) {
        words.append(choiceNames(filter.split).at(static_cast<int>(filter.split)));
    }
    if (filter.confidence != ValueRange()) {

        words.append(Words::tr("%1 %2–%3")
                         .arg(score == Score::Confidence ? Words::tr("confidence") : scoreLabel(score),
                              confidenceText(filter.confidence.low), confidenceText(filter.confidence.high)));
    }
    choice(filter.outcome);
    choice(filter.verdict);
    choice(filter.familiarity);
    choice(filter.role);
    text(Words::tr("in %1"), filter.set);
    text(Words::tr("true class %1"), readableClass(filter.trueClass));
    text(Words::tr("predicted %1"), readableClass(filter.predictedClass));
    text(Words::tr("top attribute %1"), readableAttribute(filter.topAttribute));
    text(Words::tr("name has “%1”"), filter.name);
    text(Words::tr("tagged %1"), filter.tag);
    return words;
}

} // namespace apn
