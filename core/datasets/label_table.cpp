#include "core/datasets/label_table.h"

#include "core/datasets/list_file.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/files/json.h"

#include <QDir>
#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

class CsvLabels : public LabelTable
{
public:
    CsvLabels(const QString& path, const QStringList& keys)
        : m_table(path, keys)
    {
        header = m_table.titles();
    }

    bool next() override { return m_table.next(); }
    QString text(qsizetype column) const override { return m_table.text(column); }
    Error error(const QString& cause, const QString& advice) const override
    {
        return m_table.error(cause, advice);
    }

private:
    CsvReader m_table;
};

/// A table with a row on each line.
class LineLabels : public LabelTable
{
public:
    explicit LineLabels(const QString& path)
        : m_lines(readLines(path))
    {
        std::erase_if(m_lines, [](const ListLine& line) {
            return line.text.startsWith(u"# ") || line.text.startsWith(u"//") || line.text.startsWith(u"```");
        });
    }

    bool next() override
    {
        if (m_next == m_lines.size()) {
            return false;
        }
        m_cells = cellsOf(m_lines[m_next++]);
        return true;
    }

    QString text(qsizetype column) const override { return m_cells.value(column); }

    Error error(const QString& cause, const QString& advice) const override
    {
        const Error error = m_lines.at(m_next - 1).error(cause);
        return {error.file(), error.cause(), advice.toStdString()};
    }

protected:
    const std::vector<ListLine>& lines() const { return m_lines; }
    virtual QStringList cellsOf(const ListLine& line) const = 0;

private:
    std::vector<ListLine> m_lines;
    std::size_t m_next = 0;
    QStringList m_cells;
};

class JsonLabels : public LineLabels
{
public:
    explicit JsonLabels(const QString& path)
        : LineLabels(path)
    {
        // Rows may lack a field, such as test images their label.
        for (const ListLine& line : lines()) {
            const Json row = objectOn(line);
            for (const auto& field : row.items()) {
                if (m_columns.try_emplace(field.key(), header.size()).second) {
                    header.append(QString::fromStdString(field.key()));
                }
            }
            if (header.size() > mostFields) {
                throw line.error(u"the rows have more fields than the limit of %1"_s.arg(mostFields));
            }
        }
    }

protected:
    QStringList cellsOf(const ListLine& line) const override
    {
        QStringList cells(header.size());
        const Json row = objectOn(line);
        for (const auto& field : row.items()) {
            QStringList values;
            for (const Json& value : field.value()) { // a single value is a list of one, and null of none
                values.append(
                    QString::fromStdString(value.is_string() ? value.get<std::string>() : value.dump())
                        .trimmed());
            }
            cells[m_columns.at(field.key())] =
                field.value().is_object() ? u"{}"_s : values.join(listSeparator);
        }
        return cells;
    }

private:
    static constexpr qsizetype mostFields = 1000;

    static Json objectOn(const ListLine& line)
    {
        Json row;
        try {
            row = parseJson(line.text.toStdString());
        } catch (const Error& error) {
            throw line.error(QString::fromStdString(error.cause()));
        } catch (const Json::exception&) {
            row = nullptr;
        }
        if (!row.is_object()) {
            throw line.error(u"it is not one whole JSON object"_s);
        }
        return row;
    }

    std::map<std::string, qsizetype> m_columns;
};

/// Tiny ImageNet's lines go on with a box. Those of Places365 have a number for the class.
class ListedLabels : public LineLabels
{
public:
    explicit ListedLabels(const QString& path)
        : LineLabels(path)
    {
        header = {u"path"_s, u"label"_s};
        if (const QFileInfo file(path); file.fileName().startsWith(u"places365", Qt::CaseInsensitive)) {
            for (const ListLine& line : readLines(file.dir().filePath(u"categories_places365.txt"_s))) {
                // "/a/arena/hockey 16"
                const QStringList words = line.text.simplified().split(u' ');
                m_classes.insert(words.back(), words.front().section(u'/', 2).replace(u'/', u'_'));
            }
        }
    }

protected:
    QStringList cellsOf(const ListLine& line) const override
    {
        static const QRegularExpression mark(u"[\t,;]"_s);
        const QString text = QString(line.text).remove(u'"');
        const QStringList words = text.contains(mark) ? text.split(mark) : text.simplified().split(u' ');
        if (words.size() < 2) {
            throw line.error(u"it is not an image, a tab and a class"_s);
        }
        const QString label = words[1].trimmed();
        if (!m_classes.isEmpty() && !m_classes.contains(label)) {
            throw line.error(u"categories_places365.txt has no class %1"_s.arg(label));
        }
        return {words[0].trimmed(), m_classes.value(label, label)};
    }

private:
    QHash<QString, QString> m_classes;
};

} // namespace

std::unique_ptr<LabelTable> openLabelTable(const QString& path, const QStringList& keys)
{
    if (path.endsWith(u".jsonl", Qt::CaseInsensitive)) {
        return std::make_unique<JsonLabels>(path);
    }
    if (path.endsWith(u"val_annotations.txt", Qt::CaseInsensitive) ||
        path.endsWith(u"places365_val.txt", Qt::CaseInsensitive)) {
        return std::make_unique<ListedLabels>(path);
    }
    return std::make_unique<CsvLabels>(path, keys);
}

} // namespace apn
