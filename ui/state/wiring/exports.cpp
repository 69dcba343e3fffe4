#include "ui/state/wiring/exports.h"

#include "core/model_files/model_file.h"
#include "ui/document/remaking.h"
#include "ui/exporting/choices.h"
#include "ui/exporting/export_file.h"
#include "ui/exporting/export_options.h"
#include "ui/exporting/report.h"
#include "ui/state/wiring/app_state.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMetaMethod>
#include <QMimeData>
#include <QSettings>

#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// The options that a paper's figures share.
QStringList stickyOptions()
{
    return {u"width"_s, u"font"_s, u"font-size"_s, u"dpi"_s};
}

/// By its path, since two folders of one name may be numbered the other way round in a command.
void narrowToChosenSet(ExportSpec& spec, const std::vector<OpenSet>& sets)
{
    const auto chosen =
        std::ranges::find(sets, spec.filter.set, [](const OpenSet& set) { return set.source.set.name; });
    const auto isOfItsFile = [&](const OpenSet& set) { return set.request.path == chosen->request.path; };
    if (chosen != sets.end() && std::ranges::count_if(sets, isOfItsFile) > 1) {
        return;
    }
    spec.filter.set.clear();
    if (chosen != sets.end()) {
        if (spec.kind == ExportKind::Gallery) {
            spec.inputs.clear();
            spec.ood.clear();
        }
        (chosen->source.set.ood ? spec.ood : spec.inputs) = QStringList{chosen->request.path};
    }
}

/// Call it once the spec has its files.
void listMappings(ExportSpec& spec, const std::vector<OpenSet>& sets)
{
    std::vector<ColumnMapping> mappings;
    for (const QString& path : spec.inputs + spec.ood) {
        mappings.push_back(std::ranges::find(sets, path, [](const OpenSet& set) {
                               return set.request.path;
                           })->source.mapping);
    }
    spec.mappings = optionsFor(mappings, spec.inputs.size());
}

} // namespace

Exports::Exports(AppState& state, QObject* parent)
    : QObject(parent)
    , m_state(&state)
{
}

QStringList Exports::selectedImages(bool wholePaths) const
{
    QStringList images;
    std::vector<std::size_t> positions = m_state->selection.positions();
    if (positions.size() <= 1) {
        positions.resize(std::min<std::size_t>(m_state->browse.listing().size(), ExportSpec().count));
        std::iota(positions.begin(), positions.end(), 0);
    }
    for (const std::size_t position : positions | std::views::take(mostExportedPanels + 1)) {
        const RankedRow& entry = m_state->browse.listing().at(position);
        if (const OpenSet* set = m_state->browse.setOf(entry);
            set != nullptr && entry.readable && !entry.image->name.empty()) {
            images.append(wholePaths ? set->source.pathOf(*entry.image)
                                     : QString::fromStdString(entry.image->name));
        }
    }
    return images;
}

void Exports::listSets(ExportSpec& spec) const
{
    spec.inputs.clear();
    spec.ood.clear();
    for (const OpenSet& set : m_state->openSets.sets()) {
        // A table's two parts are one input.
        if (set.hasLoaded() && !spec.inputs.contains(set.request.path)) {
            (set.source.set.ood ? spec.ood : spec.inputs).append(set.request.path);
        }
        spec.rescore = spec.rescore || (set.hasLoaded() && set.request.rescore);
        if (spec.kind == ExportKind::Gallery && m_state->openSets.sets().size() == 1) {
            spec.imageFolder = set.request.imageFolder;
        }
    }
}

void Exports::takeTau(ExportSpec& spec) const
{
    spec.tau = m_state->threshold.tauFor(spec.score);
    spec.tauFit = m_state->threshold.choice(spec.score).fit;
    spec.tauFittedOn = spec.tauFit ? static_cast<int>(m_state->browse.fittedCount()) : 0;
}

QString Exports::editsFile() const
{
    const auto isEdited = [this](const OpenSet& set) {
        return m_state->edits.all()->of(set.source.editedPath()) != nullptr;
    };
    return std::ranges::any_of(m_state->openSets.sets(), isEdited) ? m_state->keeper.path() : QString();
}

