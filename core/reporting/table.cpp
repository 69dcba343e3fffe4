#include "core/reporting/table.h"

#include "core/files/csv.h"

#include <QRegularExpression>

#include <algorithm>
#include <format>
#include <utility>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

std::string markdownText(const std::string& text)
{
    static const QRegularExpression markup(uR"(([\\`*_\[\]<>|&~$#]))"_s);
    return QString::fromStdString(oneLine(text)).replace(markup, uR"(\\1)"_s).toStdString();
}

} // namespace

TableCell textCell(const std::string& shown, const std::optional<std::string>& exact)
{
    return {.shown = shown, .exact = exact.value_or(shown)};
}

TableCell countCell(std::size_t count)
{
    return {.shown = std::to_string(count), .exact = std::to_string(count), .isNumber = true};
}

TableCell numberCell(std::optional<double> value, int decimals)
{
    if (!value) {
        return {};
    }
    return {.shown = std::format("{:.{}f}", *value, decimals),
            .exact = std::format("{}", *value),
            .isNumber = true};
}

TableCell percentCell(std::optional<double> share)
{
    TableCell cell = numberCell(share);
    cell.shown = share ? std::format("{:.2f}", 100 * *share) : "";
    return cell;
}

std::vector<std::size_t> Table::shownColumns() const
{
    std::vector<std::size_t> shown;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto hasValue = [column](const std::vector<TableCell>& row) {
            return !row[column].shown.empty();
        };
        if (!columns[column].heading.empty() && std::ranges::any_of(rows, hasValue)) {
            shown.push_back(column);
        }
    }
    return shown;
}

bool Table::isNumeric(std::size_t column) const
{
    return std::ranges::any_of(rows,
                               [column](const std::vector<TableCell>& row) { return row[column].isNumber; });
}

std::string oneLine(const std::string& text)
{
    static const QRegularExpression control(uR"(\p{Cc})"_s);
    return QString::fromStdString(text).replace(control, u" "_s).simplified().toStdString();
}

std::string asCsv(const Table& table)
{
    std::string text;
    const auto addRow = [&](const auto& cellOf) {
        const char* separator = "";
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            if (!table.columns[column].key.empty()) {
                text += std::exchange(separator, ",") + cellOf(column);
            }
        }
        text += '\n';
    };
    addRow([&](std::size_t column) { return csvCell(table.columns[column].key); });
    for (const std::vector<TableCell>& row : table.rows) {
        addRow([&](std::size_t column) {
            return row[column].isNumber ? row[column].exact : csvCell(row[column].exact);
        });
    }
    return text;
}

std::string asMarkdown(const Table& table)
{
    const std::vector<std::size_t> columns = table.shownColumns();
    std::string text;
    const auto addRow = [&](const auto& cellOf) {
        for (const std::size_t column : columns) {
            text += std::format("| {} ", cellOf(column));
        }
        text += "|\n";
    };
    addRow([&](std::size_t column) { return markdownText(table.columns[column].fullHeading()); });
    addRow([&](std::size_t column) { return table.isNumeric(column) ? "--:" : ":--"; });
    for (const std::vector<TableCell>& row : table.rows) {
        addRow([&](std::size_t column) {
            const char* mark = row[column].isBold ? "**" : "";
            return mark + markdownText(row[column].shown) + mark;
        });
    }
    return text + '\n' + markdownText(table.note) + '\n';
}

std::string htmlText(const std::string& text)
{
    return QString::fromStdString(oneLine(text)).toHtmlEscaped().toStdString();
}

std::string asHtml(const Table& table)
{
    const std::vector<std::size_t> columns = table.shownColumns();
    std::string text = "<table>\n";
    const auto addRow = [&](const char* tag, const auto& cellOf) {
        text += "<tr>";
        for (const std::size_t column : columns) {
            text += std::format(R"(<{0} align="{1}">{2}</{0}>)", tag,
                                table.isNumeric(column) ? "right" : "left", htmlText(cellOf(column)));
        }
        text += "</tr>\n";
    };
    addRow("th", [&](std::size_t column) { return table.columns[column].fullHeading(); });
    for (const std::vector<TableCell>& row : table.rows) {
        addRow("td", [&](std::size_t column) { return row[column].shown; });
    }
    return text + "</table>\n";
}

} // namespace apn
