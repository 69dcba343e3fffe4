#pragma once

#include "core/editing/match_finder.h"
#include "ui/state/common/latest_task.h"
#include "ui/state/inspect/model_runner.h"

namespace apn {

/// A prototype while it is being taught: the photograph at hand, the marks so far, and what they find.
class LessonDraft : public QObject
{
    Q_OBJECT

public:
    struct Shown
    {
        QString path;
        Photo photo;
        CropGeometry crop;
        Sighting sighting; ///< of all its cells
    };

    struct Mark
    {
        Pointing pointing;
        Sighting sighting;
    };

    /// The runner must be Ready. `images` are those to search.
    LessonDraft(ModelRunner& runner, QStringList images, QObject* parent = nullptr);

    const QStringList& images() const { return m_images; }
    void show(const QString& path);
    const Shown& shown() const { return m_shown; }
    /// Of the photograph that is shown. Absent until something has been pointed at.
    std::optional<Heatmap> map() const;

    /// A photograph has one mark, so this replaces any that it has.
    void mark(const Pointing& pointing);
    void unmark(const QString& path);
    const std::vector<Mark>& marks() const { return m_marks; }
    std::vector<Sighting> sightings() const;
    /// Whether the marks make a prototype, and none is still on its way.
    bool isComplete() const { return !m_direction.empty() && m_pending == 0; }

    const FoundMatches& matches() const { return m_matches; }
    bool isBusy() const { return m_pending > 0 || m_reader.isBusy() || m_search.isBusy(); }

signals:
    void shownChanged();
    void marksChanged();
    void matchesChanged();
    void failed(const QString& problem);

private:
    void learn();

    std::shared_ptr<const Model> m_model;
    BatchRunner m_network;
    RunnerOptions m_options;
    QStringList m_images;
    Shown m_shown;
    std::vector<Mark> m_marks;
    int m_pending = 0;
    std::vector<float> m_direction;
    FoundMatches m_matches;
    std::unique_ptr<MatchFinder> m_finder; ///< touched only by the search
    Worker m_marker;
    LatestTask m_reader{LatestTask::Running::IsCancelled};
    LatestTask m_search{LatestTask::Running::IsCancelled};
};

} // namespace apn
