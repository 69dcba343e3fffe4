#include "ui/widgets/models/training_wizard.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/path_field.h"
#include "ui/widgets/models/model_fields.h"
#include "ui/widgets/models/training_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn {
namespace {

using Status = TrainingSession::Status;
enum PageId : std::uint8_t { DataPage, RecipePage, RunPage };
enum RecipeChoice : std::uint8_t { HeadsOnly, FineTune, Published };

/// A form over the session's findings. It is complete once what the form says has been checked.
class CheckedPage : public QWizardPage
{
public:
    CheckedPage(const TrainingSession& session, const QTimer& pendingCheck,
                std::function<QStringList()> findings, std::function<bool()> allowed)
        : m_session(&session)
        , m_pendingCheck(&pendingCheck)
        , m_findings(std::move(findings))
        , m_allowed(std::move(allowed))
        , m_form(new QFormLayout)
        , m_text(new QPlainTextEdit(this))
    {
        m_text->setReadOnly(true);
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
        m_text->setAccessibleName(TrainingWizard::tr("What was found"));
        m_text->setToolTip(TrainingWizard::tr("What was found, and what would be trained"));
        auto* column = new QVBoxLayout(this);
        column->addLayout(m_form);
        column->addWidget(m_text, 1);
        connect(&session, &TrainingSession::changed, this, &CheckedPage::refresh);
    }

    QFormLayout& form() const { return *m_form; }
    void setHint(const QString& hint) { m_text->setPlaceholderText(hint); }
    /// The form comes before the findings.
    void initializePage() override { setTabOrder(controlsIn(*this).back(), m_text); }

    bool isComplete() const override
    {
        return m_session->status() == Status::Checked && !m_pendingCheck->isActive() && m_allowed();
    }

    void refresh()
    {
        if (m_session->status() == Status::Checked || m_session->status() == Status::Failed) {
            const QStringList found = m_session->status() == Status::Checked ? m_findings() : QStringList();
            m_text->setPlainText((found + m_session->messages()).join(u"\n\n"));
        }
        emit completeChanged();
    }

private:
    const TrainingSession* m_session;
    const QTimer* m_pendingCheck;
    std::function<QStringList()> m_findings;
    std::function<bool()> m_allowed;
    QFormLayout* m_form;
    QPlainTextEdit* m_text;
};

} // namespace

TrainingWizard::TrainingWizard(const Parts& parts, QWidget* parent)
    : QWizard(parent)
    , m_parts(parts)
    , m_session(parts.runner.options())
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Train a Model"));
    setWizardStyle(ClassicStyle);
    setOptions(NoBackButtonOnStartPage);
    setButtonText(FinishButton, tr("&Open the Model"));
    setPage(DataPage, makeDataPage());
    setPage(RecipePage, makeRecipePage());
    setPage(RunPage, new TrainingPage(m_session));
    resize(QSize(860, 620).boundedTo(parent->window()->size()));

    m_checkSoon.setSingleShot(true);
    m_checkSoon.setInterval(300ms);
    connect(&m_checkSoon, &QTimer::timeout, this, [this] {
        m_session.check(chosenOptions(), currentId() == RecipePage ? m_output->path() : QString());
    });
    for (const PathField* field : findChildren<PathField*>()) {
        connect(field, &PathField::changed, this, &TrainingWizard::scheduleCheck);
    }
    connect(m_recipe, &QComboBox::currentIndexChanged, this, &TrainingWizard::scheduleCheck);
    connect(m_preset, &QComboBox::currentIndexChanged, this, &TrainingWizard::scheduleCheck);
    connect(m_seed, &QSpinBox::valueChanged, this, &TrainingWizard::scheduleCheck);
    connect(m_gamma, &QDoubleSpinBox::valueChanged, this, &TrainingWizard::scheduleCheck);
    connect(m_restart, &QCheckBox::toggled, this, [this] { emit page(RecipePage)->completeChanged(); });
    connect(this, &QWizard::currentIdChanged, this, [this](int id) {
        if (id == RunPage) {
            m_checkSoon.stop();
            m_session.start(chosenOptions(), m_output->path());
            m_restart->setChecked(false); // a second start goes on from this one
        } else if (id >= 0) {
            m_session.cancel();
            scheduleCheck();
        }
    });
    connect(this, &QDialog::accepted, this, [this] {
        m_parts.tasks.tell(
            tr("These are the new model's test images. They neither trained it nor set its τ."));
        m_parts.models.openWithImages(m_output->path(), m_session.heldOutTable());
    });
}

void TrainingWizard::reject()
{
    if (m_session.status() == Status::Training) {
        m_session.cancel();
    } else {
        QWizard::reject();
    }
}

void TrainingWizard::scheduleCheck()
{
    // A check would stop the training.
    if (currentId() != RunPage && (!m_dataset->path().isEmpty() || m_session.status() != Status::Idle)) {
        m_checkSoon.start();
        emit currentPage() -> completeChanged();
    }
}

