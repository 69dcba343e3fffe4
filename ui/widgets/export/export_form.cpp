#include "ui/widgets/export/export_form.h"

#include "ui/exporting/export_options.h"
#include "ui/exporting/finding_exports.h"
#include "ui/exporting/plot_exports.h"
#include "ui/state/wiring/export_draft.h"
#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/plain_spin_box.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>

using namespace Qt::StringLiterals;

namespace apn {

ExportForm::ExportForm(ExportDraft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(&draft)
    , m_rows(new QFormLayout(this))
{
    const ExportSpec& spec = draft.spec();
    m_rows->setContentsMargins(0, 0, 6, 0);
    m_rows->setVerticalSpacing(4);
    addPage();
    addText("title", tr("Title"), tr("none"));
    if (spec.kind == ExportKind::Confusion) {
        addText("top", tr("Classes"), tr("as many as can be named"));
    } else if (isFinding(spec.kind)) {
        addText("top", tr("Rows"), QString::number(usualRows(spec.kind)));
    } else {
        addText("top", tr("Attributes"), isTable(spec.kind) ? u"10"_s : u"3"_s);
    }
    addChoice<MapColour>("colour-by", tr("Colours"));
    if (spec.images.isEmpty()) {
        addNumber("count", tr("Images"), 1, mostExportedPanels, 1);
    }
    addText("columns", tr("Columns"), tr("automatic"));
    addFlag("outlines", tr("Outlines on the photograph"));
    addFlag("contribution-maps", tr("Maps of why this class"));
    addChoice<ColourMap>("colour-map", tr("Colour map"));
    addNumber("opacity", tr("Opacity"), 0, 1, 0.05);
    addChoice<Interpolation>("cells", tr("Cells"));
    addChoice<HeatmapScale>("scale", tr("Scale"));
    addNumber("bins", tr("Bins"), 1, 10'000, 1);
    addChoice<DiagramStyle>("diagram", tr("Style"));
    addFlag("whole-range", tr("Bins from 0 to 1"));
    addFlag("equal-count", tr("Bins of equal count"));
    addFlag("accepted-only", tr("Only images that τ accepts"));
    addFlag("recalibrated", tr("Before and after recalibration"));
    addFlag("all-scores", tr("A curve for each score"));
    addText("rival", tr("Against"), tr("the runner-up"));
    if (spec.against.isEmpty() && (spec.inputs.size() > 1 || spec.kind == ExportKind::Reliability)) {
        using enum SeriesChoice;
        addChoice("series", tr("Series"),
                  {Inputs, Pooled, spec.kind == ExportKind::Reliability ? Seen : Pooled});
    }
    if (spec.stored) {
        addFlag("stored", tr("With the model's stored scores"));
    }
    const QString usualLabel = tr("as shown; a space for none");
    const QString usualRange = tr("automatic, or as 0.5:0.8");
    addText("x-label", tr("X label"), usualLabel);
    addText("x-range", tr("X range"), usualRange);
    addText("y-label", isPlot(spec.kind) ? tr("Y label") : tr("Bar label"), usualLabel);
    addText("y-range", isPlot(spec.kind) ? tr("Y range") : tr("Bar range"), usualRange);
    addChoice<LegendPlace>("legend", tr("Legend"));
    addFlag("plain-legend", tr("Names only in the legend"));
    addFlag("no-footnote", tr("No footnote with caveats"));
    connect(&draft, &ExportDraft::changed, this, &ExportForm::followSeries);
}

bool ExportForm::applies(const char* option) const
{
    return exportOption(option).appliesTo(m_draft->spec().kind);
}

QString ExportForm::valueOf(const char* option) const
{
    return exportOption(option).get(m_draft->spec()).value(0);
}

void ExportForm::addRow(const char* option, const QString& label, QWidget* control)
{
    const ExportOption& about = exportOption(option);
    control->setObjectName(about.name);
    control->setAccessibleName(label);
    control->setToolTip(u"<p>%1</p><p><tt>--%2</tt></p>"_s.arg(
        QCoreApplication::translate("Export", about.help.c_str()).toHtmlEscaped(), about.name));
    m_rows->addRow(about.form == ExportOption::Form::Flag ? QString() : label, control);
}

void ExportForm::addText(const char* option, const QString& label, const QString& placeholder)
{
    if (!applies(option)) {
        return;
    }
    auto* edit =
        new QLineEdit(exportOption(option).isDefaultIn(m_draft->spec()) ? QString() : valueOf(option), this);
    edit->setPlaceholderText(placeholder);
    addRow(option, label, edit);
    connect(edit, &QLineEdit::textChanged, this, [this, edit](const QString& text) {
        m_draft->setOption(edit->objectName(), text.isEmpty() ? QStringList() : QStringList{text});
    });
}

void ExportForm::addNumber(const char* option, const QString& label, double low, double high, double step,
                           const QString& suffix)
{
    if (!applies(option)) {
        return;
    }
    auto* box = new PlainSpinBox(this);
    box->setDecimals(step >= 1 ? 0 : 1 + static_cast<int>(step < 0.1));
    box->setRange(low, high);
    box->setSingleStep(step);
    box->setSuffix(suffix);
    box->setValue(valueOf(option).toDouble());
    addRow(option, label, box);
    connect(box, &QDoubleSpinBox::valueChanged, this,
            [this, box](double value) { m_draft->setOption(box->objectName(), {QString::number(value)}); });
}

template <typename Value>
void ExportForm::addChoice(const char* option, const QString& label, std::initializer_list<Value> values)
{
    if (!applies(option)) {
        return;
    }
    auto* box = new QComboBox(this);
    addChoices(*box, values);
    box->setCurrentIndex(box->findData(valueOf(option)));
    addRow(option, label, box);
    connect(box, &QComboBox::currentIndexChanged, this,
            [this, box] { m_draft->setOption(box->objectName(), {box->currentData().toString()}); });
}

void ExportForm::addFlag(const char* option, const QString& label)
{
    if (!applies(option)) {
        return;
    }
    auto* box = new QCheckBox(label, this);
    box->setChecked(!exportOption(option).isDefaultIn(m_draft->spec()));
    addRow(option, label, box);
    connect(box, &QCheckBox::toggled, this,
            [this, box](bool set) { m_draft->setOption(box->objectName(), QStringList(set ? 1 : 0)); });
}

void ExportForm::addPage()
{
    if (!applies("width")) {
        return;
    }
    auto* width = new QComboBox(this);
    for (const auto& [name, length] : namedWidths()) {
        width->addItem(name);
        width->setItemData(width->count() - 1, length, Qt::ToolTipRole);
    }
    width->setEditable(true);
    width->setInsertPolicy(QComboBox::NoInsert);

    auto* family = new QComboBox(this);
    QStringList families = QFontDatabase::families();
    families.removeIf([](const QString& name) { return !QFontDatabase::isSmoothlyScalable(name); });
    family->addItems(families);
    family->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    family->setCurrentIndex(-1); // a font that is gone must not pass for the first
    for (const auto& [option, box] : {std::pair{"width", width}, {"font", family}}) {
        box->setCurrentText(valueOf(option));
        connect(box, &QComboBox::currentTextChanged, this, [this, name = option](const QString& text) {
            m_draft->setOption(QString::fromLatin1(name), {text});
        });
    }
    addRow("width", tr("Width"), width);
    addText("height", tr("Height"), tr("automatic, or as 5cm"));
    addRow("font", tr("Font"), family);
    addNumber("font-size", tr("Font size"), 4, 72, 0.5, tr(" pt"));
    addNumber("dpi", tr("Resolution"), 36, 2400, 50, tr(" dpi"));
}

void ExportForm::followSeries()
{
    if (!applies("series-name") || m_draft->content() == nullptr || m_draft->isBusy()) {
        return;
    }
    const QStringList names = seriesNames(m_draft->spec(), *m_draft->content());
    while (m_seriesNames.size() < names.size()) {
        auto* edit = new QLineEdit(m_draft->spec().plot.seriesNames.value(m_seriesNames.size()), this);
        m_seriesNames.append(edit);
        addRow("series-name", tr("Series %1").arg(m_seriesNames.size()), edit);
        connect(edit, &QLineEdit::textChanged, this, [this] {
            QStringList chosen;
            std::ranges::transform(m_seriesNames, std::back_inserter(chosen), &QLineEdit::text);
            while (!chosen.isEmpty() && chosen.back().isEmpty()) {
                chosen.removeLast();
            }
            m_draft->setOption(u"series-name"_s, chosen);
        });
    }
    for (qsizetype index = 0; index < m_seriesNames.size(); ++index) {
        m_seriesNames[index]->setPlaceholderText(names.value(index));
        m_rows->setRowVisible(m_seriesNames[index], index < names.size());
    }
}

} // namespace apn
