#include "ui/widgets/models/method_form.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/models/model_fields.h"

#include <QFormLayout>
#include <QLabel>

namespace apn {

MethodForm::MethodForm(const QString& dataset, const QStringList& oodFolders, QWidget* parent)
    : QWidget(parent)
    , m_form(new QFormLayout(this))
    , m_dataset(makeDatasetField("methodDataset", this))
    , m_table(makeTableField("methodTable", this))
{
    auto* about = new QLabel(
        tr("This trains an Attribute Prototype Network, a softmax with a temperature, DUQ, LDU, a deep "
           "ensemble, MC "
           "dropout and one-vs-all, each as a head on the same frozen backbone. You get a table and curves "
           "for a "
           "paper, and each method's scores to browse. It takes a few minutes for a thousand images."),
        this);
    about->setWordWrap(true);
    m_form->addRow(about);
    m_form->addRow(tr("&Dataset"), m_dataset);
    m_form->addRow(tr("Attribute &table"), m_table);
    addOodField();
    for (const QString& folder : oodFolders) {
        m_ood.back()->edit().setText(folder);
    }
    m_backbone = makeBackboneField("methodBackbone", this);
    m_seeds = new QSpinBox(this);
    m_seeds->setRange(1, mostSeeds);
    m_seeds->setValue(static_cast<int>(MethodOptions().seeds));
    introduce(m_seeds, "methodSeeds", tr("How many times each method is trained"));
    m_folder = new PathField(PathField::Kind::Folder, "methodFolder", tr("Results"),
                             tr("The folder for the tables and the figures"), this);
    m_form->addRow(tr("Bac&kbone"), m_backbone);
    m_form->addRow(tr("&Seeds"), m_seeds);
    m_form->addRow(tr("Save &in"), m_folder);

    connect(m_folder, &PathField::changed, this, &MethodForm::changed);
    connect(m_dataset, &PathField::changed, this, [this] {
        if (m_folder->path() ==
            std::exchange(m_suggested,
                          m_dataset->path().isEmpty() ? QString() : m_dataset->path() + u"-methods")) {
            m_folder->edit().setText(m_suggested);
        }
        emit changed();
    });
    m_dataset->edit().setText(dataset);
}

void MethodForm::addOodField()
{
    auto* field = new PathField(
        PathField::Kind::Folder, "methodOod", tr("OOD images"),
        tr("A folder of images that every method should reject. None is trained or tuned on"), this);
    field->edit().setPlaceholderText(m_ood.isEmpty() ? tr("optional") : tr("optional: another set"));
    int row = 0;
    PathField* above = m_ood.isEmpty() ? m_table : m_ood.back();
    m_form->getWidgetPosition(above, &row, nullptr);
    m_form->insertRow(row + 1, m_ood.isEmpty() ? tr("&OOD images") : QString(), field);
    setTabOrder(controlsIn(*above).back(), field);
    m_ood.append(field);
    connect(field, &PathField::changed, this, [this] {
        if (!m_ood.back()->path().isEmpty()) {
            addOodField();
        }
    });
}

MethodOptions MethodForm::options() const
{
    MethodOptions chosen{.training = {.datasets = {m_dataset->path()},
                                      .backbone = backboneIn(*m_backbone),
                                      .attributeTable = m_table->path()},
                         .seeds = static_cast<std::size_t>(m_seeds->value())};
    for (const PathField* field : m_ood) {
        if (!field->path().isEmpty()) {
            chosen.training.oodFolders.append(field->path());
        }
    }
    return chosen;
}

QString MethodForm::folder() const
{
    return m_folder->path();
}

bool MethodForm::isComplete() const
{
    return !m_dataset->path().isEmpty() && !folder().isEmpty();
}

} // namespace apn
