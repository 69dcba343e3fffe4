#include "ui/exporting/report.h"

#include "core/files/file_io.h"
#include "ui/exporting/export_file.h"
#include "ui/exporting/report_documents.h"
#include "ui/exporting/report_folder.h"

#include <QDir>

#include <format>
#include <ranges>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

Table provenanceOf(const std::vector<ScoredInput>& inputs, SplitChoice split)
{
    Table table{.columns = {{.heading = "Set"},
                            {.heading = "Split"},
                            {.heading = "Images"},
                            {.heading = "Left out"},
                            {.heading = "Seen"},
                            {.heading = "Unseen"},
                            {.heading = "τ"},
                            {.heading = "Model"},
                            {.heading = "Hash"}},
                .note = "The images that this report counts, those that it leaves out as training or "
                        "calibration images, and the first 16 digits of their model's SHA-256."};
    std::set<std::string> listed;
    for (const ScoredInput& input : inputs) {
        const Analysis& analysis = *input.analysis;
        for (std::size_t index = 0, oodSet = 0; index < input.sources.size(); ++index) {
            const ScoreSource& source = input.sources[index];
            const bool ood = source.set.ood;
            const MetricSubject subject =
                subjectOf(analysis, ood ? MetricKey{.group = Group::Ood, .oodSet = oodSet++} : MetricKey());
            const bool hasSplit = std::ranges::any_of(analysis.ranking->rows, [&](const RankedRow& entry) {
                return entry.set == index && entry.split != Split::None;
            });
            const auto count = [&](const RankedOutcomes& outcomes) {
                return ood || outcomes.size() == 0 ? TableCell() : countCell(outcomes.size());
            };
            if (listed.insert(subject.name).second) {
                table.rows.push_back(
                    {textCell(subject.name),
                     textCell(hasSplit
                                  ? std::array{"all", "train", "test"}.at(static_cast<std::size_t>(split))
                                  : "none"),
                     countCell(subject.count),
                     countCell((ood ? analysis.ood[oodSet - 1].leftOut : analysis.leftOut).all()),
                     count(analysis.seen), count(analysis.unseen), numberCell(input.tau),
                     textCell(source.modelName), textCell(source.modelHash.substr(0, 16))});
            }
        }
    }
    return table;
}

class ReportBuilder
{
public:
    ReportBuilder(ExportSpec base, ExportSources& sources, const Job& job)
        : m_base(std::move(base))
        , m_sources(&sources)
        , m_job(&job)
    {
    }

    Report build(const QString& example) &&
    {
        ExportSpec whole = m_base;
        whole.kind = ExportKind::Cdf;
        const ExportContent scores = gatherContent(whole, *m_sources, *m_job);
        const std::vector<ScoredInput>& inputs = scores.inputs;
        const auto any = [&](const auto& holds) {
            return std::ranges::any_of(inputs,
                                       [&](const ScoredInput& input) { return holds(*input.analysis); });
        };
        m_report.provenance = provenanceOf(inputs, m_base.filter.split);
        m_report.notes = textsOf(caveatsOn(inputs));

        if (any([](const Analysis& analysis) { return analysis.all.size() > 0; })) {
            add(u"accuracy"_s, ExportKind::Accuracy, m_base, {});
        }
        const bool raw =
            any([](const Analysis& analysis) { return analysis.ranking->isScaled(analysis.ranking->score); });
        if (!raw && any([](const Analysis& analysis) { return analysis.seen.size() > 0; })) {
            addCalibration(u"-seen"_s, "Seen classes. ", FamiliarityChoice::Seen);
        }
        if (!raw && any([](const Analysis& analysis) { return analysis.unseen.size() > 0; })) {
            addCalibration(u"-unseen"_s, "Unseen classes. ", FamiliarityChoice::Unseen);
        }
        if (!raw && any([](const Analysis& analysis) {
                return analysis.all.size() > analysis.seen.size() + analysis.unseen.size();
            })) {
            addCalibration({}, {}, m_base.filter.familiarity);
        }
        addDistributions(whole, inputs);
        if (any([](const Analysis& analysis) {
                return analysis.pooledOod.size() > 0 && analysis.inDistribution.size() > 0;
            })) {
            add(u"ood"_s, ExportKind::Ood, m_base, {});
        }
        if (any([](const Analysis& analysis) { return analysis.ranking->has(Score::MaxLogit); })) {
            add(u"scores"_s, ExportKind::Scores, m_base, "The scores compared. ");
        }
        if (any([](const Analysis& analysis) {
                return analysis.ranking->has(Score::Chance) && analysis.all.size() > 0;
            })) {
            add(u"recalibration"_s, ExportKind::Recalibration, m_base, "Before and after recalibration. ");
        }
        addExample(example, inputs);
        add(u"metrics"_s, ExportKind::Metrics, m_base, "Every metric. ");
        return std::move(m_report);
    }

private:
    void add(const QString& name, ExportKind kind, ExportSpec spec, const std::string& caption)
    {
        spec.kind = kind;
        ExportContent content = gatherContent(spec, *m_sources, *m_job);
        const std::string whole = caption + content.table.note;
        m_report.items.push_back(
            {.name = name, .caption = whole, .spec = spec, .content = std::move(content)});
    }