void Exports::describeScores(ExportSpec& spec) const
{
    const BrowseState& browse = m_state->browse;
    const RankedImages& ranking = *browse.analysis()->ranking;
    listSets(spec);
    const bool showsOod = spec.kind != ExportKind::Reliability && spec.kind != ExportKind::RiskCoverage;
    spec.stored = spec.kind != ExportKind::Gallery && !isFinding(spec.kind) &&
                  std::ranges::any_of(ranking.sets, [&](const ScoreSet& set) {
                      return set.stored && (showsOod || !set.ood);
                  });

    spec.score = comparesModels(spec.kind) ? Score::Confidence : browse.score();
    takeTau(spec);
    spec.binning = browse.binning();
    spec.sorting = browse.sorting();
    spec.filter =
        spec.kind == ExportKind::Gallery || spec.kind == ExportKind::Map || takesAllSplits(spec.kind)
            ? browse.filter()
            : withoutPicks(browse.filter());
    narrowToChosenSet(spec, m_state->openSets.sets());
    listMappings(spec, m_state->openSets.sets());
    spec.series = spec.inputs.size() > 1 ? SeriesChoice::Pooled : SeriesChoice::Inputs;
    if (spec.filter.split == SplitChoice::Any &&
        std::ranges::all_of(ranking.rows,
                            [](const RankedRow& entry) { return entry.use == Use::Reporting; })) {
        spec.filter.split = SplitChoice::Test; // the same images, and the commands' default
    }
    spec.tagsFrom = spec.filter.tag.empty() ? QString() : m_state->keeper.path();
    spec.editsFrom = editsFile();
    if (spec.kind == ExportKind::Map) {
        spec.mapColour = m_state->find.mapColour();
    } else if (spec.kind == ExportKind::Similar) {
        spec.like = m_state->find.example().path;
        spec.region = m_state->find.example().region;
    } else if (spec.kind == ExportKind::Gallery && browse.shortlist() && browse.shortlist()->ofAllSplits) {
        spec.filter.split = SplitChoice::Any;
    }
    if (spec.kind == ExportKind::Gallery &&
        (m_state->selection.count() > 1 || browse.shortlist() || spec.sorting.key == SortKey::Tags)) {
        spec.sorting = {};
        spec.images = selectedImages(m_state->openSets.sets().size() > 1);
    }
}

ExportSpec Exports::specFor(ExportKind kind) const
{
    const AppState& live = *m_state;
    ExportSpec spec{.kind = kind,
                    .model =
                        live.runner.modelPath() == defaultModelPath() ? QString() : live.runner.modelPath(),
                    .overlay = live.heatmaps.style()};
    for (const QString& name : stickyOptions()) {
        try {
            exportOption(name).set(
                spec,
                live.settings->value(u"export/" + name, exportOption(name).get(spec).front()).toString());
        } catch (const Error&) {
            live.settings->remove(u"export/" + name);
        }
    }
    if (explainsImages(kind) || !live.openSets.isForeign()) {
        spec.classes = live.runner.classOptions();
    }
    if (!explainsImages(kind)) {
        describeScores(spec);
        return spec;
    }
    spec.inputs =
        live.selection.count() > 1 ? selectedImages(true) : QStringList{live.inspector.current().path};
    spec.crop = live.inspector.current().crop;
    if (live.selection.count() > 1) {
        spec.crop.box.reset();
    } else if (const std::shared_ptr<const Model>& model = live.runner.model();
               model && !model->subjectLevel) {
        spec.crop.choice = CropChoice::Auto; // the same crop, and the commands' default
    }
    const bool judges = kind == ExportKind::Explanation;
    spec.score = judges ? live.threshold.verdictScore() : Score::Confidence;
    spec.tau = judges ? live.threshold.verdictTau() : live.threshold.modelTau();
    if (const std::optional<std::size_t> attribute = live.heatmaps.selectedAttribute();
        attribute && kind != ExportKind::Contributions) {
        spec.attributes = {QString::fromStdString(live.runner.model()->attributeNames[*attribute])};
    }
    return spec;
}

ExportSpec Exports::unfilteredSpecFor(ExportKind kind) const
{
    ExportSpec spec = specFor(kind);
    listSets(spec);
    listMappings(spec, m_state->openSets.sets());
    spec.filter = {.split = spec.filter.split};
    spec.tagsFrom.clear();
    spec.series = spec.inputs.size() > 1 ? SeriesChoice::Pooled : SeriesChoice::Inputs;
    return spec;
}

