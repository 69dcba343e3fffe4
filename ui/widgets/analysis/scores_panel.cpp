#include "ui/widgets/analysis/scores_panel.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/plots/curve_plot.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/plain_table.h"

namespace apn {
namespace {

constexpr std::size_t scoreColumn = 1; // in core's tables

/// The score's line, which makes the table the plot's legend.
QPixmap swatchOf(Score score, const QWidget& widget)
{
    const SeriesStyle style = scoreStyle(score, widget.palette());
    QPixmap swatch(QSize(22, 8) * widget.devicePixelRatio());
    swatch.setDevicePixelRatio(widget.devicePixelRatio());
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setPen(QPen(style.colour, 2, style.dash, Qt::FlatCap));
    painter.drawLine(0, 4, 22, 4);
    return swatch;
}

QTableWidgetItem* numberItem(const QString& text)
{
    auto* item = new QTableWidgetItem(text);
    item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    return item;
}

} // namespace

ScoresPanel::ScoresPanel(const Parts& linked, Inspector& inspector, ScoreReviews& reviews, QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_inspector(inspector)
    , m_reviews(reviews)
    , m_target(addChoice("scoreTarget",
                         tr("What the curves detect: wrong predictions, or the images of an OOD set"),
                         {tr("Errors")}))
    , m_view(addChoice("scoreView", tr("What the table shows"), {tr("AUROC"), tr("Recalibration")}))
    , m_plot(new CurvePlot(this))
    , m_table(new QTableWidget(this))
    , m_note(new QLabel(this))
    , m_disagreements(new QToolButton(this))
{
    m_target->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    controls().addStretch();
    addExport(tr("Table of &Scores…"));
    QAction* curves = addAction(tr("Curves of All Scores…"), this, [this] {
        ExportSpec spec = parts().exports.specFor(oodSet() ? ExportKind::Roc : ExportKind::RiskCoverage);
        spec.allScores = true;
        if (const std::optional<std::size_t> set = oodSet();
            set && std::cmp_less(*set, spec.ood.size()) &&
            std::cmp_equal(spec.ood.size(), parts().browse.analysis()->ood.size())) {
            spec.ood = QStringList{spec.ood.at(static_cast<qsizetype>(*set))};
        }
        parts().exports.request(spec);
    });
    curves->setToolTip(tr("The overlaid curves of the Scores tab"));
    m_plot->setInteractions(QCP::iRangeZoom);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        connect(axis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
                [axis, whole = axis->range()](const QCPRange& range) {
                    axis->setRange(range.bounded(whole.lower, whole.upper));
                });
    }
    m_plot->setToolTip(tr("<p>A curve for each score in the table. The wheel zooms.</p>"));
    m_table->setObjectName("scoreTable");
    m_table->setAccessibleName(tr("The scores compared"));
    m_table->setToolTip(tr("How well each score finds errors and OOD images"));
    makePlain(*m_table);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance(u'0') * 6);
    m_note->setWordWrap(true);
    m_note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    column().addWidget(m_plot, 1);
    column().addWidget(m_table, 1);
    m_disagreements->setText(tr("Disagreements"));
    m_disagreements->setEnabled(false);
    introduce(m_disagreements, "scoreDisagreements",
              tr("Select another score, to list the images that it ranks most unlike the chosen one"));
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_note, 1);
    footer->addWidget(m_disagreements);
    column().addLayout(footer);

    connect(m_table, &QTableWidget::itemSelectionChanged, this,
            [this] { m_disagreements->setEnabled(otherScore().has_value()); });
    connect(m_disagreements, &QToolButton::clicked, this, [this] {
        if (const std::optional<Score> other = otherScore()) {
            m_reviews.listDisagreements(*other);
        }
    });
    connect(m_table, &QTableWidget::cellActivated, this, [this](int row) {
        parts().browse.setScore(m_table->item(row, 0)->data(Qt::UserRole).value<Score>());
    });
    connect(&parts().browse, &BrowseState::binningChanged, this, &ScoresPanel::invalidate);
    connect(&m_inspector, &Inspector::currentChanged, this, &ScoresPanel::showTable);
    connect(&parts().threshold, &ThresholdState::tauChanged, this, [this] {
        if (!visibleRegion().isEmpty()) {
            showTable();
        }
    });
    connect(
        &m_reviews, &ScoreReviews::scoresCompared, this,
        [this](const Table& scores, const Table& recalibrations, const std::vector<ThresholdCurve>& lines) {
            m_scores = scores;
            m_recalibrations = recalibrations;
            const CurveKind kind = oodSet() ? CurveKind::Roc : CurveKind::RiskCoverage;
            m_plot->setCurves(lines, lines.empty() ? kind : lines.front().kind, whyUnlabelled());
            m_plot->showLegend(false, {});
            showTable();
        });
}

