#include "ui/widgets/threshold_control.h"

#include "ui/figures/number_text.h"
#include "ui/state/threshold_state.h"
#include "ui/widgets/slider.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace apn {
namespace {

constexpr int decimals = 4;
constexpr double stepsPerUnit = 10'000;

int toSteps(double confidence)
{
    return qRound(confidence * stepsPerUnit);
}

/// Shows a full stop in every locale, like the rest of the window, and takes a typed comma as one.
class ConfidenceSpinBox : public QDoubleSpinBox
{
public:
    explicit ConfidenceSpinBox(QWidget* parent)
        : QDoubleSpinBox(parent)
    {
        setLocale(QLocale::c());
        setDecimals(apn::decimals);
        setRange(0, 1);
        setSingleStep(0.001);
        setKeyboardTracking(false); // "0.7" passes through "0" as it is typed
    }

    QValidator::State validate(QString& text, int& position) const override
    {
        return QDoubleSpinBox::validate(text.replace(u',', u'.'), position);
    }
};

} // namespace

ThresholdControl::ThresholdControl(ThresholdState& threshold, QWidget* parent)
    : QWidget(parent)
    , m_threshold(&threshold)
    , m_slider(new Slider(this))
    , m_spinBox(new ConfidenceSpinBox(this))
    , m_reset(new QPushButton(tr("Reset"), this))
{
    m_slider->setObjectName("tauSlider");
    m_spinBox->setObjectName("tauSpinBox");
    m_reset->setObjectName("tauReset");
    m_slider->setSingleStep(toSteps(0.001));
    m_slider->setPageStep(toSteps(0.01));
    for (QWidget* control : std::initializer_list<QWidget*>{m_slider, m_spinBox}) {
        control->setAccessibleName(tr("Threshold τ"));
        control->setToolTip(tr("An image whose confidence is below τ is out of distribution"));
    }
    m_reset->setFixedWidth(m_reset->fontMetrics().horizontalAdvance(m_reset->text()) + 20);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(new QLabel(QStringLiteral("<b>τ</b>"), this));
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_spinBox);
    layout->addWidget(m_reset);

    connect(m_slider, &QSlider::valueChanged, this,
            [this](int steps) { m_threshold->setTau(steps / stepsPerUnit); });
    connect(m_spinBox, &QDoubleSpinBox::valueChanged, m_threshold, &ThresholdState::setTau);
    connect(m_reset, &QPushButton::clicked, m_threshold, &ThresholdState::resetTau);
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

    const Calibration* calibration = m_threshold->calibration();
    m_reset->setEnabled(calibration != nullptr && tau != calibration->tau);
    if (calibration != nullptr) {
        m_reset->setToolTip(
            tr("Back to the model's own τ, %1, which was set to reject %2 of these held-out images")
                .arg(confidenceText(calibration->tau, decimals), percentText(calibration->falseRejection)));
    }
}

} // namespace apn
