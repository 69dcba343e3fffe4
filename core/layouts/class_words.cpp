#include "core/layouts/class_words.h"

#include "core/files/file_io.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// By the class's id.
QHash<QString, QString> classWordsIn(const QString& path)
{
    constexpr qint64 mostBytes = 16 << 20;
    // `n01443537 goldfish`, `"0": "Healthy",` or `'0': cat`.
    static const QRegularExpression entry(
        uR"re(^(n\d{8})[ \t]+([^\r\n]+)|"(\d+)"\s*:\s*"([^"\\]+)"|^ +'?(\d+)'?: +([^\r\n]+))re"_s,
        QRegularExpression::MultilineOption);
    QString text;
    try {
        text = QString::fromUtf8(readFile(path, mostBytes));
    } catch (const Error&) {
        return {};
    }
    QHash<QString, QString> words;
    for (const QRegularExpressionMatch& match : entry.globalMatch(text)) {
        const QString id = match.captured(match.lastCapturedIndex() - 1);
        const QString word = match.captured(match.lastCapturedIndex()).trimmed();
        if (words.value(id, word) != word) {
            return {}; // it has several lists
        }
        words.insert(id, word);
    }
    return words;
}

} // namespace

void readClassWords(Dataset& dataset, QStringList& files)
{
    static const QRegularExpression id(uR"(^n?\d+$)"_s);
    static const QRegularExpression named(
        uR"((^|/)(words\.txt|LOC_synset_mapping\.txt|README\.md|[^/]*(label|class)[^/]*\.json)$)"_s,
        QRegularExpression::CaseInsensitiveOption);
    constexpr qsizetype mostTried = 10;
    QStringList classes;
    std::ranges::transform(dataset.classNames, std::back_inserter(classes), QString::fromStdString);
    if (classes.isEmpty() || classes.filter(id).size() < classes.size()) {
        return;
    }
    for (const QString& name : files.filter(named).mid(0, mostTried)) {
        const QHash<QString, QString> words = classWordsIn(QDir(dataset.imageFolder).filePath(name));
        if (std::ranges::all_of(classes, [&](const QString& key) { return words.contains(key); })) {
            std::ranges::transform(classes, std::back_inserter(dataset.classWords),
                                   [&](const QString& key) { return words[key].toStdString(); });
            dataset.notes.push_back(std::format("{} has words for the classes.", name.toStdString()));
            files.removeOne(name);
            return;
        }
    }
}

} // namespace apn
