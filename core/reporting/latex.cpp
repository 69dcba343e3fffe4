#include "core/reporting/latex.h"

#include <QList>
#include <QString>

#include <algorithm>
#include <format>
#include <map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// What the default font encoding lacks, or takes for something else.
const std::map<char32_t, std::string_view>& symbols()
{
    static const std::map<char32_t, std::string_view> table{
        // clang-format off
        {U'#', R"(\#)"}, {U'$', R"(\$)"}, {U'%', R"(\%)"}, {U'&', R"(\&)"}, {U'_', R"(\_)"}, {U'{', R"(\{)"},
        {U'}', R"(\})"}, {U'~', R"(\textasciitilde{})"}, {U'^', R"(\textasciicircum{})"},
        {U'\\', R"(\textbackslash{})"}, {U'<', R"(\textless{})"}, {U'>', R"(\textgreater{})"},
        {U'|', R"(\textbar{})"}, {U'"', R"(\texttt{\char34})"}, {U'`', R"(\`{})"},
        // At the start of a row, the line break before it would take these as its own.
        {U'[', "{[}"}, {U'*', "{*}"}, {U'(', "{(}"},
        {U'ß', R"(\ss{})"}, {U'æ', R"(\ae{})"}, {U'Æ', R"(\AE{})"}, {U'ø', R"(\o{})"}, {U'Ø', R"(\O{})"},
        {U'œ', R"(\oe{})"}, {U'Œ', R"(\OE{})"}, {U'ł', R"(\l{})"}, {U'Ł', R"(\L{})"}, {U'ı', R"(\i{})"},
        {U'–', "{--}"}, {U'—', "{---}"}, {U'‘', "{`}"}, {U'’', "{'}"}, {U'“', "{``}"}, {U'”', "{''}"},
        {U'…', R"(\dots{})"}, {U'×', R"($\times$)"}, {U'±', R"($\pm$)"}, {U'−', "$-$"}, {U'°', R"($^\circ$)"},
        {U'≤', R"($\leq$)"}, {U'≥', R"($\geq$)"}, {U'α', R"($\alpha$)"}, {U'β', R"($\beta$)"},
        {U'γ', R"($\gamma$)"}, {U'δ', R"($\delta$)"}, {U'λ', R"($\lambda$)"}, {U'μ', R"($\mu$)"},
        {U'µ', R"($\mu$)"}, {U'σ', R"($\sigma$)"}, {U'τ', R"($\tau$)"},
        // clang-format on
    };
    return table;
}

std::string characterText(char32_t character)
{
    constexpr char32_t firstBeyondAscii = 0x80;
    constexpr QStringView marks = u"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327";
    constexpr std::string_view accents = R"(`'^~=u."rHvc)";
    if (const auto found = symbols().find(character); found != symbols().end()) {
        return std::string(found->second);
    }
    std::string itself = QString::fromUcs4(&character, 1).toStdString();
    if (character < firstBeyondAscii) {
        return itself;
    }
    if (const QString parts = QChar::decomposition(character); parts.size() == 2 && parts[0].isLetter() &&
                                                               parts[0].unicode() < firstBeyondAscii &&
                                                               marks.contains(parts[1])) {
        return std::format(R"(\{}{{{}}})", accents[marks.indexOf(parts[1])],
                           parts[0] == u'i' ? R"(\i)" : parts.left(1).toStdString());
    }
    return std::format(R"(\ifdefined\Umathchar {}\else{{[U+{:04X}]}}\fi{{}})", itself,
                       static_cast<unsigned>(character));
}

/// Text columns with long names wrap, so that the table keeps to the line.
std::string columnTypes(const Table& table, const std::vector<std::size_t>& columns)
{
    constexpr std::size_t longest = 36;
    const auto isLong = [&](std::size_t column) {
        return std::ranges::any_of(table.rows,
                                   [&](const auto& row) { return row[column].shown.size() > longest; });
    };
    const double share =
        std::clamp(0.9 - (0.08 * static_cast<double>(columns.size())), 0.24, 0.55) /
        static_cast<double>(std::max<std::ptrdiff_t>(1, std::ranges::count_if(columns, isLong)));
    std::string types;
    for (const std::size_t column : columns) {
        if (isLong(column)) {
            types += std::format(R"(p{{{:.2f}\linewidth}})", share);
        } else {
            types += table.isNumeric(column) ? 'r' : 'l';
        }
    }
    return types;
}

/// The row of group headings and the rules under it; empty if there are no groups.
std::string groupRow(const Table& table, const std::vector<std::size_t>& columns)
{
    std::string cells;
    std::string rules;
    for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
        const std::string& group = table.columns[columns[first]].group;
        do {
            ++end;
        } while (!group.empty() && end < columns.size() && table.columns[columns[end]].group == group);
        cells += first == 0 ? "" : " & ";
        if (!group.empty()) {
            cells += std::format(R"(\multicolumn{{{}}}{{c}}{{{}}})", end - first, latexText(group));
            rules +=
                std::format(R"(\cmidrule({}){{{}-{}}})", end == columns.size() ? "l" : "lr", first + 1, end);
        }
    }
    return rules.empty() ? "" : cells + " \\\\\n" + rules + '\n';
}

} // namespace

std::string latexText(const std::string& text)
{
    std::string result;
    for (const char32_t character :
         QString::fromStdString(oneLine(text)).normalized(QString::NormalizationForm_C).toUcs4()) {
        // Two of these would join into a dash or a quotation mark.
        const bool joins = (character == U'-' || character == U'\'' || character == U',') &&
                           result.ends_with(static_cast<char>(character));
        const bool bare = character == U'(' && !result.empty();
        result += (joins ? "{}" : "") + (bare ? "(" : characterText(character));
    }
    return result;
}

std::string tabularOf(const Table& table)
{
    const std::vector<std::size_t> columns = table.shownColumns();
    std::string text = std::format("\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{}",
                                   columnTypes(table, columns), groupRow(table, columns));
    const auto addRow = [&](const auto& cellOf) {
        for (const std::size_t column : columns) {
            text += (column == columns.front() ? "" : " & ") + cellOf(column);
        }
        text += " \\\\\n";
    };
    addRow([&](std::size_t column) { return latexText(table.columns[column].heading); });
    text += "\\midrule\n";
    for (const std::vector<TableCell>& row : table.rows) {
        addRow([&](std::size_t column) {
            const std::string cell = latexText(row[column].shown);
            return row[column].isBold ? R"(\textbf{)" + cell + '}' : cell;
        });
    }
    return text + "\\bottomrule\n\\end{tabular}";
}

std::string asLatex(const Table& table)
{
    return std::format("% Needs \\usepackage{{booktabs}}.\n% {}\n{}\n", latexText(table.note),
                       tabularOf(table));
}

} // namespace apn