std::shared_ptr<ExportSources> Exports::sources() const
{
    ModelRunner& runner = m_state->runner;
    ExportSources::Setup setup{.modelPath = runner.modelPath(),
                               .device = runner.options().device,
                               .threads = runner.options().threads,
                               .precision = runner.precision(),
                               .runCache = m_state->openSets.cacheFolder(),
                               .hasTag = tagLookup(m_state->tags.all()),
                               .edits = m_state->edits.all(),
                               .found = m_state->find.cache(),
                               .model = runner.model(),
                               .network = runner.status() == ModelRunner::Status::Ready ? runner.batchRunner()
                                                                                        : BatchRunner()};
    for (const OpenSet& set : m_state->openSets.sets()) {
        if (set.hasLoaded()) {
            setup.openSets[set.request.path].push_back(set.source);
        }
    }
    if (const Inspection& current = m_state->inspector.current(); current.path.isEmpty()) {
        setup.pasted = current.photo;
    }
    return std::make_shared<ExportSources>(std::move(setup));
}

void Exports::request(const ExportSpec& spec, const QString& output)
{
    emit requested(spec, output);
}

void Exports::requestChange(std::size_t figure)
{
    const SavedWorkspace saved = m_state->keeper.snapshot();
    ExportSpec spec = presentSpec(m_figures[figure], saved, m_state->runner.modelHash());
    spec.tagsFrom = spec.filter.tag.empty() ? QString() : m_state->keeper.path();
    spec.editsFrom = editsFile();
    request(spec, m_figures[figure].output);
}

QString Exports::copyCommand(const ExportSpec& spec, const QString& output)
{
    if (spec.inputs.contains(QString())) {
        return tr("A pasted image has no file for a command to read. Save it and open the file.");
    }
    QGuiApplication::clipboard()->setText(commandLine(
        spec, output.isEmpty() ? wordFor(spec.kind) + u'.' + formatsOf(spec.kind).front() : output));
    return tr("The command is on the clipboard.");
}

void Exports::replaceFigures(std::vector<SavedFigure> figures)
{
    m_figures = std::move(figures);
    emit figuresChanged();
}

bool Exports::isOfModel(const ExportSpec& spec) const
{
    const OpenSets& openSets = m_state->openSets;
    return !openSets.isForeign() && std::ranges::all_of(spec.inputs, [&](const QString& path) {
        return std::ranges::any_of(openSets.sets(),
                                   [&](const OpenSet& set) { return set.request.path == path; });
    });
}

bool Exports::remember(const ExportSpec& spec, const QString& output)
{
    for (const QString& name : isTable(spec.kind) ? QStringList() : stickyOptions()) {
        m_state->settings->setValue(u"export/" + name, exportOption(name).get(spec).front());
    }
    SavedFigure figure{.output = QFileInfo(output).absoluteFilePath(), .spec = spec};
    std::erase_if(m_figures, [&](const SavedFigure& other) { return other.output == figure.output; });
    const bool repeatable = !spec.inputs.contains(QString());
    if (repeatable) {
        // The model, its τ, the tags and the edits are the workspace's, whatever they are when it is remade.
        figure.spec.rescore = spec.rescore || explainsImages(spec.kind) || isOfModel(spec);
        if (spec.model.isEmpty() || spec.model == m_state->runner.modelPath()) {
            figure.spec.tau = figure.spec.rescore ? std::nullopt : spec.tau;
            figure.spec.tauFit = figure.spec.rescore ? std::nullopt : spec.tauFit;
            figure.spec.model.clear();
        }
        figure.spec.tagsFrom.clear();
        figure.spec.editsFrom.clear();
        figure.spec.tauFittedOn = 0;
        m_figures.push_back(figure);
    }
    emit figuresChanged();
    return repeatable;
}

void Exports::forget(const QString& output)
{
    std::erase_if(m_figures, [&](const SavedFigure& figure) { return figure.output == output; });
    emit figuresChanged();
}

void Exports::moveSet(const QString& from, const QString& to)
{
    for (SavedFigure& figure : m_figures) {
        std::ranges::replace(figure.spec.inputs, from, to);
        std::ranges::replace(figure.spec.ood, from, to);
    }
    emit figuresChanged();
}

