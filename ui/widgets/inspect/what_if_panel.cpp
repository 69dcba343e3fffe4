#include "ui/widgets/inspect/what_if_panel.h"

#include "core/base/names.h"
#include "ui/drawing/number_text.h"
#include "ui/plots/deletion_plot.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/exportable_panel.h"
#include "ui/widgets/common/slider.h"
#include "ui/widgets/inspect/mask_view.h"

namespace apn {
namespace {

constexpr int levelSteps = 100;

QHBoxLayout* rowOf(QWidget* stretched, std::initializer_list<QWidget*> others)
{
    auto* row = new QHBoxLayout;
    row->addWidget(stretched, 1);
    for (QWidget* other : others) {
        row->addWidget(other);
    }
    return row;
}

} // namespace

WhatIfPanel::WhatIfPanel(const Parts& parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
    , m_attribute(new QComboBox(this))
    , m_level(new Slider(this))
    , m_mute(new QPushButton(tr("Mute"), this))
    , m_changes(new ElidedLabel(this))
    , m_gap(new ElidedLabel(this))
    , m_plot(new DeletionPlot(this))
{
    WhatIfState& whatIf = m_parts.whatIf;
    introduce(m_attribute, "whatIfAttribute", tr("The attribute to change"));
    m_attribute->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    introduce(m_level, "whatIfLevel",
              tr("Set the attribute's strength, from the lowest to the highest that it reached in the "
                 "training images"));
    m_level->setRange(0, levelSteps);
    introduce(m_mute, "whatIfMute",
              tr("Ignore this attribute when the class and the confidence are computed"));
    m_mute->setCheckable(true);
    m_changes->setObjectName("whatIfChanges");
    m_changes->setSecondary(true);
    m_gap->setObjectName("deletionGap");
    m_plot->setToolTip(
        tr("<p>If the explanation is true, the confidence falls sooner when the cells that match a "
           "prototype best are masked than when random ones are.</p>"));

    QPushButton* maskPeak = addButton(
        tr("Mask Peak"), tr("Mask the region where the attribute matches best, and run again"), [this] {
            if (const std::optional<std::size_t> chosen = attribute()) {
                m_parts.whatIf.maskPeak(*chosen);
            }
        });
    QPushButton* reset =
        addButton(tr("Reset"), tr("Undo all masks and changes"), [&whatIf] { whatIf.reset(); });
    QPushButton* check =
        addButton(tr("Check Deletion"),
                  tr("Mask the best-matching cells step by step, and compare that with masking random cells"),
                  [&whatIf] { whatIf.checkDeletion(); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 6, 2);
    layout->setSpacing(4);
    layout->addWidget(new MaskView(m_parts.inspector, m_parts.whatIf, this), 3);
    layout->addLayout(rowOf(m_attribute, {maskPeak}));
    layout->addLayout(rowOf(m_level, {m_mute}));
    layout->addLayout(rowOf(m_changes, {reset}));
    layout->addLayout(makeOutcome());
    layout->addLayout(rowOf(m_gap, {check}));
    layout->addWidget(m_plot, 2);

    connect(m_attribute, &QComboBox::activated, this,
            [this](int index) { m_parts.heatmaps.selectAttribute(index); });
    connect(m_level, &QSlider::valueChanged, this, [this](int steps) {
        if (const std::optional<std::size_t> chosen = attribute()) {
            m_parts.whatIf.setLevel(*chosen, steps / double{levelSteps});
        }
    });
    connect(m_mute, &QPushButton::clicked, this, [this](bool muted) {
        if (const std::optional<std::size_t> chosen = attribute(); chosen && muted) {
            m_parts.whatIf.setLevel(*chosen, std::nullopt);
        } else if (chosen) {
            m_parts.whatIf.restore(*chosen);
        }
    });
    connect(&m_parts.runner, &ModelRunner::modelRead, this, [this] {
        m_attribute->clear();
        for (std::size_t index = 0; index < m_parts.runner.model()->attributeNames.size(); ++index) {
            m_attribute->addItem(m_parts.runner.attributeName(index));
        }
    });
    connect(&m_parts.heatmaps, &HeatmapState::selectionChanged, this, &WhatIfPanel::showAttribute);
    connect(&m_parts.threshold, &ThresholdState::tauChanged, this, &WhatIfPanel::showOutcome);
    connect(&whatIf, &WhatIfState::changed, this, &WhatIfPanel::showAttribute);
    connect(&whatIf, &WhatIfState::changed, this, &WhatIfPanel::showOutcome);
    connect(&whatIf, &WhatIfState::deletionChanged, this, &WhatIfPanel::showDeletion);
    showOutcome();
    showDeletion();
}

QPushButton* WhatIfPanel::addButton(const QString& text, const QString& toolTip,
                                    const std::function<void()>& act)
{
    QAction* action = addAction(text, this, [this, act] {
        raisePanel(this);
        act();
    });
    action->setToolTip(toolTip);
    auto* button = new QPushButton(text, this);
    button->setToolTip(toolTip);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QLayout* WhatIfPanel::makeOutcome()
{
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(8);
    grid->setVerticalSpacing(1);
    for (int row = 1; const QString& name : {tr("Class"), tr("Chance"), tr("p(x)"), tr("From")}) {
        grid->addWidget(new QLabel(name, this), row++, 0);
    }
    for (int side = 0; side < 2; ++side) {
        grid->addWidget(new QLabel(side == 0 ? tr("<b>As it is</b>") : tr("<b>What if</b>"), this), 0,
                        side + 1);
        grid->setColumnStretch(side + 1, 1);
        for (int row = 0; ElidedLabel*& label : m_outcome.at(side)) {
            label = new ElidedLabel(this);
            grid->addWidget(label, ++row, side + 1);
        }
    }
    m_outcome[1][ClassRow]->setObjectName("whatIfClass");
    m_outcome[1][ConfidenceRow]->setObjectName("whatIfConfidence");
    return grid;
}

std::optional<std::size_t> WhatIfPanel::attribute() const
{
    const std::optional<Explanation>& explanation = m_parts.inspector.current().explanation;
    if (!explanation) {
        return std::nullopt;
    }
    return m_parts.heatmaps.selectedAttribute().value_or(explanation->attributeRanking.front());
}

void WhatIfPanel::showAttribute()
{
    const WhatIfState& whatIf = m_parts.whatIf;
    const std::optional<std::size_t> chosen = attribute();
    const std::optional<Explanation>& result = whatIf.result();
    if (!chosen || !result) {
        return;
    }
    const auto edit = whatIf.edits().find(*chosen);
    const bool edited = edit != whatIf.edits().end();
    const double level =
        edited ? edit->second.value_or(0) : levelOf(*result, *m_parts.runner.model(), *chosen);
    const QSignalBlocker blocker(m_level);
    m_attribute->setCurrentIndex(static_cast<int>(*chosen));
    m_level->setValue(qRound(levelSteps * level));
    m_mute->setChecked(edited && !edit->second);
}

void WhatIfPanel::showOutcome()
{
    const WhatIfState& whatIf = m_parts.whatIf;
    setEnabled(whatIf.result().has_value());
    m_level->setEnabled(m_parts.runner.capabilities().classMaps);
    m_mute->setEnabled(m_parts.runner.capabilities().classMaps);
    QStringList changes;
    for (const auto& [index, level] : whatIf.edits()) {
        changes.append(m_parts.runner.attributeName(index) + u' ' +
                       (level ? percentText(*level, 0) : tr("muted")));
    }
    if (!whatIf.masks().empty()) {
        changes.prepend(tr("Masks: %1").arg(whatIf.masks().size()));
    }
    m_changes->setText(changes.isEmpty() ? tr("Drag on the image, or move the slider.")
                                         : changes.join(u"; "));

    const std::optional<double> tau = m_parts.threshold.modelTau();
    const auto fill = [&](const auto& labels, const Explanation* shown) {
        if (shown == nullptr) {
            std::ranges::for_each(labels, &QLabel::clear);
            return;
        }
        const std::string& name = m_parts.runner.model()->classes.names[shown->predictedClass()];
        const bool rejected = tau && isOod(shown->confidence(), *tau);
        const std::optional<double> chance = shown->scores[Score::Chance];
        const QString softmax =
            tr("softmax %1").arg(chanceText(shown->classProbabilities[shown->predictedClass()]));
        labels[ClassRow]->setText(QString::fromStdString(readableClass(name)));
        labels[ChanceRow]->setText(chance && m_parts.threshold.chanceHolds(*shown)
                                       ? chanceText(*chance) + u", " + softmax
                                       : softmax);
        labels[ConfidenceRow]->setText(confidenceText(shown->confidence()) +
                                       (rejected ? tr(", below τ") : QString()));
        labels[AttributeRow]->setText(m_parts.runner.attributeName(shown->attributeRanking.front()));
    };
    const std::optional<Explanation>& real = m_parts.inspector.current().explanation;
    const std::optional<Explanation>& result = whatIf.result();
    fill(m_outcome.front(), real ? &*real : nullptr);
    fill(m_outcome.back(), result && whatIf.hasChanges() ? &*result : nullptr);
}

void WhatIfPanel::showDeletion()
{
    const DeletionCheck& check = m_parts.whatIf.deletion();
    m_gap->setText(check.steps.empty() ? tr("Is the explanation true?")
                                       : tr("Mean gap to random: %1").arg(confidenceText(check.gap())));
    m_plot->setCheck(check,
                     m_parts.whatIf.isChecking() ? tr("Running the network…") : tr("Press Check Deletion."));
}

} // namespace apn
