#include "app/output/table_output.h"

#include "app/output/console.h"

namespace apn {

std::string jsonLine(const OrderedJson& json)
{
    return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

void printJsonLines(const LazyTable& table, std::size_t most, const Job& job)
{
    constexpr std::size_t bytesAtOnce = 1 << 16;
    const std::size_t count = std::min(most, table.size);
    std::string text;
    for (std::size_t row = 0; row < count; ++row) {
        const char* before = text.empty() ? "{\"" : "\n{\"";
        for (auto column = table.columns.begin(); const TableCell& cell : table.row(row)) {
            if (const std::string& key = column++->key; !key.empty() && !cell.exact.empty()) {
                text.append(std::exchange(before, ",\""))
                    .append(key)
                    .append("\":")
                    .append(cell.isNumber ? cell.exact : jsonLine(cell.exact));
            }
        }
        text += '}';
        if (text.size() >= bytesAtOnce || row + 1 == count) {
            job.throwIfStopped();
            printResult(std::exchange(text, {}));
        }
    }
}

std::string asText(const Table& table)
{
    std::vector<QString> lines(table.rows.size() + 1);
    for (const std::size_t column : table.shownColumns()) {
        QStringList cells{QString::fromStdString(printable(table.columns[column].fullHeading()))};
        for (const std::vector<TableCell>& row : table.rows) {
            cells.append(
                QString::fromStdString((row[column].isBold ? "*" : "") + printable(row[column].shown)));
        }
        const qsizetype width = std::ranges::max(cells, {}, &QString::size).size();
        const bool numeric = table.isNumeric(column);
        for (auto line = lines.begin(); const QString& cell : std::as_const(cells)) {
            *line++ += (numeric ? cell.rightJustified(width) : cell.leftJustified(width)) + u"  ";
        }
    }
    std::string text;
    for (const QString& line : lines) {
        text += line.toStdString();
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return (table.rows.empty() ? "Nothing was found. " : text + '\n') + printable(table.note);
}

} // namespace apn