void Exports::work(const std::function<std::function<QString()>()>& step)
{
    ++m_working;
    m_writer.run([this, step] {
        std::function<QString()> ending;
        bool failed = false;
        try {
            ending = step();
        } catch (const std::exception& error) {
            ending = [problem = QString::fromUtf8(error.what())] { return problem; };
            failed = true;
        }
        postTo(this, [this, ending, failed] {
            --m_working;
            const QString message = ending();
            // The editor may have closed meanwhile.
            if (isSignalConnected(QMetaMethod::fromSignal(&Exports::finished))) {
                emit finished(message, failed);
            } else {
                m_state->tasks.tell(message, failed);
            }
        });
    });
}

void Exports::save(const ExportSpec& spec, const ExportContent& content, const QString& path)
{
    work([this, spec, content, path] {
        writeExport(path, spec, content);
        return [this, spec, path] {
            return (remember(spec, path) ? tr("Saved as %1, and remembered in the workspace.")
                                         : tr("Saved as %1."))
                .arg(path);
        };
    });
}

void Exports::copy(const ExportSpec& spec, const ExportContent& content, const QString& format)
{
    work([spec, content, format] {
        return [clipping = Clipping(spec, content, format)] {
            QGuiApplication::clipboard()->setMimeData(clipping.asMimeData().release());
            return tr("It is on the clipboard.");
        };
    });
}

void Exports::remakeAll()
{
    const auto figures = std::make_shared<std::vector<RemadeFigure>>();
    const auto gather = [figures, from = sources(), saved = m_state->keeper.snapshot()](const Job& job) {
        *figures = gatherFigures(saved, std::nullopt, *from, job);
        return QString();
    };
    const auto notes = std::make_shared<QStringList>();
    const auto write = [figures, notes](const Job& /*job*/) {
        writeFigures(*figures, {.onNotice = [&](const std::string& note) {
            notes->append(QString::fromStdString(note));
        }});
        return QString();
    };
    const auto tell = [this, figures, notes] {
        qsizetype failed = 0;
        for (const RemadeFigure& remade : *figures) {
            if (!remade.problem.empty()) {
                notes->insert(failed++, QString::fromStdString(remade.problem));
            }
            std::ranges::transform(textsOf(remade.content.caveats), std::back_inserter(*notes),
                                   QString::fromStdString);
        }
        notes->removeDuplicates();
        m_state->tasks.tell(tr("Remade %1 of %2. %3")
                                .arg(std::ssize(*figures) - failed)
                                .arg(figures->size())
                                .arg(notes->mid(0, 3).join(u' ')),
                            failed > 0);
    };
    m_state->tasks.start(tr("Remaking the figures"), gather, [this, figures, write, tell] {
        layOutPlots(*figures);
        m_state->tasks.start(tr("Writing the figures"), write, tell);
    });
}

void Exports::writeReport(const QString& folder)
{
    const auto isIncomplete = [](const OpenSet& set) {
        return set.status == OpenSet::Status::Opening || set.source.isUnfinished();
    };
    if (std::ranges::any_of(m_state->openSets.sets(), isIncomplete)) {
        m_state->tasks.tell(tr("Scoring has not finished. Make the report once it has."), true);
        return;
    }
    // A report is of the whole split, whatever else the browser is narrowed to.
    ExportSpec spec = unfilteredSpecFor(ExportKind::Cdf);
    spec.score = Score::Confidence;
    takeTau(spec);
    spec.binning.equalCount = false;
    spec.series = SeriesChoice::Inputs;
    spec.stored = spec.stored && spec.inputs.isEmpty();
    const auto report = std::make_shared<Report>();
    const auto gather = [report, spec, from = sources()](const Job& job) {
        *report = gatherReport(spec, {}, *from, job);
        return QString();
    };
    m_state->tasks.start(tr("Making the report"), gather, [this, report, folder] {
        try {
            for (ReportItem& item : report->items) {
                layOutPlot(item.spec, item.content);
            }
            m_state->tasks.start(tr("Writing the report"), [report, folder](const Job& job) {
                apn::writeReport(folder, *report, job);
                return tr("The report is in %1. Look at index.html, or compile report.tex.").arg(folder);
            });
        } catch (const Error& error) {
            m_state->tasks.tell(QString::fromUtf8(error.what()), true);
        }
    });
}

} // namespace apn
