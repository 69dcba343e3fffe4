#pragma once

#include "ui/state/wiring/export_draft.h"
#include "ui/state/wiring/exports.h"

#include <QSettings>
#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;

namespace apn {

class Banner;

/// One figure or table: its preview, its options, and the ways to take it away. It stays open after a save,
/// so that the figure's data or another format can follow.
class ExportEditor : public QWidget
{
    Q_OBJECT

public:
    /// `output` is a file to suggest, and may be empty.
    ExportEditor(Exports& exports, QSettings& settings, const ExportSpec& spec, QString output,
                 QWidget* parent);

    const ExportDraft& draft() const { return m_draft; }
    /// After the other buttons.
    void addButton(QPushButton* button);

private:
    QWidget* makePreview(QBoxLayout& footer);
    void addButtons(QBoxLayout& footer);
    QString format() const;
    QString suggestedPath() const;
    /// Shows what `step` returns, or the Error that it throws.
    void attempt(const std::function<QString()>& step);
    void save(const QString& path);
    void refresh();

    Exports& m_exports;
    QSettings& m_settings;
    ExportDraft m_draft;
    QString m_output;
    QBoxLayout* m_footer;
    QComboBox* m_format;
    QLabel* m_size;
    Banner* m_message;
};

} // namespace apn
