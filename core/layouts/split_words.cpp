#include "core/layouts/split_words.h"

#include "core/files/csv.h"
#include "core/layouts/layouts.h"

#include <QRegularExpression>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {

QStringList wordsInName(const QString& name)
{
    static const QRegularExpression word(uR"(\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+|\p{Lo}+)"_s);
    static const QRegularExpression joined(
        u"^(train|training|val|valid|validation|test|testing)(set|data|images|labels)$"_s);
    QStringList words;
    for (const QRegularExpressionMatch& match : word.globalMatch(name)) {
        const QString lower = match.captured().toLower();
        const QRegularExpressionMatch parts = joined.match(lower);
        words += parts.hasMatch() ? parts.capturedTexts().sliced(1) : QStringList{lower};
    }
    return words;
}

bool arePlainWords(const QStringList& words)
{
    static const QStringList plain =
        u"images image imgs img photos pictures pics jpg jpeg png files folder data "
        "dataset set split part raw all unknown v"_s.split(u' ');
    return std::ranges::all_of(
        words, [](const QString& word) { return word.front().isDigit() || plain.contains(word); });
}

std::optional<Split> splitCalled(const QString& word)
{
    static const QHash<QString, Split> splits = [] {
        QHash<QString, Split> all;
        for (const auto& [split, words] :
             {std::pair{Split::Train, u"train training trainval trainvalid trn"_s},
              {Split::Validation, u"val valid validation validate dev devel development publictest"_s},
              {Split::Test,
               u"test testing tst testseen testunseen holdout heldout eval evaluation privatetest"_s}}) {
            for (const QString& name : words.split(u' ')) {
                for (const QString& ending : {u""_s, u"set"_s, u"data"_s, u"split"_s}) {
                    all.insert(name + ending, split);
                }
            }
        }
        return all;
    }();
    const auto found =
        splits.find(word.toLower().removeIf([](QChar letter) { return u" _-+"_s.contains(letter); }));
    return found == splits.end() ? std::nullopt : std::optional(*found);
}

std::optional<SplitName> splitNamedIn(const QString& name)
{
    if (const std::optional<Split> split = splitCalled(name)) {
        return SplitName{.split = *split, .isEval = name.startsWith(u"eval", Qt::CaseInsensitive)};
    }
    SplitName named;
    for (const QString& word : wordsInName(name)) {
        const std::optional<Split> split = splitCalled(word);
        if (!split) {
            named.rest.append(word);
        } else if (named.split == Split::None || named.split == split) {
            named.split = *split;
            named.isEval = word.startsWith(u"eval");
        } else {
            return std::nullopt;
        }
    }
    return named.split == Split::None ? std::nullopt : std::optional(named);
}

Split splitOfEval(bool hasValidation, bool hasTest)
{
    return hasTest && !hasValidation ? Split::Validation : Split::Test;
}

Split splitOfRow(const CsvReader& table, std::optional<qsizetype> column)
{
    const QString word = table.text(column);
    const std::optional<Split> split = isMissingValue(word) ? Split::None : splitCalled(word);
    if (!split) {
        throw table.error(u"the split \"%1\" is not train, val or test"_s.arg(word),
                          u"Write one of those, or rename the column so that it is ignored."_s);
    }
    return *split;
}

} // namespace apn