    void addCalibration(const QString& suffix, const std::string& subject, FamiliarityChoice classes)
    {
        ExportSpec spec = m_base;
        spec.filter.familiarity = classes;
        add(u"calibration" + suffix, ExportKind::Calibration, spec, subject);
        add(u"reliability" + suffix, ExportKind::Reliability, spec,
            subject +
                "Reliability diagram. Each bar is the accuracy in a bin (lo, hi], with its 95% interval, and "
                "the bins' counts are below. On the diagonal, confidence equals accuracy.");
    }

    /// One figure an input, since each classifier has its own scale and τ.
    void addDistributions(const ExportSpec& spec, const std::vector<ScoredInput>& inputs)
    {
        for (int number = 0; const ScoredInput& input : inputs) {
            ++number;
            if (input.analysis->inDistribution.size() > 0) {
                m_report.items.push_back(
                    {.name = inputs.size() > 1 ? u"cdf-%1"_s.arg(number) : u"cdf"_s,
                     .caption = std::format(
                         "Cumulative distribution of confidence on {}{}.{}", input.analysis->inName,
                         input.analysis->ood.empty() ? "" : " and out of distribution",
                         input.tau ? " A curve's height at τ is the share of its set that is rejected." : ""),
                     .spec = spec,
                     .content = {.tau = input.tau, .inputs = {input}, .caveats = caveatsOn(input)}});
            }
        }
    }

    /// A typical right answer, so that the example is not picked for its looks.
    static QString medianImage(const ScoredInput& input)
    {
        std::vector<const RankedRow*> right;
        std::ranges::copy_if(input.analysis->labelled, std::back_inserter(right), [](const RankedRow* entry) {
            return entry->correctness == Correctness::Right && !entry->image->name.empty();
        });
        if (right.empty()) {
            return {};
        }
        const RankedRow& median = *right[right.size() / 2];
        return input.sources[median.set].pathOf(*median.image);
    }

    void addExample(const QString& chosen, const std::vector<ScoredInput>& inputs)
    {
        const auto own = std::ranges::find(inputs, m_sources->modelHash(), [](const ScoredInput& input) {
            return input.sources.front().modelHash;
        });
        const QString path = chosen.isEmpty() && own != inputs.end() ? medianImage(*own) : chosen;
        if (own == inputs.end() && !chosen.isEmpty()) {
            throw fileError(chosen,
                            u"the example would be explained by a model that scored none of the runs"_s,
                            u"Name theirs with --model."_s);
        }
        if (own == inputs.end() || (chosen.isEmpty() && !QFileInfo::exists(path))) {
            m_report.notes.emplace_back(
                own == inputs.end()
                    ? "There is no example, which needs the model that scored one of the runs (--model)."
                    : "There is no example, since no image with a right answer was found (--example).");
            return;
        }
        ExportSpec spec = m_base;
        spec.inputs = {path};
        spec.tau = own->tau;
        // A row of heatmaps wants both columns.
        spec.page.width.replace(u"-column"_s, u"-page"_s);
        spec.page.height.clear();
        const std::string subject =
            QFileInfo(path).fileName().toStdString() +
            (chosen.isEmpty()
                 ? ", the correctly classified image with the median confidence in " + own->analysis->inName
                 : "");
        add(u"example"_s, ExportKind::Explanation, spec,
            subject + ". The crop that the network saw, and its best-matching attributes. A cross marks each "
                      "peak.");
        add(u"example-attributes"_s, ExportKind::Attributes, spec,
            "The example's best-matching attributes. ");
    }

    ExportSpec m_base;
    ExportSources* m_sources;
    const Job* m_job;
    Report m_report;
};

} // namespace

Report gatherReport(const ExportSpec& base, const QString& example, ExportSources& sources, const Job& job)
{
    return ReportBuilder(base, sources, job).build(example);
}

std::size_t writeReport(const QString& folder, const Report& report, const Job& job)
{
    std::map<QString, QByteArray> files{{u"report.tex"_s, QByteArray::fromStdString(reportAsLatex(report))},
                                        {u"index.html"_s, QByteArray::fromStdString(reportAsHtml(report))}};
    for (const ReportItem& item : report.items) {
        for (const QString& format : reportFormatsOf(item.spec.kind)) {
            files.emplace(item.name + u'.' + format,
                          encodeExport(item.spec, item.content, format, format == u"pdf" ? job : Job()));
        }
    }
    // An earlier report's figure may be the example.
    for (const QString& name : files | std::views::keys) {
        for (const ReportItem& item : report.items) {
            requireNotAmong(QDir(folder).filePath(name), item.spec.inputs + item.spec.ood);
        }
    }
    replaceReport(folder, files);
    return files.size();
}

} // namespace apn
