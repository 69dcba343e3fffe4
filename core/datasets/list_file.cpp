#include "core/datasets/list_file.h"

#include "core/files/file_io.h"

#include <QStringList>
#include <QTextStream>

#include <algorithm>
#include <cmath>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxListBytes = qint64{256} << 20;
constexpr qsizetype quotedLineLength = 40;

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
        throw error(u"\"%1\" is not a whole number"_s.arg(text.left(quotedLineLength)));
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
            throw error(u"\"%1\" is not a number such as 12.5"_s.arg(word.left(quotedLineLength)));
        }
    }
    return numbers;
}

std::vector<ListLine> readLines(const QString& path)
{
    std::vector<ListLine> lines;
    constexpr qsizetype mostLines = 5'000'000;
    const QByteArray bytes = readFile(path, maxListBytes);
    if (std::max(bytes.count('\n'), bytes.count('\r')) > mostLines) {
        throw fileError(path, u"the file has more lines than the limit of %1"_s.arg(mostLines));
    }
    QString whole = QTextStream(bytes).readAll().replace(u"\r\n"_s, u"\n"_s).replace(u'\r', u'\n');
    QTextStream stream(&whole);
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
            throw line.error(
                u"\"%1\" is not an id, a space and a value"_s.arg(line.text.left(quotedLineLength)));
        }
        line.text = line.text.sliced(gap).trimmed();
        if (!lines.emplace(id, line).second) {
            throw line.error(u"the id %1 was used before"_s.arg(id));
        }
    }
    return lines;
}

std::vector<std::string> readNames(const QString& path)
{
    std::vector<std::string> names;
    std::set<QString> used;
    for (const auto& [id, line] : readNumberedLines(path)) {
        if (std::cmp_not_equal(id, names.size() + 1)) {
            throw line.error(u"the id is %1, but there is no %2"_s.arg(id).arg(names.size() + 1));
        }
        if (!used.insert(line.text).second) {
            throw line.error(u"the name %1 was used before"_s.arg(line.text));
        }
        names.push_back(line.text.toStdString());
    }
    return names;
}

Matrix readPercentages(const QString& path, std::size_t attributeCount, std::size_t classCount)
{
    const std::vector<ListLine> lines = readLines(path);
    std::vector<std::vector<float>> rows;
    for (const ListLine& line : lines) {
        std::vector<float>& row = rows.emplace_back(line.toNumbers());
        std::ranges::replace(row, -1.0F, 0.0F);
        if (row.size() != attributeCount) {
            throw line.error(u"there are %1 values for %2 attributes"_s.arg(row.size()).arg(attributeCount));
        }
        if (const auto [low, high] = std::ranges::minmax(row); low < 0 || high > 100) {
            throw line.error(u"a value is not a percentage from 0 to 100"_s);
        }
    }
    if (rows.size() != classCount) {
        throw fileError(path, u"there are %1 rows for %2 classes"_s.arg(rows.size()).arg(classCount));
    }
    Matrix values = Matrix::zeros(attributeCount, classCount);
    for (std::size_t attribute = 0; attribute < attributeCount; ++attribute) {
        for (std::size_t index = 0; index < classCount; ++index) {
            values.at(attribute, index) = rows[index][attribute] / 100;
        }
    }
    return values;
}

} // namespace apn
