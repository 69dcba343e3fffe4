#include "ui/exporting/method_report.h"

#include "core/comparing/method_images.h"
#include "core/comparing/method_rankings.h"
#include "core/comparing/method_tables.h"
#include "ui/drawing/drawing_file.h"
#include "ui/exporting/report_folder.h"
#include "ui/plots/curve_plot.h"
#include "ui/plots/reliability_plot.h"

#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

Page methodPage(const MethodResults& results, const PageStyle& style)
{
    return Page(style, results.edits.changeFigures() ? u"Edited labels: %1."_s.arg(results.edits.text())
                                                     : QString());
}

/// Risk against coverage, or with an OOD set its ROC curves.
Drawing drawMethodCurves(std::span<const MethodRanking> rankings, std::optional<std::size_t> oodSet,
                         const Page& page, PlotStyle style)
{
    const CurveKind kind = oodSet ? CurveKind::Roc : CurveKind::RiskCoverage;
    std::vector<ThresholdCurve> curves;
    for (const Method& method : comparedMethods()) {
        const MethodRanking& ranked = rankings[curves.size()];
        const auto analysis = std::make_shared<Analysis>();
        analysis->all = ranked.byScore;
        if (oodSet) {
            analysis->inDistribution = ranked.ood[*oodSet].inside;
            analysis->ood = {{.scores = ranked.ood[*oodSet].outside}};
        }
        curves.push_back({.name = method.name, .analysis = analysis, .kind = kind, .score = method.score});
    }
    CurvePlot plot;
    plot.putOnPaper(page.font());
    plot.setCurves(curves, kind, {});
    style.legend = LegendPlace::Below;
    if (!oodSet) { // the risks of good classifiers all lie near 0
        const auto riskOfAll = [](const MethodRanking& ranked) {
            return ranked.byScore.risk(ranked.byScore.size());
        };
        const double top =
            std::clamp(1.5 * std::ranges::max(rankings | std::views::transform(riskOfAll)), 0.02, 1.0);
        style.yRange = {.low = -0.02 * top, .high = top};
    }
    return drawPlot(plot, page, style);
}

Drawing drawMethodReliability(std::span<const MethodRanking> rankings, const Page& page)
{
    std::vector<ReliabilitySeries> series;
    for (std::size_t index = 0; const Method& method : comparedMethods()) {
        const Reliability bins = rankings[index++].byConfidence.reliability();
        // A rival with two scores has one confidence, and its name comes before the comma.
        if (const QString name = QString::fromUtf8(method.name).section(u',', 0, method.rival ? 0 : -1);
            series.empty() || series.back().name != name) {
            series.push_back({.name = name, .reliability = bins, .score = method.score});
        }
    }
    ReliabilityPlot plot;
    plot.putOnPaper(page.font());
    plot.setDiagramStyle(DiagramStyle::Dots);
    plot.setSeries(series, {.wholeRange = true}, {});
    constexpr ValueRange withRoom{.low = -0.05, .high = 1.05};
    return drawPlot(
        plot, page,
        {.xLabel = u"Confidence"_s, .xRange = withRoom, .yRange = withRoom, .legend = LegendPlace::Below});
}

} // namespace

MethodReport reportOnMethods(const MethodOptions& options, const QString& folder, const Job& job)
{
    requireRoomForReport(folder,
                         {u"methods.csv"_s, u"methods.tex"_s, u"methods.md"_s, u"answers.csv"_s,
                          u"scores-*.csv"_s, u"roc-*.pdf"_s, u"risk-coverage.pdf"_s, u"reliability.pdf"_s});
    MethodReport report{.results = compareMethods(options, job)};
    report.table =
        methodTable(report.results, standingsOf(report.results, threadsOf(options.training.device), job));
    const auto add = [&](const QString& name, const std::string& text) {
        report.files[name] = QByteArray::fromStdString(text);
    };
    add(u"methods.csv"_s, asCsv(report.table));
    add(u"methods.tex"_s, methodsAsLatex(report.table));
    std::string markdown;
    for (const Table& half : inHalves(report.table)) {
        markdown += asMarkdown(half);
    }
    add(u"methods.md"_s, markdown);
    add(u"answers.csv"_s, answersAsCsv(report.results, job));
    for (const auto& [set, text] : scoreFilesOf(report.results, job)) {
        const QString name = u"scores-%1.csv"_s.arg(set);
        add(name, text);
        report.scoreTables.append(QDir(folder).filePath(name));
    }
    replaceReport(folder, report.files);
    return report;
}

std::vector<MethodFigure> drawMethodFigures(const MethodResults& results, const PageStyle& style)
{
    std::vector<MethodRanking> rankings;
    while (rankings.size() < comparedMethods().size()) {
        rankings.push_back(MethodRanker(results, rankings.size(), 0).ranking());
    }
    const Page page = methodPage(results, style);
    std::vector<MethodFigure> figures{{.title = QObject::tr("Risk and coverage"),
                                       .file = u"risk-coverage"_s,
                                       .drawing = drawMethodCurves(rankings, std::nullopt, page, {})},
                                      {.title = QObject::tr("Reliability"),
                                       .file = u"reliability"_s,
                                       .drawing = drawMethodReliability(rankings, page)}};
    for (std::size_t set = 0; set < results.oodNames.size(); ++set) {
        figures.push_back(
            {.title = QObject::tr("ROC: %1").arg(oodTitle(results, set)),
             .file = u"roc-%1"_s.arg(results.oodNames[set]),
             .drawing = drawMethodCurves(
                 rankings, set, page,
                 {.xLabel = u"Accepted of %1 (FPR)"_s.arg(
                      results.isLeftOutSet(set) ? "the left-out classes" : results.oodNames[set])})});
    }
    return figures;
}

void writeMethodFigures(const QString& folder, const MethodReport& report,
                        std::span<const MethodFigure> figures)
{
    std::map<QString, QByteArray> files = report.files;
    for (const MethodFigure& figure : figures) {
        files[figure.file + u".pdf"] = asPdf(figure.drawing);
    }
    replaceReport(folder, files);
}

} // namespace apn
