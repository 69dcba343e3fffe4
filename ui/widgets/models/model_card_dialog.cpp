#include "ui/widgets/models/model_card_dialog.h"

#include "core/model_files/model_file.h"
#include "core/reporting/model_card.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>
#include <QTextBrowser>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QString cardAsHtml(const QString& path)
{
    try {
        Table card = modelCard(readModel(path));
        card.rows.push_back(
            {textCell(ModelCardDialog::tr("File").toStdString()),
             textCell(isBuiltInModel(path)
                          ? ModelCardDialog::tr("built in; for non-commercial research and education")
                                .toStdString()
                          : path.toStdString())});
        QString html = u"<table cellpadding='4'>"_s;
        for (const std::vector<TableCell>& row : card.rows) {
            html += u"<tr><td><b>%1</b></td><td>%2</td></tr>"_s.arg(
                QString::fromStdString(htmlText(row[0].shown)),
                QString::fromStdString(htmlText(row[1].shown)));
        }
        return html + u"</table>";
    } catch (const std::exception& error) {
        return QString::fromStdString("<p>" + htmlText(error.what()) + "</p>");
    }
}

} // namespace

ModelCardDialog::ModelCardDialog(ModelRunner& runner, ModelShelf& models, QWidget* parent)
    : QDialog(parent)
    , m_runner(runner)
    , m_models(models)
    , m_card(new QTextBrowser(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Model Cards"));
    m_card->setAccessibleName(tr("Model card"));
    m_card->setToolTip(tr("What the selected model knows, and where its τ came from"));
    const QStringList paths = m_models.paths();
    auto* list = new QListWidget(this);
    list->setAccessibleName(tr("Models"));
    list->setToolTip(tr("The built-in models, and those that you have used"));
    list->setMaximumWidth(230);
    for (const QString& path : paths) {
        list->addItem(path == m_runner.modelPath() ? tr("%1 (in use)").arg(ModelShelf::titleOf(path))
                                                   : ModelShelf::titleOf(path));
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    buttons->addButton(tr("&Use This Model"), QDialogButtonBox::AcceptRole)
        ->setToolTip(tr("Switch to it, and score the open datasets with it"));
    auto* layout = new QGridLayout(this);
    layout->addWidget(list, 0, 0);
    layout->addWidget(m_card, 0, 1);
    layout->addWidget(buttons, 1, 0, 1, 2);
    resize(940, 480);

    connect(list, &QListWidget::currentRowChanged, this,
            [this, paths](int row) { showCard(paths.value(row)); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, list, paths] {
        m_models.open(paths.value(list->currentRow()));
        accept();
    });
    list->setFocus();
    list->setCurrentRow(static_cast<int>(std::max<qsizetype>(0, paths.indexOf(m_runner.modelPath()))));
}

void ModelCardDialog::showCard(const QString& path)
{
    m_card->setPlainText(tr("Reading…"));
    m_reader.start(
        [this, path](const Job&) { return [this, html = cardAsHtml(path)] { m_card->setHtml(html); }; });
}

} // namespace apn
