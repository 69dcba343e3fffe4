#include "ui/exporting/plot_exports.h"

#include "core/sets/score_comparison.h"
#include "core/stats/separation.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/plots/cdf_plot.h"
#include "ui/plots/curve_plot.h"
#include "ui/plots/reliability_plot.h"

#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// The series of a plot: one of the three lists. Empty series keep their places, and so the others' styles.
struct Series
{
    std::vector<ReliabilitySeries> diagrams;
    std::vector<NamedDistribution> distributions;
    std::vector<ThresholdCurve> curves;
    QStringList names; ///< of those that are not empty
};

QString figuresOf(const Reliability& reliability, Binning binning)
{
    return (binning.equalCount ? u"ACE %1, n = %2"_s : u"ECE %1, n = %2"_s)
        .arg(confidenceText(binning.equalCount ? reliability.meanGap : reliability.ece) +
             (reliability.eceOfBins ? u", or %1 in these bins"_s.arg(confidenceText(*reliability.eceOfBins))
                                    : QString()))
        .arg(reliability.count);
}

QString figuresOf(const ThresholdCurve& curve)
{
    const Analysis& analysis = *curve.analysis;
    if (curve.kind == CurveKind::RiskCoverage) {
        return u"AURC "_s + confidenceText(analysis.all.aurc());
    }
    const Separation values = separation(analysis.inDistribution, analysis.ood[curve.oodSet].scores);
    return curve.kind == CurveKind::Roc ? u"AUROC %1"_s.arg(confidenceText(values.auroc, 4))
                                        : u"AP %1"_s.arg(confidenceText(values.averagePrecision, 4));
}

class SeriesBuilder
{
public:
    SeriesBuilder(const ExportSpec& spec, bool withFigures)
        : m_spec(&spec)
        , m_withFigures(withFigures)
    {
    }

    Series build(const std::vector<ScoredInput>& inputs) &&
    {
        for (const ScoredInput& input : inputs) {
            for (const Group group : groups()) {
                m_allOutcomes.push_back(&input.analysis->outcomesOf(group));
            }
        }
        for (const ScoredInput& input : inputs) {
            if (m_spec->kind == ExportKind::Reliability) {
                addDiagrams(input, inputs.size() > 1);
            } else if (m_spec->kind == ExportKind::Cdf || m_spec->kind == ExportKind::Histogram) {
                addDistributions(*input.analysis);
            } else {
                addCurves(input, inputs.size() > 1);
            }
        }
        return std::move(m_series);
    }

private:
    std::vector<Group> groups() const
    {
        return m_spec->series == SeriesChoice::Seen ? std::vector{Group::Seen, Group::Unseen}
                                                    : std::vector{Group::All};
    }

    QString label(const std::string& own, const QString& figures)
    {
        const QString chosen = m_spec->plot.seriesNames.value(m_series.names.size());
        m_series.names.append(QString::fromStdString(own));
        const QString name = chosen.isEmpty() ? m_series.names.back() : chosen;
        // The figures stay together when the legend wraps.
        return m_withFigures ? name + u" (" + QString(figures).replace(u" = "_s, u"\u00A0=\u00A0"_s) + u')'
                             : name;
    }

    void addDiagram(const std::string& name, const Reliability& bins)
    {
        m_series.diagrams.push_back(
            {.name = bins.count > 0 ? label(name, figuresOf(bins, m_spec->binning) +
                                                      (m_spec->acceptedOnly ? u" accepted" : u""))
                                    : QString(),
             .reliability = bins});
    }

    void addDiagrams(const ScoredInput& input, bool several)
    {
        const Analysis& analysis = *input.analysis;
        const bool apart = m_spec->series == SeriesChoice::Seen;
        for (const Group group : groups()) {
            const std::string name = subjectOf(analysis, {.group = group}).name;
            const std::optional<double> tau = m_spec->acceptedOnly ? input.tau : std::nullopt;
            if (!m_spec->recalibrated) {
                addDiagram(
                    name,
                    diagramsOf(m_allOutcomes, m_spec->binning, tau.value_or(0)).at(m_series.diagrams.size()));
                continue;
            }
            const std::string prefix = several || apart ? name + ": " : "";
            // Stored scores are those that the recalibration was fitted on.
            const char* after = analysis.inStored ? "recalibrated, as fitted" : "recalibrated";
            for (const auto& [score, when] : {std::pair{Score::Confidence, "p(x)"}, {Score::Chance, after}}) {
                addDiagram(prefix + when, reliabilityOf(analysis, score, group, m_spec->binning, tau));
            }
        }
    }

    void addDistributions(const Analysis& analysis)
    {
        for (std::size_t index = 0; index <= analysis.ood.size(); ++index) {
            const MetricKey key =
                index == 0 ? MetricKey() : MetricKey{.group = Group::Ood, .oodSet = index - 1};
            // Inputs of one classifier share their OOD sets.
            if (const MetricSubject subject = subjectOf(analysis, key); m_drawn.insert(subject.name).second) {
                m_series.distributions.push_back(
                    {.name =
                         subject.count > 0 ? label(subject.name, u"n = %1"_s.arg(subject.count)) : QString(),
                     .scores = index == 0 ? &analysis.inDistribution : &analysis.ood[index - 1].scores});
            }
        }
    }

