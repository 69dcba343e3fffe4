#include "ui/widgets/export/export_dialog.h"

#include "ui/exporting/choices.h"
#include "ui/exporting/export_file.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/drawing_view.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/export/export_form.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLabel>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* folderKey = "export/folder";

QString formatName(const QString& format, ExportKind kind)
{
    const QHash<QString, QString> names{
        {u"tex"_s, u"LaTeX"_s},
        {u"md"_s, u"Markdown"_s},
        {u"npy"_s, ExportDialog::tr("Raw heatmaps (.npy)")},
        {u"csv"_s, isTable(kind) ? u"CSV"_s : ExportDialog::tr("Its data (CSV)")}};
    return names.value(format, format.toUpper());
}

} // namespace

ExportDialog::ExportDialog(Exports& exports, QSettings& settings, const ExportSpec& spec, QString output,
                           QWidget* parent)
    : QDialog(parent)
    , m_exports(exports)
    , m_settings(settings)
    , m_draft(spec, exports.sources())
    , m_output(std::move(output))
    , m_format(new QComboBox(this))
    , m_size(new QLabel(this))
    , m_message(new Banner(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(isTable(spec.kind) ? tr("Export Table") : tr("Export Figure"));
    m_message->setObjectName("exportMessage");
    m_format->setObjectName("exportFormat");
    m_format->setAccessibleName(tr("Format"));
    m_format->setToolTip(tr("The kind of file that Save writes"));
    for (const QString& format : formatsOf(spec.kind)) {
        m_format->addItem(formatName(format, spec.kind), format);
    }
    m_format->setCurrentIndex(std::max(0, m_format->findData(QFileInfo(m_output).suffix().toLower())));

    auto* form = new QScrollArea(this);
    form->setWidget(new ExportForm(m_draft));
    form->setWidgetResizable(true);
    form->setFrameShape(QFrame::NoFrame);
    form->setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 44);
    auto* footer = new QHBoxLayout;
    auto* body = new QHBoxLayout;
    body->addWidget(form);
    body->addWidget(makePreview(*footer), 1);
    footer->addWidget(m_size, 1);
    footer->addWidget(m_format);
    addButtons(*footer);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body, 1);
    layout->addWidget(m_message);
    layout->addLayout(footer);
    resize(QSize(1100, 640).boundedTo(parent->window()->size()));

    connect(&m_draft, &ExportDraft::changed, this, &ExportDialog::refresh);
    connect(&m_draft, &ExportDraft::progressed, m_size, &QLabel::setText);
    refresh();
}

QWidget* ExportDialog::makePreview(QBoxLayout& footer)
{
    if (!isTable(m_draft.spec().kind)) {
        auto* preview = new DrawingView(this);
        connect(&m_draft, &ExportDraft::changed, preview, [this, preview] {
            preview->setEnabled(m_draft.problem().isEmpty());
            if (!m_draft.isBusy()) {
                preview->setDrawing(m_draft.drawing());
            }
        });
        auto* actual = new QCheckBox(tr("&Actual size"), this);
        actual->setToolTip(tr("Show the figure as large as it is on paper"));
        connect(actual, &QCheckBox::toggled, preview, &DrawingView::setActualSize);
        footer.addWidget(actual);
        return preview;
    }
    auto* text = new QPlainTextEdit(this);
    text->setAccessibleName(tr("Preview"));
    text->setToolTip(tr("The file as Save will write it"));
    text->setReadOnly(true);
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    const auto show = [this, text] {
        const ExportContent* content = m_draft.content();
        text->setPlainText(content != nullptr
                               ? QString::fromUtf8(encodeExport(m_draft.spec(), *content, format()))
                               : QString());
    };
    connect(&m_draft, &ExportDraft::changed, text, show);
    connect(m_format, &QComboBox::currentIndexChanged, text, show);
    return text;
}

void ExportDialog::addButtons(QBoxLayout& footer)
{
    const auto addButton = [&](const char* name, const QString& text, const QString& toolTip,
                               const std::function<void()>& action) {
        auto* button = new QPushButton(text, this);
        button->setObjectName(name);
        button->setToolTip(toolTip);
        button->setEnabled(false);
        footer.addWidget(button);
        connect(button, &QPushButton::clicked, this, action);
        connect(&m_draft, &ExportDraft::changed, button, [this, button] {
            button->setEnabled(m_draft.content() != nullptr && m_draft.problem().isEmpty());
        });
        return button;
    };
    addButton("exportSave", tr("&Save…"), tr("Write the file, and remember it in the workspace"), [this] {
        chooseNewFile(this, tr("Save As"), suggestedPath(), [this](const QString& path) { save(path); });
    })->setDefault(true);
    addButton("exportCopy", tr("&Copy"), tr("Put it on the clipboard"), [this] {
        attempt([this] {
            QGuiApplication::clipboard()->setMimeData(
                asMimeData(m_draft.spec(), m_draft.currentContent(), format()).release());
            return tr("It is on the clipboard.");
        });
    });
    addButton("exportCommand", tr("Copy as Co&mmand"),
              tr("Put the command line that makes this file on the clipboard"),
              [this] { attempt([this] { return Exports::copyCommand(m_draft.spec(), suggestedPath()); }); });
    auto* close = new QPushButton(tr("Close"), this);
    close->setToolTip(tr("Close this window (Esc)"));
    footer.addWidget(close);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
}

QString ExportDialog::format() const
{
    return m_format->currentData().toString();
}

QString ExportDialog::suggestedPath() const
{
    const QFileInfo last(
        m_output.isEmpty()
            ? QDir(m_settings.value(folderKey).toString()).filePath(wordFor(m_draft.spec().kind))
            : m_output);
    return QDir::cleanPath(last.dir().filePath(last.completeBaseName() + u'.' + format()));
}

void ExportDialog::attempt(const std::function<QString()>& step)
{
    try {
        m_message->setMessage(step(), Banner::Tone::Information);
    } catch (const Error& error) {
        m_message->setMessage(QString::fromUtf8(error.what()));
    }
}

void ExportDialog::save(const QString& path)
{
    attempt([&] {
        writeExport(path, m_draft.spec(), m_draft.currentContent());
        m_output = path;
        m_settings.setValue(folderKey, QFileInfo(path).absolutePath());
        return (m_exports.remember(m_draft.spec(), path) ? tr("Saved as %1, and remembered in the workspace.")
                                                         : tr("Saved as %1."))
            .arg(path);
    });
}

void ExportDialog::refresh()
{
    QStringList notes;
    if (const ExportContent* content = m_draft.content()) {
        std::ranges::transform(textsOf(content->caveats), std::back_inserter(notes), QString::fromStdString);
    }
    m_size->setText(m_draft.content() == nullptr && m_draft.isBusy() ? tr("Working…") : QString());
    if (const std::optional<Drawing>& drawing = m_draft.drawing()) {
        constexpr double millimetresPerInch = 25.4;
        const QSizeF inches = drawing->size / (pointsPerInch * unitsPerPoint);
        const QSize millimetres = (inches * millimetresPerInch).toSize();
        m_size->setText(tr("%1 × %2 in (%3 × %4 mm)")
                            .arg(inches.width(), 0, 'g', 4)
                            .arg(inches.height(), 0, 'g', 3)
                            .arg(millimetres.width())
                            .arg(millimetres.height()));
        notes.append(missingCharactersNote(*drawing));
    }
    const bool failed = !m_draft.problem().isEmpty();
    m_message->setMessage(failed ? m_draft.problem() : notes.join(u' ').trimmed(),
                          failed ? Banner::Tone::Problem : Banner::Tone::Information);
}

} // namespace apn