QWizardPage* TrainingWizard::makeDataPage()
{
    const auto findings = [this] {
        const TrainingPreview& preview = m_session.preview();
        QStringList lines{QString::fromStdString(preview.text())};
        if (!preview.attributeTable.isEmpty()) {
            lines.append(tr("The attributes are from %1.").arg(preview.attributeTable));
        }
        return lines;
    };
    auto* page = new CheckedPage(m_session, m_checkSoon, findings, [] { return true; });
    page->setTitle(tr("Your data"));
    page->setHint(
        tr("Choose a folder with a subfolder of images for each class. That is enough: the prototypes are "
           "then discovered in the images.\n\nFor prototypes with your own names, add a table with a row for "
           "each class and a column for each attribute "
           "(0/1, 0 to 1, or 0 to 100). A class with a row and no images is recognised by its "
           "attributes alone.\n\nCUB, AWA2 and SUN need no table."));
    m_dataset = makeDatasetField("trainDataset", page);
    m_table = makeTableField("trainTable", page);
    m_ood = new PathField(PathField::Kind::Folder, "trainOod", tr("OOD images"),
                          tr("Their scores are stored for the plots. They are not trained on"), page);
    m_ood->edit().setPlaceholderText(tr("optional"));
    page->form().addRow(tr("&Dataset"), m_dataset);
    page->form().addRow(tr("Attribute &table"), m_table);
    page->form().addRow(tr("&OOD images"), m_ood);
    return page;
}

QWizardPage* TrainingWizard::makeRecipePage()
{
    const auto findings = [this] {
        const SavedTraining saved = m_session.preview().saved;
        m_restart->setEnabled(saved != SavedTraining::None);
        QStringList lines;
        if (QFileInfo::exists(m_output->path())) {
            lines.append(
                tr("⚠ %1 exists, and is replaced once the training has succeeded.").arg(m_output->path()));
        }
        if (saved != SavedTraining::None) {
            lines.append(saved == SavedTraining::Resumable
                             ? tr("This training was started before, and will resume where it stopped.")
                             : tr("⚠ An unfinished training of other data or options is saved for this file. "
                                  "Discard it, or choose another file."));
        }
        return lines << QString::fromStdString(m_session.preview().text());
    };
    const auto allowed = [this] {
        return !m_output->path().isEmpty() &&
               (m_session.preview().saved != SavedTraining::Other || m_restart->isChecked());
    };
    auto* page = new CheckedPage(m_session, m_checkSoon, findings, allowed);
    page->setTitle(tr("The model"));
    page->setButtonText(NextButton, tr("&Train"));
    m_output = new PathField(PathField::Kind::NewModel, "trainOutput", tr("Save as"),
                             tr("The model file to write"), page);
    connect(m_dataset, &PathField::changed, page, [this] {
        if (!m_output->edit().isModified()) {
            m_output->edit().setText(m_dataset->path());
            m_output->edit().setText(m_output->path());
        }
    });
    m_backbone = makeBackboneField("trainBackbone", page);
    m_recipe = new QComboBox(page);
    m_recipe->setObjectName("trainRecipe");
    m_recipe->setAccessibleName(tr("Recipe"));
    m_recipe->addItems({tr("The heads alone (minutes on a CPU)"),
                        tr("Fine-tune the backbone too (for a GPU)"),
                        tr("The published recipe (for a GPU)")});
    m_recipe->setToolTip(tr("What is trained, and how"));
    m_preset = makePresetBox(page);
    m_preset->setToolTip(tr("Which dataset's learning rates and loss weights the published recipe uses"));
    m_preset->setEnabled(false);
    connect(m_recipe, &QComboBox::currentIndexChanged, m_preset, [this](int recipe) {
        m_preset->setEnabled(recipe == Published);
        m_backbone->edit().setPlaceholderText(
            TrainingOptions{.fineTune = recipe == FineTune || recipe == Published}.chosenBackbone());
    });
    m_seed = new QSpinBox(page);
    m_seed->setObjectName("trainSeed");
    m_seed->setMaximum(std::numeric_limits<int>::max());
    m_seed->setToolTip(tr("The random seed, which chooses the held-out images and the order of the batches"));
    m_gamma = new GammaSpinBox(tr("Chosen by the training"), page);
    m_restart = new QCheckBox(tr("Discard the saved training and start &again"), page);
    m_restart->setToolTip(tr("Without this, an interrupted training resumes where it stopped"));
    m_restart->setEnabled(false);
    page->form().addRow(tr("&Save as"), m_output);
    page->form().addRow(tr("Bac&kbone"), m_backbone);
    page->form().addRow(tr("&Recipe"), m_recipe);
    page->form().addRow(tr("&Preset"), m_preset);
    page->form().addRow(tr("γ"), m_gamma);
    page->form().addRow(tr("See&d"), m_seed);
    page->form().addRow(QString(), m_restart);
    return page;
}

TrainingOptions TrainingWizard::chosenOptions() const
{
    const auto listOf = [](const PathField* field) {
        return field->path().isEmpty() ? QStringList() : QStringList{field->path()};
    };
    TrainingOptions options{.datasets = {m_dataset->path()},
                            .oodFolders = listOf(m_ood),
                            .attributeTable = m_table->path(),
                            .edits = m_parts.models.edits()};
    if (currentId() == DataPage) {
        return options; // a fault on the next page must not bar the way to it
    }
    options.backbone = backboneIn(*m_backbone);
    options.seed = m_seed->value();
    options.gamma = m_gamma->gamma();
    options.fineTune = m_recipe->currentIndex() == FineTune;
    options.restart = m_restart->isChecked();
    if (m_recipe->currentIndex() == Published) {
        options.recipe = Recipe::Published;
        options.preset = m_preset->currentData().toString().toStdString();
    }
    return options;
}

} // namespace apn