std::optional<std::size_t> ScoresPanel::oodSet() const
{
    return m_target->currentIndex() > 0 ? std::optional<std::size_t>(m_target->currentIndex() - 1)
                                        : std::nullopt;
}

std::optional<Score> ScoresPanel::otherScore() const
{
    const BrowseState& browse = parts().browse;
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    const Score score = rows.isEmpty() ? browse.score() : rows.front().data(Qt::UserRole).value<Score>();
    const bool differs = score != browse.score() && browse.analysis()->ranking->has(score);
    return differs && browse.listing().size() > 0 ? std::optional(score) : std::nullopt;
}

std::optional<double> ScoresPanel::inspectedValue(Score score) const
{
    const Inspection& inspected = m_inspector.current();
    if (parts().openSets.isForeign()) {
        return inspected.told && inspected.told->image.error.empty() ? inspected.told->image.score(score)
                                                                     : std::nullopt;
    }
    const bool isChance = score == Score::Chance || std::ranges::count(recalibrations(), score) > 0;
    return inspected.explanation && (!isChance || parts().threshold.chanceHolds(*inspected.explanation))
               ? inspected.explanation->score(score)
               : std::nullopt;
}

bool ScoresPanel::showsRecalibrations() const
{
    return m_view->currentIndex() == 1;
}

void ScoresPanel::redraw()
{
    QStringList targets{m_target->itemText(0)};
    for (const OodDistribution& set : parts().browse.analysis()->ood) {
        targets.append(tr("OOD: %1").arg(QString::fromStdString(set.name)));
    }
    const auto isListed = [this, index = 0](const QString& text) mutable {
        return m_target->itemText(index++) == text;
    };
    if (targets.size() != m_target->count() || !std::ranges::all_of(targets, isListed)) {
        const QSignalBlocker blocker(m_target);
        const QString chosen = m_target->currentText();
        m_target->clear();
        m_target->addItems(targets);
        m_target->setCurrentText(chosen);
    }
    m_reviews.compareScores(oodSet());
}

void ScoresPanel::showTable()
{
    const Table& table = showsRecalibrations() ? m_recalibrations : m_scores;
    std::vector<std::size_t> columns = table.shownColumns();
    std::erase_if(columns, [&](std::size_t index) {
        const std::string& key = table.columns[index].key;
        return index <= scoreColumn ||
               !(showsRecalibrations() || key == "error_auroc" || key.starts_with("auroc_"));
    });
    QStringList headings{tr("Score"), tr("Image")};
    for (const std::size_t index : columns) {
        const TableColumn& about = table.columns[index];
        headings.append(QString::fromStdString(about.group.empty() ? about.heading : about.group));
    }
    m_table->setRowCount(static_cast<int>(table.rows.size()));
    m_table->setColumnCount(static_cast<int>(headings.size()));
    m_table->setHorizontalHeaderLabels(headings);
    m_table->horizontalHeaderItem(1)->setToolTip(tr("The inspected image's value, in the score's own units"));
    for (int row = 0; const std::vector<TableCell>& cells : table.rows) {
        const Score score = scoreCalled(cells[scoreColumn].exact).value_or(Score::Confidence);
        auto* name = new QTableWidgetItem(scoreName(score));
        QFont weight = font();
        weight.setBold(score == parts().browse.score());
        name->setFont(weight);
        name->setToolTip(u"<b>" + scoreName(score) + u"</b>" + scoreToolTip(score));
        name->setData(Qt::UserRole, QVariant::fromValue(score));
        name->setData(Qt::DecorationRole, showsRecalibrations() ? QVariant() : swatchOf(score, *this));
        m_table->setItem(row, 0, name);
        const std::optional<double> own = inspectedValue(score);
        m_table->setItem(row, 1,
                         numberItem(own ? confidenceText(*own, std::abs(*own) < 10 ? 3 : 1) : QString()));
        for (int place = 2; const std::size_t index : columns) {
            m_table->setItem(row, place++, numberItem(QString::fromStdString(cells[index].shown)));
        }
        ++row;
    }
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_disagreements->setEnabled(otherScore().has_value());
    m_note->setToolTip(u"<p>" + QString::fromStdString(table.note).toHtmlEscaped() + u"</p>");
    m_note->setText((parts().browse.analysis()->inStored
                         ? tr("These are the stored scores, on which the chance was fitted. ")
                         : QString()) +
                    tr("Double-click a score to rank by it and apply τ to it."));
}

ExportSpec ScoresPanel::exportSpec() const
{
    return parts().exports.specFor(showsRecalibrations() ? ExportKind::Recalibration : ExportKind::Scores);
}

} // namespace apn
