#include "ui/widgets/inspect/why_panel.h"

#include "core/base/names.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"
#include "ui/state/common/plain_text.h"
#include "ui/state/inspect/contribution_model.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/plain_table.h"
#include "ui/widgets/inspect/class_name.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr int pictureSide = 160;

QLabel* wrappingLabel(const char* objectName, QWidget* parent)
{
    auto* label = new QLabel(parent);
    label->setObjectName(objectName);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop | Qt::AlignLeft);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return label;
}

} // namespace

WhyPanel::WhyPanel(const Parts& parts, QWidget* parent)
    : ExportablePanel(parts.tasks, parts.exports, parent)
    , m_parts(parts)
    , m_rival(new QComboBox(this))
    , m_model(new ContributionModel(parts.runner, parts.inspector, this))
    , m_picture(new QLabel(this))
    , m_summary(wrappingLabel("whySummary", this))
    , m_table(new QTableView(this))
    , m_aboutMap(wrappingLabel("aboutClassMap", this))
    , m_coverage(new QSpinBox(this))
    , m_classSet(wrappingLabel("classSet", this))
{
    introduce(m_rival, "rival", tr("The rival: the class that the predicted class is compared with"));
    m_rival->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_rival->setMinimumContentsLength(8);
    controls().addWidget(new QLabel(tr("Against"), this));
    controls().addWidget(m_rival, 1);
    addExport(tr("Table of Co&ntributions…"));

    introduce(m_picture, "whyPicture",
              tr("Where the evidence is in the image. Select an attribute to see only its evidence"));
    m_picture->setFixedSize(pictureSide, pictureSide);
    auto* top = new QHBoxLayout;
    top->setSpacing(8);
    top->addWidget(m_picture);
    top->addWidget(m_summary, 1);
    column().addLayout(top);

    m_table->setObjectName("contributionTable");
    m_table->setAccessibleName(tr("Contributions to the class"));
    m_table->setToolTip(tr("Select a row to see where it counts for or against the class"));
    m_table->setModel(m_model);
    makePlain(*m_table);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setWordWrap(true);
    m_table->verticalHeader()->setDefaultSectionSize(ContributionModel::iconSide + 2);
    m_table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance(u"+00.00"_s) + 12);
    m_table->horizontalHeader()->setSectionResizeMode(ContributionModel::NameColumn, QHeaderView::Stretch);
    column().addWidget(m_table, 1);
    m_aboutMap->hide();
    column().addWidget(m_aboutMap, 1);

    introduce(m_coverage, "coverage",
              tr("The class set is a short list of likely classes. This sets how often it should contain the "
                 "true class"));
    m_coverage->setRange(50, 99);
    m_coverage->setValue(qRound(100 * usualCoverage));
    m_coverage->setSuffix(tr("% set"));
    m_classSet->setAlignment(Qt::AlignVCenter | Qt::AlignLeft);
    m_classSet->setTextFormat(Qt::PlainText);
    m_classSet->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* bottom = new QHBoxLayout;
    bottom->setSpacing(8);
    bottom->addWidget(m_coverage);
    bottom->addWidget(m_classSet, 1);
    column().addLayout(bottom);

    connect(m_rival, &QComboBox::currentIndexChanged, this, &WhyPanel::showRival);
    connect(m_coverage, &QSpinBox::valueChanged, this, &WhyPanel::showClassSet);
    connect(&m_parts.threshold, &ThresholdState::tauChanged, this, &WhyPanel::showClassSet);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &WhyPanel::showPicture);
    const auto follow = [this] {
        m_rival->clear(); // also while it is hidden, since its classes may be another model's
        actions().front()->setEnabled(m_parts.inspector.current().explanation &&
                                      m_parts.runner.capabilities().classMaps);
        invalidate();
    };
    connect(&m_parts.inspector, &Inspector::currentChanged, this, follow);
    connect(&m_parts.runner, &ModelRunner::statusChanged, this, follow);
}

std::optional<std::size_t> WhyPanel::rival() const
{
    return m_rival->currentIndex() < 0 ? std::nullopt
                                       : std::optional(m_rival->currentData().value<std::size_t>());
}

void WhyPanel::redraw()
{
    constexpr std::size_t mostRivals = 500;
    const Inspection& current = m_parts.inspector.current();
    const Capabilities can = m_parts.runner.capabilities();
    m_table->setHidden(can.activations);
    m_aboutMap->setVisible(can.activations);
    m_aboutMap->clear();
    if (current.explanation && (can.classMaps || can.activations)) {
        const QSignalBlocker blocker(m_rival);
        const ClassTable& classes = m_parts.runner.model()->classes;
        const auto found = std::ranges::find(classes.names, current.trueClass);
        const std::optional<std::size_t> truth =
            found == classes.names.end() ? std::nullopt
                                         : std::optional<std::size_t>(found - classes.names.begin());
        std::vector<std::size_t> rivals = current.explanation->runnersUp(mostRivals);
        if (const std::optional<std::size_t> first = usualRival(*current.explanation, truth)) {
            std::erase(rivals, *first);
            rivals.insert(rivals.begin(), *first);
        }
        m_rival->clear();
        for (const std::size_t index : rivals) {
            const QString name = className(classes, index);
            m_rival->addItem(index == truth ? tr("%1 (true)").arg(name) : name, QVariant::fromValue(index));
        }
    }
    showRival();
    showClassSet();
}

