#include "ui/widgets/export/export_editor.h"

#include "ui/exporting/choices.h"
#include "ui/exporting/export_file.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/drawing_view.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/export/export_form.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFontDatabase>
#include <QLabel>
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
        {u"npy"_s, ExportEditor::tr("Raw heatmaps (.npy)")},
        {u"csv"_s, isTable(kind) ? u"CSV"_s : ExportEditor::tr("Its data (CSV)")}};
    return names.value(format, format.toUpper());
}

} // namespace

ExportEditor::ExportEditor(Exports& exports, QSettings& settings, const ExportSpec& spec, QString output,
                           QWidget* parent)
    : QWidget(parent)
    , m_exports(exports)
    , m_settings(settings)
    , m_draft(spec, exports.sources())
    , m_output(std::move(output))
    , m_footer(new QHBoxLayout)
    , m_format(new QComboBox(this))
    , m_size(new QLabel(this))
    , m_message(new Banner(this))
{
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
    auto* body = new QHBoxLayout;
    body->addWidget(form);
    body->addWidget(makePreview(*m_footer), 1);
    m_footer->addWidget(m_size, 1);
    m_footer->addWidget(m_format);
    addButtons(*m_footer);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body, 1);
    layout->addWidget(m_message);
    layout->addLayout(m_footer);
    layout->setContentsMargins({});

    connect(&m_draft, &ExportDraft::changed, this, &ExportEditor::refresh);
    connect(&m_draft, &ExportDraft::progressed, m_size, &QLabel::setText);
    connect(&m_exports, &Exports::finished, this, [this](const QString& message, bool failed) {
        m_message->setMessage(message, failed ? Banner::Tone::Problem : Banner::Tone::Information);
    });
    refresh();
}

void ExportEditor::addButton(QPushButton* button)
{
    m_footer->addWidget(button);
}

QWidget* ExportEditor::makePreview(QBoxLayout& footer)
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

void ExportEditor::addButtons(QBoxLayout& footer)
{
    const auto add = [&](const char* name, const QString& text, const QString& toolTip,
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
    add("exportSave", tr("&Save…"), tr("Write the file, and remember it in the workspace"), [this] {
        chooseNewFile(this, tr("Save As"), suggestedPath(), [this](const QString& path) { save(path); });
    })->setDefault(true);
    add("exportCopy", tr("&Copy"), tr("Put it on the clipboard"), [this] {
        attempt([this] {
            m_exports.copy(m_draft.spec(), m_draft.currentContent(), format());
            return tr("Copying…");
        });
    });
    add("exportCommand", tr("Copy as Co&mmand"),
        tr("Put the command line that makes this file on the clipboard"),
        [this] { attempt([this] { return Exports::copyCommand(m_draft.spec(), suggestedPath()); }); });
}

QString ExportEditor::format() const
{
    return m_format->currentData().toString();
}

QString ExportEditor::suggestedPath() const
{
    const QFileInfo last(
        m_output.isEmpty()
            ? QDir(m_settings.value(folderKey).toString()).filePath(wordFor(m_draft.spec().kind))
            : m_output);
    return QDir::cleanPath(last.dir().filePath(last.completeBaseName() + u'.' + format()));
}

void ExportEditor::attempt(const std::function<QString()>& step)
{
    try {
        m_message->setMessage(step(), Banner::Tone::Information);
    } catch (const Error& error) {
        m_message->setMessage(QString::fromUtf8(error.what()));
    }
}

void ExportEditor::save(const QString& path)
{
    attempt([&] {
        m_exports.save(m_draft.spec(), m_draft.currentContent(), path);
        m_output = path;
        m_settings.setValue(folderKey, QFileInfo(path).absolutePath());
        return tr("Saving…");
    });
}

void ExportEditor::refresh()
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
