#pragma once

#include <QWidget>

class QFormLayout;
class QLineEdit;

namespace apn {

class ExportDraft;

/// A control for each option of the draft's kind, named as the option is.
class ExportForm : public QWidget
{
    Q_OBJECT

public:
    explicit ExportForm(ExportDraft& draft, QWidget* parent = nullptr);

private:
    bool applies(const char* option) const;
    QString valueOf(const char* option) const;
    void addRow(const char* option, const QString& label, QWidget* control);
    // Each adds nothing if the option does not apply.
    /// An empty text is the option's default.
    void addText(const char* option, const QString& label, const QString& placeholder);
    void addNumber(const char* option, const QString& label, double low, double high, double step,
                   const QString& suffix = {});
    /// With no `values`, it offers all.
    template <typename Value>
    void addChoice(const char* option, const QString& label, std::initializer_list<Value> values = {});
    void addFlag(const char* option, const QString& label);
    void addPage();
    void followSeries();

    ExportDraft* m_draft;
    QFormLayout* m_rows;
    QList<QLineEdit*> m_seriesNames;
};

} // namespace apn
