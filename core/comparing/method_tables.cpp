#include "core/comparing/method_tables.h"

#include "core/reporting/latex.h"

#include <format>

namespace apn {
namespace {

struct FigureColumn
{
    TableColumn column;
    int decimals = 1; ///< of the percentage
};

std::vector<FigureColumn> figureColumns(const MethodResults& results)
{
    std::vector<FigureColumn> columns{{.column = {.key = "accuracy", .heading = "Accuracy"}},
                                      {.column = {.key = "ece", .heading = "ECE"}},
                                      {.column = {.key = "brier", .heading = "Brier"}},
                                      {.column = {.key = "error_auroc", .heading = "Error AUROC"}},
                                      {.column = {.key = "aurc", .heading = "AURC"}, .decimals = 2}};
    for (std::size_t set = 0; const std::string& name : results.oodNames) {
        const std::string title = oodTitle(results, set++);
        columns.push_back(
            {.column = {.key = "auroc_" + name, .heading = "AUROC", .group = title}, .decimals = 2});
        columns.push_back({.column = {.key = "fpr95_" + name, .heading = "FPR95", .group = title}});
    }
    return columns;
}

TableCell cellOf(const Standing& standing, int decimals)
{
    TableCell cell = numberCell(standing.mean);
    if (standing.mean) {
        cell.shown =
            std::format("{:.{}f}", 100 * *standing.mean, decimals) +
            (standing.deviation ? std::format(" ± {:.{}f}", 100 * *standing.deviation, decimals) : "");
    }
    cell.isBold = standing.wins;
    return cell;
}

std::string settingsOf(const Method& method, const MethodResults& results)
{
    const auto chosen = std::ranges::find(results.settings, method.rival, &RivalSettings::rival);
    return chosen == results.settings.end() ? std::string() : settingsInWords(*chosen);
}

std::string setsInWords(const MethodResults& results)
{
    const auto count = [&](const auto& wanted) { return std::ranges::count_if(results.images, wanted); };
    const Round& first = results.rounds.front();
    const auto classes = std::ranges::count(first.known, true);
    std::string text = std::format(
        "{} classes, with {} training, {} validation and {} test images.", classes, results.trainingImages,
        count([](const PlannedImage& image) { return image.role == Role::Calibration; }),
        count([&](const PlannedImage& image) { return MethodResults::isInside(image, first); }));
    for (std::size_t set = 0; set < results.oodNames.size(); ++set) {
        if (results.isLeftOutSet(set) && results.withoutClasses.front().known != first.known) {
            text += std::format(" For the left-out classes, each seed trains again without {} of the {}.",
                                classes - std::ranges::count(results.withoutClasses.front().known, true),
                                classes);
        } else {
            text += std::format(
                " The OOD set “{}” has {} images.", oodTitle(results, set),
                count([&](const PlannedImage& image) { return results.isInOodSet(image, set, first); }));
        }
    }
    return text;
}

std::string captionOf(const MethodResults& results)
{
    const std::size_t seeds = results.rounds.size();
    return std::format(
        "Uncertainty methods on {}, in percent: {}. {}{} Every method is a head on the same frozen {}, and "
        "DUQ's gradient penalty is with respect to its features, so these figures cannot be compared with "
        "those in the methods' papers. APN's prototypes are {}. ECE (10 bins) and the Brier score are of the "
        "confidence in the predicted class, and the other columns rank by the method's score. MI is the "
        "mutual information. FPR95 is the share of OOD images accepted where 95% of the test images are. A "
        "figure is marked as the winner only if it beats every other in a paired bootstrap over images and "
        "seeds (two-sided, 1%). The time is the head's for one image, and the backbone adds {:.1f} ms.",
        results.dataset,
        seeds > 1 ? std::format("the mean and standard deviation over {} seeds", seeds) : "one seed",
        setsInWords(results),
        results.edits.changeFigures() ? " The labels are edited: " + results.edits.text() + '.' : "",
        results.backbone, results.hasAttributes ? "the dataset's attributes" : "discovered in the images",
        1e3 * results.backboneSeconds);
}

} // namespace

std::string oodTitle(const MethodResults& results, std::size_t set)
{
    return results.isLeftOutSet(set) ? "Left-out classes" : results.oodNames[set];
}

Table methodTable(const MethodResults& results, const Standings& standings)
{
    const std::vector<FigureColumn> figures = figureColumns(results);
    Table table{.columns = {{.key = "method", .heading = "Method"}}, .note = captionOf(results)};
    for (const FigureColumn& figure : figures) {
        table.columns.insert(table.columns.end(), {figure.column, {.key = "sd_" + figure.column.key}});
    }
    table.columns.insert(
        table.columns.end(),
        {{.key = "microseconds", .heading = "Time, µs"}, {.key = "wins"}, {.key = "settings"}});
    for (std::size_t index = 0; const Method& method : comparedMethods()) {
        std::vector<TableCell>& row = table.rows.emplace_back(1, textCell(method.name, method.key));
        std::string wins;
        for (std::size_t column = 0; column < figures.size(); ++column) {
            const Standing& standing = standings[index][column];
            row.insert(row.end(),
                       {cellOf(standing, figures[column].decimals), numberCell(standing.deviation)});
            wins += standing.wins ? (wins.empty() ? "" : ";") + figures[column].column.key : "";
        }
        // The least is the one that other work on the machine has disturbed least.
        const auto seconds = [index](const Round& round) { return round.seconds[index]; };
        row.insert(row.end(),
                   {numberCell(1e6 * seconds(*std::ranges::min_element(results.rounds, {}, seconds)), 1),
                    textCell(wins), textCell(settingsOf(method, results))});
        ++index;
    }
    return table;
}

std::vector<Table> inHalves(const Table& table)
{
    std::vector halves{table, table};
    for (std::size_t column = 1; column < table.columns.size(); ++column) {
        halves[table.columns[column].group.empty() ? 1 : 0].columns[column].heading.clear();
    }
    if (halves.back().shownColumns().size() == 1) {
        halves.pop_back();
    } else {
        halves.front().note.clear();
    }
    return halves;
}

std::string methodsAsLatex(const Table& table)
{
    std::string text =
        std::format("% Needs \\usepackage{{booktabs,graphicx}}.\n\\begin{{table*}}\n\\centering\\small\n"
                    "\\caption{{{}}}\n\\label{{tab:methods}}\n",
                    latexText(table.note));
    for (const Table& half : inHalves(table)) {
        text += "\\par\\medskip\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n" +
                tabularOf(half) + "}\n";
    }
    return text + "\\end{table*}\n";
}

} // namespace apn
