#include "ui/state/browse/filter_text.h"

#include "core/base/names.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/exporting/choices.h"

#include <QCoreApplication>

namespace apn {
namespace {

struct Words
{
    Q_DECLARE_TR_FUNCTIONS(Filter)
};

} // namespace

QStringList describeFilter(const Filter& filter, Score score)
{
    QStringList words;
    const auto choice = [&](auto value) {
        if (value != decltype(value)::Any) {
            words.append(choiceOf(value).label());
        }
    };
    const auto text = [&](const QString& form, const std::string& value) {
        if (!value.empty()) {
            words.append(form.arg(QString::fromStdString(value)));
        }
    };
    if (filter.split != Filter().split) {
        words.append(choiceOf(filter.split).label());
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
