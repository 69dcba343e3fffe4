#pragma once

#include "ui/exporting/export_content.h"
#include "ui/state/common/latest_task.h"

#include <QMap>
#include <QTimer>

namespace apn {

/// An export while the user adjusts it. Its content is gathered in the background, and again only when more
/// than the look changes.
class ExportDraft : public QObject
{
    Q_OBJECT

public:
    ExportDraft(ExportSpec spec, std::shared_ptr<ExportSources> sources, QObject* parent = nullptr);

    const ExportSpec& spec() const { return m_spec; }
    /// Gives one of exportOptions() these values; none is its default. A bad value is the problem until it is
    /// set again.
    void setOption(const QString& name, const QStringList& values);

    bool isBusy() const { return m_gathering.isBusy() || m_redraw.isActive() || m_arranging.isBusy(); }
    QString problem() const { return m_badValues.isEmpty() ? m_problem : m_badValues.first(); }
    /// Null until it is first there.
    const ExportContent* content() const { return m_content.get(); }
    /// That of the spec as it is now, after layOutPlot(). Throws Error if it is not there yet.
    ExportContent currentContent() const;
    /// The last that succeeded; absent for a table.
    const std::optional<Drawing>& drawing() const { return m_drawing; }

signals:
    void changed();
    /// While images are scored for it.
    void progressed(const QString& text);

private:
    void gather();
    void draw();

    ExportSpec m_spec;
    std::shared_ptr<ExportSources> m_sources; ///< used only on the worker
    std::shared_ptr<const ExportContent> m_content;
    std::optional<Drawing> m_drawing;
    QString m_problem;
    QMap<QString, QString> m_badValues;

    QTimer m_redraw;
    LatestTask m_arranging{LatestTask::Running::IsCancelled};
    LatestTask m_gathering{LatestTask::Running::IsCancelled};
};

} // namespace apn
