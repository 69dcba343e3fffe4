#include "ui/widgets/models/import_dialog.h"

#include "core/model_files/hub_cache.h"
#include "ui/state/wiring/model_shelf.h"
#include "ui/widgets/common/path_field.h"
#include "ui/widgets/models/classifier_form.h"
#include "ui/widgets/models/model_fields.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>

namespace apn {

void askWhatTrained(ModelShelf& models, const ImportOptions& options, const QString& output, QWidget* parent)
{
    auto* question = new QMessageBox(
        QMessageBox::Question, ImportDialog::tr("Import a Classifier"),
        ImportDialog::tr(
            "Did these images train the classifier?\n\nThe dataset has no train folder that would tell. τ "
            "and the chance of being right can only be fitted on images that did not."),
        QMessageBox::Cancel, parent);
    question->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [text, answer] : {std::pair(ImportDialog::tr("&Some or All Did"), TrainedOn::All),
                                       std::pair(ImportDialog::tr("&None Did"), TrainedOn::None)}) {
        ImportOptions answered = options;
        answered.classifier.trainedOn = answer;
        QObject::connect(question->addButton(text, QMessageBox::AcceptRole), &QPushButton::clicked, &models,
                         [&models, answered, output] { models.import(answered, output); });
    }
    question->open();
}

ImportDialog::ImportDialog(ModelShelf& models, const QString& checkpoint, QWidget* parent)
    : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Import a Classifier"));
    auto* about = new QLabel(
        tr("Its predictions stay its own, and prototypes are discovered in its features. In the dataset, "
           "train is what it was trained on, and val is held out. No code in the file is run."),
        this);
    about->setWordWrap(true);
    auto* source =
        new PathField(PathField::Kind::File, "importCheckpoint", tr("Weights"),
                      tr("A PyTorch, safetensors or ONNX file, or a name on huggingface.co"), this);
    auto* dataset = new PathField(PathField::Kind::Folder, "importDataset", tr("Dataset"),
                                  tr("Class folders. A checkpoint of the published code needs an attribute "
                                     "table too, or CUB, AWA2 or SUN"),
                                  this);
    auto* kinds = new QTabWidget(this);
    kinds->tabBar()->setAccessibleName(tr("Options, by the kind of file"));
    kinds->tabBar()->setToolTip(kinds->tabBar()->accessibleName());
    auto* classifier = new ClassifierForm(kinds);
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
    calibrate->setToolTip(tr("It takes the validation images, or sets a part of the test images aside. "
                             "Without this, the model gives no OOD verdict until you set τ"));
    auto* replacing = new QLabel(this);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
    QPushButton* start = buttons->button(QDialogButtonBox::Ok);

    auto* published = new QFormLayout(new QWidget(kinds));
    published->addRow(tr("&Preset"), preset);
    published->addRow(tr("P&ooling"), pooling);
    published->addRow(tr("γ"), gamma);
    kinds->addTab(classifier, tr("Your own classifier"));
    kinds->addTab(published->parentWidget(), tr("A checkpoint of the published code"));

    auto* form = new QFormLayout(this);
    form->addRow(about);
    form->addRow(tr("&Weights"), source);
    form->addRow(tr("&Dataset"), dataset);
    form->addRow(kinds);
    form->addRow(QString(), calibrate);
    form->addRow(tr("&Save as"), output);
    form->addRow(QString(), replacing);
    form->addRow(buttons);
    setMinimumWidth(600);

    const auto refresh = [=] {
        const bool exists = QFileInfo::exists(output->path());
        replacing->setText(exists ? tr("⚠ This file exists, and will be replaced.") : QString());
        start->setText(exists ? tr("Import and Replace") : tr("Import"));
        start->setEnabled(!source->path().isEmpty() && !dataset->path().isEmpty() &&
                          !output->path().isEmpty());
    };
    const auto weights = [source] {
        const QString typed = source->edit().text().trimmed();
        return !QFileInfo::exists(source->path()) && isHubName(typed.toStdString()) ? typed : source->path();
    };
    connect(source, &PathField::changed, this, [=, &models] {
        if (const QFileInfo file(weights()); !output->edit().isModified() && !weights().isEmpty()) {
            output->edit().setText(file.isFile()
                                       ? file.dir().filePath(file.completeBaseName() + u"-apn.safetensors")
                                       : models.unusedPath(file.fileName()));
        }
    });
    for (const PathField* field : {source, dataset, output}) {
        connect(field, &PathField::changed, this, refresh);
    }
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &models] {
        constexpr std::array<std::optional<Pooling>, 3> poolings{std::nullopt, Pooling::Average,
                                                                 Pooling::Maximum};
        models.import({.checkpoint = weights(),
                       .dataset = dataset->path(),
                       .preset = preset->currentData().toString().toStdString(),
                       .pooling = poolings.at(pooling->currentIndex()),
                       .gamma = gamma->gamma(),
                       .classifier = classifier->options(),
                       .calibrate = calibrate->isChecked(),
                       .name = QFileInfo(output->path()).completeBaseName().toStdString()},
                      output->path());
        accept();
    });
    source->edit().setText(checkpoint);
    dataset->edit().setText(models.importedDataset());
    (checkpoint.isEmpty() ? source : dataset)->setFocus();
    refresh();
}

} // namespace apn
