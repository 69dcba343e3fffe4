#include "core/files/csv_cells.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <charconv>

using namespace Qt::StringLiterals;

namespace apn {

bool needsGuard(std::string_view text)
{
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

std::string csvCell(std::string_view text)
{
    std::string cell = needsGuard(text) ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    // Semicolons and tabs too: a spreadsheet that splits on them would start a new, unguarded cell there.
    return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

bool isMissingValue(const QString& cell)
{
    static const QStringList words = u"NA N/A n/a <NA> #N/A nan NaN NAN null NULL \\N"_s.split(u' ');
    return cell.isEmpty() || words.contains(cell);
}

QStringView plainCell(QStringView cell)
{
    static const QRegularExpression printed(uR"(^(?:tensor|np\.\w+)\(\[?([^,()\[\]]+)\]?(?:, \w+=.*)?\)$)"_s);
    cell = cell.trimmed();
    if (cell.endsWith(u')')) {
        if (const QRegularExpressionMatch match = printed.matchView(cell); match.hasMatch()) {
            return cell.sliced(match.capturedStart(1), match.capturedLength(1));
        }
    }
    return cell;
}

std::optional<double> numberFromCell(QStringView cell)
{
    constexpr qsizetype longest = 400; // a double with every digit before its point
    constexpr char16_t fullWidthShift = u'０' - u'0';
    cell = plainCell(cell);
    const bool percentage = cell.endsWith(u'%') || cell.endsWith(u'％');
    cell = percentage ? cell.chopped(1).trimmed() : cell;
    if (cell.size() > longest) {
        return std::nullopt;
    }
    thread_local std::array<char, longest + 3> digits{}; // cleared once, and not for every cell
    char* end = digits.data();
    for (const QChar letter : cell.sliced(cell.startsWith(u'+') ? 1 : 0)) {
        char16_t code = letter == u'−' ? u'-' : letter.unicode();
        code -= code >= u'！' && code <= u'～' ? fullWidthShift : 0;
        if (code > u'~') {
            return std::nullopt;
        }
        *end++ = code == u',' ? '.' : static_cast<char>(code);
    }
    // A percentage is read through its exponent, because dividing would move a value off a bin's edge.
    const bool shifted = percentage && !cell.contains(u'e', Qt::CaseInsensitive);
    end = shifted ? std::ranges::copy(std::string_view("e-2"), end).out : end;
    double value = 0;
    const auto [stop, fault] = std::from_chars(digits.data(), end, value);
    if (fault != std::errc() || stop != end) {
        return std::nullopt;
    }
    return percentage && !shifted ? value / 100 : value;
}

QString keywordOf(const QString& cell)
{
    const QString word = cell.normalized(QString::NormalizationForm_KC).simplified().toCaseFolded();
    return word.size() > 1 && (word.endsWith(u'.') || word.endsWith(u'。')) ? word.chopped(1) : word;
}

bool isSummaryWord(const QString& cell)
{
    static const QStringList words = u"total,totals,grand total,grand_total,sum,mean,average"_s.split(u',');
    return words.contains(keywordOf(cell).remove(u':'));
}

bool isRowOfUnits(const QStringList& cells)
{
    static const QRegularExpression unit(uR"(^\s*([-–—%]|\((?:\D*|0\D+10*)\)|\[(?:\D*|0\D+10*)\])?\s*$)"_s);
    return std::ranges::all_of(cells, [](const QString& cell) { return unit.match(cell).hasMatch(); });
}

} // namespace apn
