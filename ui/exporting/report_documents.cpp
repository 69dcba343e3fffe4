#include "ui/exporting/report_documents.h"

#include "core/reporting/latex.h"
#include "ui/exporting/export_file.h"

#include <QCoreApplication>

#include <format>
#include <set>

namespace apn {
namespace {

std::string title()
{
    return "Report by APN Scope " + QCoreApplication::applicationVersion().toStdString();
}

/// The model hashes in full, and what limits the figures.
std::vector<std::string> remarksOn(const Report& report)
{
    std::set<std::string> hashes;
    for (const ScoredInput& input : report.items.back().content.inputs) {
        for (const ScoreSource& source : input.sources) {
            if (!source.modelHash.empty()) {
                hashes.insert(std::format("Hash of {}: {}", source.modelName, source.modelHash));
            }
        }
    }
    std::vector<std::string> remarks(hashes.begin(), hashes.end());
    remarks.insert(remarks.end(), report.notes.begin(), report.notes.end());
    return remarks;
}

/// Each metric's name and definition.
std::vector<std::pair<std::string, std::string>> conventions()
{
    std::vector<std::pair<std::string, std::string>> list;
    for (int metric = 0; metric <= static_cast<int>(Metric::BalancedDetectionAccuracy); ++metric) {
        const MetricInfo& info = infoOf(static_cast<Metric>(metric));
        list.emplace_back(info.name, info.definition);
    }
    return list;
}

} // namespace

std::string reportAsLatex(const Report& report)
{
    double width = lengthInPoints(QStringLiteral("cvpr-page"));
    std::string body;
    for (const ReportItem& item : report.items) {
        const std::string name = item.name.toStdString();
        if (!isTable(item.spec.kind)) {
            width = std::max(width, lengthInPoints(item.spec.page.width));
            body += std::format("\\begin{{figure}}[!ht]\n\\centering\n\\includegraphics{{{0}.pdf}}"
                                "\n\\caption{{{1}}}\n\\label{{fig:{0}}}\n\\end{{figure}}\n\n",
                                name, latexText(item.caption));
        } else if (item.spec.kind != ExportKind::Metrics) { // which is longer than a page
            body += std::format("\\begin{{table}}[!ht]\n\\centering\\small\n\\caption{{{1}}}\n\\label{{tab:{"
                                "0}}}\n\\medskip\\fitted{{\\input{{{0}.tex}}\\unskip}}\n\\end{{table}}\n\n",
                                name, latexText(item.caption));
        }
    }
    std::string text = std::format(R"(\documentclass{{article}}
\usepackage[paperwidth={:.2f}bp,paperheight=11in,hmargin=54bp,vmargin=0.8in]{{geometry}}
\usepackage{{booktabs}}
\usepackage{{graphicx}}
\setlength{{\parindent}}{{0pt}}
% Shrinks a table only if it is wider than the line.
\newcommand{{\fitted}}[1]{{\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{#1}}}}
\begin{{document}}
\section*{{{}}}
{{\small\raggedright
\fitted{{%
{}}}

\medskip
{}

)",
                                   width + (2 * 54) + 0.01, latexText(title()), asLatex(report.provenance),
                                   latexText(report.provenance.note));
    for (const std::string& remark : remarksOn(report)) {
        text += latexText(remark) + "\n\n";
    }
    text +=
        "}\n\n" + body + "\\clearpage\n\\section*{Conventions}\n\\begin{description}\\small\\itemsep0pt\n";
    for (const auto& [name, definition] : conventions()) {
        text += std::format("\\item[{}.] {}\n", latexText(name), latexText(definition));
    }
    return text + "\\end{description}\n\\end{document}\n";
}

std::string reportAsHtml(const Report& report)
{
    std::string text =
        std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>{0}</title>
<style>
body {{ font: 15px/1.45 sans-serif; color: black; background: white; max-width: 62em; margin: 2em auto; padding: 0 1em; }}
table {{ border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums; }}
th {{ border-bottom: 1px solid; vertical-align: bottom; }}
th, td {{ padding: 0.15em 0.6em; }}
figure {{ margin: 2.5em 0; overflow-x: auto; }}
figcaption {{ margin-top: 0.5em; }}
img {{ zoom: 1.4; max-width: 100%; }}
p {{ overflow-wrap: anywhere; }}
dt {{ font-weight: bold; }}
</style>
</head>
<body>
<h1>{0}</h1>
{1}<p>{2}</p>
)",
                    htmlText(title()), asHtml(report.provenance), htmlText(report.provenance.note));
    for (const std::string& remark : remarksOn(report)) {
        text += std::format("<p>{}</p>\n", htmlText(remark));
    }
    for (const ReportItem& item : report.items) {
        const std::string name = item.name.toStdString();
        const std::string caption = htmlText(item.caption);
        text += std::format("<figure>\n{}<figcaption>{}",
                            isTable(item.spec.kind)
                                ? asHtml(item.content.table)
                                : std::format("<img src=\"{}.svg\" alt=\"{}\"/>\n", name, caption),
                            caption);
        for (const QString& format : reportFormatsOf(item.spec.kind)) {
            text += std::format(R"( <a href="{0}.{1}">{1}</a>)", name, format.toStdString());
        }
        text += "</figcaption>\n</figure>\n";
    }
    text += "<h2>Conventions</h2>\n<dl>\n";
    for (const auto& [name, definition] : conventions()) {
        text += std::format("<dt>{}</dt><dd>{}</dd>\n", htmlText(name), htmlText(definition));
    }
    return text + "</dl>\n</body>\n</html>\n";
}

QStringList reportFormatsOf(ExportKind kind)
{
    QStringList formats = formatsOf(kind);
    formats.removeAll(u"tiff");
    return formats;
}

} // namespace apn