    void addCurves(const ScoredInput& input, bool several)
    {
        const CurveKind kind = curveKind(m_spec->kind);
        for (ThresholdCurve& curve :
             m_spec->allScores ? scoreCurves(*input.analysis, kind) : curvesOf(input.analysis, kind)) {
            if (several && curve.score) {
                curve.name = input.analysis->inName + ": " + curve.name;
                curve.score.reset(); // or the inputs would share their styles
            } else if (several && kind != CurveKind::RiskCoverage) {
                curve.name = input.analysis->inName + " against " + oodName(input, curve.oodSet);
            }
            curve.name = label(curve.name, m_withFigures ? figuresOf(curve) : QString()).toStdString();
            m_series.curves.push_back(curve);
        }
    }

    const ExportSpec* m_spec;
    bool m_withFigures;
    Series m_series;
    std::vector<const RankedOutcomes*> m_allOutcomes; ///< of the diagrams, which share their bins
    std::set<std::string> m_drawn;
};

/// The user's, or else one that holds every score and τ.
ValueRange confidenceRange(const ExportSpec& spec, const Series& series, std::optional<double> tau)
{
    ValueRange range{.low = 1, .high = 0};
    for (const NamedDistribution& set : series.distributions) {
        if (set.scores->size() > 0) {
            range = widened(widened(range, set.scores->ascending().front()), set.scores->ascending().back());
        }
    }
    range = tau ? widened(range, *tau) : range;
    return spec.plot.xRange.value_or(range.high > range.low ? range : ValueRange());
}

template <typename Plot>
std::unique_ptr<Plot> onPaper(const Page& page)
{
    auto plot = std::make_unique<Plot>();
    plot->putOnPaper(page.font());
    return plot;
}

} // namespace

QStringList seriesNames(const ExportSpec& spec, const ExportContent& content)
{
    return SeriesBuilder(spec, false).build(content.inputs).names;
}

Drawing drawSeries(const ExportSpec& spec, const ExportContent& content)
{
    const Page page(spec.page, footnoteOf(spec, content));
    const Series series = SeriesBuilder(spec, !spec.plot.plainLegend).build(content.inputs);
    if (!series.diagrams.empty()) {
        const auto plot = onPaper<ReliabilityPlot>(page);
        plot->setScore(spec.recalibrated ? std::nullopt : std::optional(spec.score));
        plot->setDiagramStyle(spec.plot.diagram);
        plot->setSeries(series.diagrams, spec.binning, {});
        plot->setAcceptedOnly(spec.acceptedOnly);
        if (spec.plot.diagram == DiagramStyle::Dots) { // room for those at the ends
            plot->xAxis->scaleRange(1.06);
            plot->yAxis->setRange(-0.05, 1.05);
        }
        return drawPlot(*plot, page, spec.plot);
    }
    if (!series.distributions.empty()) {
        const auto plot = onPaper<CdfPlot>(page);
        plot->setDistributions(series.distributions, confidenceRange(spec, series, content.tau),
                               spec.kind == ExportKind::Cdf ? CdfPlot::Form::Cdf : CdfPlot::Form::Histogram,
                               {});
        plot->xAxis->setLabel(scoreLabel(content.inputs.front().analysis->ranking->score));
        plot->setTau(content.tau);
        plot->yAxis->setRangeLower(-0.02 *
                                   plot->yAxis->range().upper); // or the axis would hide the lines at 0
        return drawPlot(*plot, page, spec.plot);
    }
    const auto plot = onPaper<CurvePlot>(page);
    plot->setCurves(series.curves, curveKind(spec.kind), {});
    plot->setMarks(spec.allScores ? std::nullopt : content.tau, std::nullopt);
    return drawPlot(*plot, page, spec.plot);
}

Table seriesTable(const ExportSpec& spec, const ExportContent& content)
{
    const Series series = SeriesBuilder(spec, false).build(content.inputs);
    const std::map<ExportKind, QString> headers{
        {ExportKind::Reliability, u"low high count mean_confidence accuracy"_s},
        {ExportKind::Cdf, u"confidence share_at_or_below"_s},
        {ExportKind::Histogram, u"low high share"_s},
        {ExportKind::Roc, u"threshold fpr tpr"_s},
        {ExportKind::PrecisionRecall, u"threshold recall precision"_s},
        {ExportKind::RiskCoverage, u"threshold coverage risk"_s}};
    Table table{.columns = {{.key = "series"}}};
    for (const QString& key : headers.at(spec.kind).split(u' ')) {
        table.columns.push_back({.key = key.toStdString()});
    }
    table.columns.push_back({.key = "tau"});
    const auto addRow = [&](const QString& name, std::initializer_list<double> values) {
        std::vector<TableCell>& row = table.rows.emplace_back(1, textCell(name.toStdString()));
        std::ranges::transform(values, std::back_inserter(row),
                               [](double value) { return numberCell(value); });
        row.push_back(numberCell(content.tau));
    };
    for (const auto& [name, reliability, score] : series.diagrams) {
        for (const ReliabilityBin& bin : reliability.bins) {
            addRow(name,
                   {bin.low, bin.high, static_cast<double>(bin.count), bin.meanConfidence, bin.accuracy});
        }
    }
    for (const auto& [name, scores] : series.distributions) {
        if (spec.kind == ExportKind::Cdf) {
            for (const Point& step : cdfSteps(*scores)) {
                addRow(name, {step.x, step.y});
            }
        } else if (scores->size() > 0) {
            for (const HistogramBin& bin : histogram(*scores, confidenceRange(spec, series, content.tau))) {
                addRow(name, {bin.range.low, bin.range.high, bin.share});
            }
        }
    }
    for (const ThresholdCurve& curve : series.curves) {
        for (const double threshold : curve.thresholds()) {
            const Point point = curve.at(threshold);
            addRow(QString::fromStdString(curve.name), {threshold, point.x, point.y});
        }
    }
    return table;
}

} // namespace apn