void WhyPanel::showRival()
{
    m_model->setRival(rival());
    showPicture();
}

void WhyPanel::showPicture()
{
    const std::optional<Explanation>& explanation = m_parts.inspector.current().explanation;
    const std::optional<std::size_t> against = rival();
    const QModelIndex selected = m_table->selectionModel()->selectedRows().value(0);
    m_picture->setPixmap(QPixmap::fromImage(
        m_model->picture(selected.isValid() ? std::optional(selected.row()) : std::nullopt, pictureSide)));
    if (!explanation || !against) {
        m_summary->setText(m_parts.inspector.current().told
                               ? tr("Only the classifier that made this prediction can say why.")
                               : tr("Open an image to see why it has its class."));
        return;
    }
    if (m_model->terms().empty()) {
        showActivations(*explanation, *against);
        return;
    }
    std::array<double, 2> sums{};
    for (const Contribution& term : m_model->terms()) {
        sums.at(term.value() >= 0 ? 0 : 1) += term.value();
    }
    const ClassTable& classes = m_parts.runner.model()->classes;
    const auto side = [&](bool positive, std::size_t index) {
        return tr("<p><span style='color:%1'>■</span> %2 for<br><b>%3</b></p>")
            .arg(signColour(positive).name(), signedText(sums.at(positive ? 0 : 1)),
                 className(classes, index).toHtmlEscaped());
    };
    const double lead = sums.front() + sums.back();
    m_summary->setText(side(true, explanation->predictedClass()) + side(false, *against) +
                       (lead >= 0 ? tr("Its logit leads by %1.")
                                  : tr("Its logit trails by %1. It wins because γ favours unseen classes."))
                           .arg(confidenceText(std::abs(lead), 2)));
}

void WhyPanel::showActivations(const Explanation& explanation, std::size_t against)
{
    const ClassifierOutput& output = explanation.output;
    const auto side = [&](bool positive, std::size_t index) {
        return tr("<p><span style='color:%1'>■</span> for<br><b>%2</b></p>")
            .arg(signColour(positive).name(),
                 className(m_parts.runner.model()->classes, index).toHtmlEscaped());
    };
    const bool mapped = output.activations.rows > 0;
    m_summary->setText(
        (mapped ? side(true, explanation.predictedClass()) + side(false, against) : QString()) +
        tr("Its logit leads by %1.")
            .arg(confidenceText(output.logits[explanation.predictedClass()] - output.logits[against], 2)));
    const QString about = output.activationsAreExact
                              ? tr("This is the classifier's class activation map. It is exact: its mean is "
                                   "the difference between the two logits.")
                              : tr("This is the classifier's class activation map. It is approximate, "
                                   "because the head is not a linear function of the cells.");
    m_aboutMap->setText(mapped ? about
                               : tr("This network's head cannot be run apart from the rest, so it has no "
                                    "class activation map."));
}

void WhyPanel::showClassSet()
{
    const std::optional<Explanation>& explanation = m_parts.inspector.current().explanation;
    const std::shared_ptr<const Model>& model = m_parts.runner.model();
    m_coverage->setEnabled(explanation && model->recalibration);
    m_classSet->setToolTip({});
    if (!explanation || !model->recalibration) {
        m_classSet->setText(explanation ? tr("This model has no class sets. apnscope calibrate adds them.")
                                        : QString());
        return;
    }
    if (!m_parts.threshold.chanceHolds(*explanation)) {
        m_classSet->setText(tr("There is no class set for an image that is out of distribution."));
        return;
    }
    constexpr qsizetype mostShown = 3;
    constexpr qsizetype mostInToolTip = 40;
    QStringList names;
    for (const std::size_t index :
         classSet(cutsFor(model->recalibration->classSets, m_coverage->value() / 100.0),
                  explanation->classProbabilities, model->classes.seen)) {
        names.append(className(model->classes, index));
    }
    const QString first = names.mid(0, mostShown).join(u", ");
    m_classSet->setToolTip(plainToolTip(names.mid(0, mostInToolTip).join(u'\n')));
    if (names.size() > mostShown) {
        m_classSet->setText(tr("%1 classes: %2, …").arg(QString::number(names.size()), first));
    } else {
        m_classSet->setText(names.isEmpty() ? tr("No class is probable enough.") : first);
    }
}

ExportSpec WhyPanel::exportSpec() const
{
    ExportSpec spec = m_parts.exports.specFor(ExportKind::Contributions);
    if (const std::optional<std::size_t> against = rival(); against && spec.inputs.size() == 1) {
        spec.rival = QString::fromStdString(m_parts.runner.model()->classes.names[*against]);
    }
    return spec;
}

} // namespace apn
