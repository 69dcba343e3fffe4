#include "ui/widgets/models/classifier_form.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/path_field.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSpinBox>

#include <limits>

namespace apn {
namespace {

std::optional<std::array<float, 3>> channelsIn(const QLineEdit& field)
{
    static const QRegularExpression separators(QStringLiteral(R"([\s,;()\[\]]+)"));
    const QStringList words = field.text().split(separators, Qt::SkipEmptyParts);
    if (words.isEmpty()) {
        return std::nullopt;
    }
    std::array<float, 3> values{};
    for (qsizetype channel = 0; float& value : values) {
        bool valid = false;
        value = words[channel++ % words.size()].toFloat(&valid);
        value = valid && (words.size() == 1 || words.size() == 3) ? value
                                                                  : std::numeric_limits<float>::quiet_NaN();
    }
    return values;
}

} // namespace

ClassifierForm::ClassifierForm(QWidget* parent)
    : QWidget(parent)
    , m_classes(new PathField(
          PathField::Kind::File, "importClasses", tr("Classes"),
          tr("A file with a name on each line, in the order of the classifier's outputs (--classes)"), this))
    , m_size(new QSpinBox(this))
    , m_resize(new QSpinBox(this))
    , m_squash(new QCheckBox(tr("It takes the whole photograph, resized to a s&quare"), this))
    , m_filter(new QComboBox(this))
    , m_mean(new QLineEdit(this))
    , m_deviation(new QLineEdit(this))
{
    const QString usual = tr("from its config, or else %1");
    m_classes->edit().setPlaceholderText(usual.arg(tr("the sorted folder names")));
    introduce(m_size, "importSize", tr("The side of the classifier's input (--size)"));
    introduce(m_resize, "importResize",
              tr("The length that the shorter side gets before the centre crop (--resize)"));
    for (const auto& [box, otherwise] : {std::pair(m_size, 224), std::pair(m_resize, 256)}) {
        box->setRange(0, 2048);
        box->setSpecialValueText(usual.arg(otherwise));
    }
    m_squash->setToolTip(tr("Without this, it takes a crop from the centre (--squash)"));
    introduce(m_filter, "importFilter", tr("How the photograph is resized (--interpolation)"));
    m_filter->addItems({usual.arg(tr("bilinear")), tr("Bilinear"), tr("Bicubic")});
    introduce(m_mean, "importMean", tr("The mean of red, green and blue, from 0 to 1 (--mean)"));
    introduce(m_deviation, "importDeviation", tr("Their standard deviation (--std)"));
    m_mean->setPlaceholderText(usual.arg(u"0.485, 0.456, 0.406"));
    m_deviation->setPlaceholderText(usual.arg(u"0.229, 0.224, 0.225"));

    auto* form = new QFormLayout(this);
    form->addRow(tr("C&lasses"), m_classes);
    form->addRow(tr("Si&ze"), m_size);
    form->addRow(tr("&Resize"), m_resize);
    form->addRow(QString(), m_squash);
    form->addRow(tr("&Interpolation"), m_filter);
    form->addRow(tr("&Mean"), m_mean);
    form->addRow(tr("De&viation"), m_deviation);
}

ClassifierOptions ClassifierForm::options() const
{
    const auto given = [](const QSpinBox* box) {
        return box->value() > 0 ? std::optional(box->value()) : std::nullopt;
    };
    return {.classes = m_classes->path(),
            .size = given(m_size),
            .resize = given(m_resize),
            .mean = channelsIn(*m_mean),
            .deviation = channelsIn(*m_deviation),
            .bicubic =
                m_filter->currentIndex() > 0 ? std::optional(m_filter->currentIndex() == 2) : std::nullopt,
            .squash = m_squash->isChecked()};
}

} // namespace apn
