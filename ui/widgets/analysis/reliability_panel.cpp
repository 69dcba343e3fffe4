#include "ui/widgets/analysis/reliability_panel.h"

#include "ui/document/workspace_file.h"
#include "ui/plots/reliability_plot.h"

namespace apn {

ReliabilityPanel::ReliabilityPanel(const Parts& linked, ScoreReviews& reviews, QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_reviews(reviews)
    , m_plot(new ReliabilityPlot(this))
    , m_bins(new QSpinBox(this))
{
    m_plot->setToolTip(tr(
        "<p>How often the class is right at each confidence, with 95% intervals. The bins' counts are below. "
        "On "
        "the dashed line, confidence equals accuracy, and the tinted gap is the distance from it. The solid "
        "line "
        "is this image.</p><p>ECE is the mean gap, weighted by count, over equal bins from 0 to 1. The wheel "
        "zooms.</p>"));
    m_bins->setObjectName("binCount");
    m_bins->setAccessibleName(tr("Number of bins"));
    m_bins->setToolTip(tr("The number of bins, here and in the metrics"));
    m_bins->setRange(1, mostBinsShown);
    m_bins->setSuffix(tr(" bins"));
    m_bins->setKeyboardTracking(false);
    controls().addWidget(m_bins);
    m_spacing = addChoice("binSpacing", tr("How the bins are spaced"),
                          {tr("Fitted range"), tr("Equal count"), tr("0 to 1")});

    auto* show = new QPushButton(tr("Show"), this);
    show->setToolTip(tr("Which images the diagram shows, and how closely"));
    show->setMenu(new QMenu(show));
    const auto addOption = [&](const char* name, const QString& text, bool checked) {
        QAction* option = show->menu()->addAction(text);
        option->setObjectName(name);
        option->setCheckable(true);
        option->setChecked(checked);
        connect(option, &QAction::toggled, this, &ReliabilityPanel::invalidate);
        return option;
    };
    m_acceptedOnly = addOption("acceptedOnly", tr("Only Images That τ &Accepts"), false);
    m_bySeen = addOption("bySeen", tr("&Seen and Unseen Apart"), false);
    m_recalibrated = addOption("recalibrated", tr("&Before and After Recalibration"), false);
    m_dots = addOption("dots", tr("&Dots, as in the Paper"), false);
    show->menu()->addSeparator();
    show->menu()->addAction(tr("&Undo Zoom"), m_plot, &ReliabilityPlot::resetZoom);
    controls().addWidget(show);
    controls().addStretch();
    addExport(tr("&Reliability Diagram…"));
    addPlot(m_plot);
    showBinning();

    const auto setBinning = [this] {
        parts().browse.setBinning({.count = static_cast<std::size_t>(m_bins->value()),
                                   .equalCount = m_spacing->currentIndex() == 1,
                                   .wholeRange = m_spacing->currentIndex() == 2});
    };
    connect(m_bins, &QSpinBox::valueChanged, this, setBinning);
    connect(m_spacing, &QComboBox::currentIndexChanged, this, setBinning);
    connect(m_plot, &ReliabilityPlot::binClicked, this, &ReliabilityPanel::listBin);
    connect(&parts().browse, &BrowseState::binningChanged, this, &ReliabilityPanel::showBinning);
    connect(&parts().threshold, &ThresholdState::tauChanged, this, &ReliabilityPanel::invalidate);
    connect(&parts().threshold, &ThresholdState::imageChanged, this, &ReliabilityPanel::markImage);
    connect(&m_reviews, &ScoreReviews::recalibrated, this,
            [this](const Reliability& before, const Reliability& after) {
                if (showsRecalibration()) {
                    // Stored scores are those that the recalibration was fitted on.
                    const bool fitted = parts().browse.analysis()->inStored;
                    m_plot->setScore(std::nullopt);
                    m_plot->setSeries(
                        {{.name = tr("p(x)"), .reliability = before},
                         {.name = fitted ? tr("chance, as fitted") : tr("chance"), .reliability = after}},
                        parts().browse.binning(), whyEmpty());
                }
            });
}

bool ReliabilityPanel::showsRecalibration() const
{
    return m_recalibrated->isEnabled() && m_recalibrated->isChecked();
}

DiagramStyle ReliabilityPanel::diagramStyle() const
{
    return m_dots->isChecked() ? DiagramStyle::Dots : DiagramStyle::Bars;
}

QString ReliabilityPanel::whyEmpty() const
{
    return parts().browse.analysis()->all.size() > 0 ? tr("τ accepts none of these images.")
                                                     : whyUnlabelled();
}

void ReliabilityPanel::markImage()
{
    m_plot->markImage(parts().threshold.imageConfidence());
}

void ReliabilityPanel::showBinning()
{
    const Binning binning = parts().browse.binning();
    const QSignalBlocker binsBlocker(m_bins);
    const QSignalBlocker spacingBlocker(m_spacing);
    m_bins->setValue(static_cast<int>(binning.count));
    m_spacing->setCurrentIndex(binning.equalCount ? 1 : 2 * static_cast<int>(binning.wholeRange));
    invalidate();
}

void ReliabilityPanel::redraw()
{
    const Analysis& analysis = *parts().browse.analysis();
    const Binning binning = parts().browse.binning();
    const std::optional<double> tau = m_acceptedOnly->isChecked() ? parts().threshold.tau() : std::nullopt;
    m_plot->setDiagramStyle(diagramStyle());
    m_bySeen->setEnabled(analysis.seen.size() + analysis.unseen.size() > 0);
    m_plot->setAcceptedOnly(tau.has_value());
    const Score score = analysis.ranking->score;
    m_recalibrated->setEnabled(analysis.ranking->has(Score::Chance) &&
                               !analysis.ranking->isScaled(Score::Confidence) &&
                               (score == Score::Confidence || score == Score::Chance) &&
                               !(m_bySeen->isEnabled() && m_bySeen->isChecked()));
    if (showsRecalibration()) {
        m_reviews.recalibrate(tau);
        return;
    }
    m_plot->setScore(score);
    if (analysis.ranking->isScaled(score)) {
        m_plot->setSeries({}, binning,
                          tr("This score is no probability,\nso it has no reliability diagram."));
        return;
    }
    const bool apart = m_bySeen->isEnabled() && m_bySeen->isChecked();
    const QStringList names = apart ? QStringList{tr("seen"), tr("unseen")} : QStringList{QString()};
    std::vector<ReliabilitySeries> series;
    for (const Reliability& diagram :
         diagramsOf(apart ? std::vector{&analysis.seen, &analysis.unseen} : std::vector{&analysis.all},
                    binning, tau.value_or(0))) {
        series.push_back({.name = names[std::ssize(series)], .reliability = diagram});
    }
    m_plot->setSeries(series, binning, whyEmpty());
}

void ReliabilityPanel::listBin(const ReliabilityBin& bin, std::size_t series)
{
    const Score shown = series == 0 ? Score::Confidence : Score::Chance;
    const bool switches = showsRecalibration() && shown != parts().browse.score();
    if (switches) {
        parts().browse.setScore(shown);
    }
    Filter filter = parts().browse.filter();
    filter.confidence = {.low = std::max(bin.low, filter.confidence.low),
                         .high = std::min(bin.high, filter.confidence.high)};
    const auto isOpenOod = [](const OodDistribution& set) { return !set.stored; };
    if (std::ranges::any_of(parts().browse.analysis()->ood, isOpenOod) &&
        !parts().browse.analysis()->inStored) {
        filter.role = RoleChoice::InDistribution;
    }
    const std::optional<double> tau = parts().threshold.tau();
    if (!switches && m_acceptedOnly->isChecked() && tau > bin.low && filter.verdict == VerdictChoice::Any) {
        filter.verdict = VerdictChoice::Accepted;
    }
    if (m_plot->series().size() > 1 && !showsRecalibration()) {
        filter.familiarity = series == 0 ? FamiliarityChoice::Seen : FamiliarityChoice::Unseen;
    }
    parts().browse.setFilter(filter);
}

ExportSpec ReliabilityPanel::exportSpec() const
{
    ExportSpec spec = parts().exports.specFor(ExportKind::Reliability);
    spec.acceptedOnly = m_acceptedOnly->isChecked() && spec.tau;
    if (m_bySeen->isEnabled() && m_bySeen->isChecked()) {
        spec.series = SeriesChoice::Seen;
    }
    spec.recalibrated = showsRecalibration();
    if (m_plot->isZoomed()) {
        const auto rangeOf = [](const QCPRange& range) {
            constexpr double steps = 1000;
            return ValueRange{.low = std::floor(range.lower * steps) / steps,
                              .high = std::ceil(range.upper * steps) / steps};
        };
        spec.plot = {.xRange = rangeOf(m_plot->xAxis->range()), .yRange = rangeOf(m_plot->yAxis->range())};
    }
    spec.plot.diagram = diagramStyle();
    return spec;
}

} // namespace apn
