#include "core/pipeline/datasets/list_file.h"

#include "core/pipeline/files/file_io.h"

#include <QStringList>
#include <QTextStream>

#include <algorithm>
#include <cmath>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxListBytes = qint64{256} << 20;
constexpr qsizetype quotedLength = 40;

} // namespace

Error ListLine::error(const QString& cause) const
{
    return fileError(path, u"line %1: %2"_s.arg(QString::number(number), cause));
}

int ListLine::toInteger() const
{
    bool valid = false;
    const int value = text.toInt(&valid);
    if (!valid) {
        throw error(u"\"%1\" is not a whole number"_s.arg(text.left(quotedLength)));
    }
    return value;
}

std::vector<float> ListLine::toNumbers() const
{
    std::vector<float> numbers;
    for (const QString& word : text.simplified().split(u' ')) {
        bool valid = false;
        numbers.push_back(static_cast<float>(word.toDouble(&valid)));
        if (!valid || !std::isfinite(numbers.back())) {
            throw error(u"\"%1\" is not a number such as 12.5"_s.arg(word.left(quotedLength)));
        }
    }
    return numbers;
}

std::vector<ListLine> readLines(const QString& path)
{
    std::vector<ListLine> lines;
    QTextStream stream(readFile(path, maxListBytes));
    for (int number = 1; !stream.atEnd(); ++number) {
        if (const QString text = stream.readLine().trimmed(); !text.isEmpty()) {
            lines.push_back({.path = path, .number = number, .text = text});
        }
    }
    if (lines.empty()) {
        throw fileError(path, u"the file is empty"_s);
    }
    return lines;
}

std::map<int, ListLine> readNumberedLines(const QString& path)
{
    std::map<int, ListLine> lines;
    for (ListLine& line : readLines(path)) {
        const qsizetype gap =
            std::ranges::find_if(line.text, [](QChar c) { return c.isSpace(); }) - line.text.begin();
        bool numbered = false;
        const int id = line.text.left(gap).toInt(&numbered);
        if (!numbered || gap == line.text.size()) {
            throw line.error(u"\"%1\" is not an id, a space and a value"_s.arg(line.text.left(quotedLength)));
        }
        line.text = line.text.sliced(gap).trimmed();
        if (!lines.emplace(id, line).second) {
            throw line.error(u"the id %1 was used before"_s.arg(id));
        }
    }
    return lines;
}

} // namespace apn
