#include "ui/widgets/analysis/threshold_control.h"

#include "ui/state/browse/threshold_state.h"
#include "ui/widgets/common/confidence_spin_box.h"
#include "ui/widgets/common/slider.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace apn {
namespace {

constexpr double stepsPerUnit = ConfidenceSpinBox::stepsPerUnit;

int toSteps(double confidence)
{
    return qRound(confidence * stepsPerUnit);
}

} // namespace

ThresholdControl::ThresholdControl(ThresholdState& threshold, QMenu* presets, QWidget* parent)
    : QWidget(parent)
    , m_threshold(&threshold)
    , m_slider(new Slider(this))
    , m_spinBox(new ConfidenceSpinBox(this))
{
    m_slider->setObjectName("tauSlider");
    m_spinBox->setObjectName("tauSpinBox");
    m_slider->setSingleStep(toSteps(0.001));
    m_slider->setPageStep(toSteps(0.01));
    for (QWidget* control : std::initializer_list<QWidget*>{m_slider, m_spinBox}) {
        control->setAccessibleName(tr("Threshold τ"));
        control->setToolTip(tr("An image whose confidence is below τ is out of distribution"));
    }
    auto* choose = new QPushButton(tr("Choose"), this);
    choose->setToolTip(tr("Set τ by a rule, go back to the model's own, or save it to the model"));
    choose->setMenu(presets);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(new QLabel(QStringLiteral("<b>τ</b>"), this));
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_spinBox);
    layout->addWidget(choose);

    connect(m_slider, &QSlider::valueChanged, this,
            [this](int steps) { m_threshold->setTau(steps / stepsPerUnit); });
    connect(m_spinBox, &QDoubleSpinBox::valueChanged, this, [this](double tau) { m_threshold->setTau(tau); });
    connect(m_threshold, &ThresholdState::tauChanged, this, &ThresholdControl::refresh);
    connect(m_threshold, &ThresholdState::rangeChanged, this, &ThresholdControl::refresh);
    refresh();
}

void ThresholdControl::refresh()
{
    // The controls show τ rounded. Blocking them keeps the rounded value from replacing the exact one.
    const QSignalBlocker sliderBlocker(m_slider);
    const QSignalBlocker spinBoxBlocker(m_spinBox);
    const std::optional<double> tau = m_threshold->tau();
    m_slider->setRange(toSteps(m_threshold->range().low), toSteps(m_threshold->range().high));
    m_slider->setValue(toSteps(tau.value_or(0)));
    m_spinBox->setSpecialValueText(tau ? QString() : tr("none"));
    m_spinBox->setValue(tau.value_or(0));
}

} // namespace apn
