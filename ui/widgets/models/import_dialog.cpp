#include "ui/widgets/models/import_dialog.h"

#include "core/training/checkpoint_import.h"
#include "ui/state/wiring/model_shelf.h"
#include "ui/widgets/models/model_fields.h"
#include "ui/widgets/models/path_field.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace apn {

ImportDialog::ImportDialog(ModelShelf& models, const QString& checkpoint, QWidget* parent)
    : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Import a Checkpoint"));
    auto* about = new QLabel(tr("A checkpoint holds only weights. Its names and classes come from the "
                                "dataset that it was trained on. Nothing in the file is run."),
                             this);
    about->setWordWrap(true);
    auto* source = new PathField(PathField::Kind::File, "importCheckpoint", tr("Checkpoint"),
                                 tr("A state dict of the published code"), this);
    auto* dataset = new PathField(
        PathField::Kind::Folder, "importDataset", tr("Dataset"),
        tr("CUB, AWA2 or SUN with the xlsa17 split, or class folders with an attribute table"), this);
    auto* output = new PathField(PathField::Kind::NewModel, "importOutput", tr("Save as"),
                                 tr("The model file to write"), this);
    QComboBox* preset = makePresetBox(this);
    preset->setToolTip(tr("The published model whose pooling and γ to use"));
    auto* pooling = new QComboBox(this);
    pooling->setObjectName("importPooling");
    pooling->setAccessibleName(tr("Pooling"));
    pooling->addItems({tr("The preset's"), tr("Average"), tr("Maximum")});
    pooling->setToolTip(
        tr("The pooling of the class head. Set it if no preset has this checkpoint's number of attributes"));
    auto* gamma = new GammaSpinBox(tr("The preset's"), this);
    gamma->setObjectName("importGamma");
    auto* calibrate = new QCheckBox(tr("Set τ on held-out images"), this);
    calibrate->setChecked(true);
    calibrate->setToolTip(tr("It takes the validation images, or sets a fifth of the test images aside. "
                             "Without this, the model gives no OOD verdict until you set τ"));
    auto* replacing = new QLabel(this);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
    QPushButton* start = buttons->button(QDialogButtonBox::Ok);

    auto* form = new QFormLayout(this);
    form->addRow(about);
    for (const auto& [label, field] :
         std::initializer_list<std::pair<QString, QWidget*>>{{tr("Chec&kpoint"), source},
                                                             {tr("&Dataset"), dataset},
                                                             {tr("&Preset"), preset},
                                                             {tr("P&ooling"), pooling},
                                                             {tr("γ"), gamma},
                                                             {{}, calibrate},
                                                             {tr("&Save as"), output},
                                                             {{}, replacing}}) {
        form->addRow(label, field);
    }
    form->addRow(buttons);
    setMinimumWidth(600);

    const auto refresh = [=] {
        const bool exists = QFileInfo::exists(output->path());
        replacing->setText(exists ? tr("⚠ This file exists, and will be replaced.") : QString());
        start->setText(exists ? tr("Import and Replace") : tr("Import"));
        start->setEnabled(!source->path().isEmpty() && !dataset->path().isEmpty() &&
                          !output->path().isEmpty());
    };
    connect(source, &PathField::changed, this, [=] {
        if (const QFileInfo file(source->path()); !output->edit().isModified() && file.isFile()) {
            output->edit().setText(file.dir().filePath(file.completeBaseName() + u"-apn.safetensors"));
        }
    });
    for (const PathField* field : {source, dataset, output}) {
        connect(field, &PathField::changed, this, refresh);
    }
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &models] {
        constexpr std::array<std::optional<Pooling>, 3> poolings{std::nullopt, Pooling::Average,
                                                                 Pooling::Maximum};
        models.import({.checkpoint = source->path(),
                       .dataset = dataset->path(),
                       .preset = preset->currentData().toString().toStdString(),
                       .pooling = poolings.at(pooling->currentIndex()),
                       .gamma = gamma->gamma(),
                       .calibrate = calibrate->isChecked(),
                       .name = QFileInfo(output->path()).completeBaseName().toStdString()},
                      output->path());
        accept();
    });
    source->edit().setText(checkpoint);
    (checkpoint.isEmpty() ? source : dataset)->setFocus();
    refresh();
}

} // namespace apn
