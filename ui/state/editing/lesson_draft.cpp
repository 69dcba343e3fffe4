#include "ui/state/editing/lesson_draft.h"

#include "core/images/decode.h"

namespace apn {

LessonDraft::LessonDraft(ModelRunner& runner, QStringList images, QObject* parent)
    : QObject(parent)
    , m_model(runner.model())
    , m_network(runner.batchRunner())
    , m_options(runner.options())
    , m_images(std::move(images))
{
    connect(&m_reader, &LatestTask::failed, this, &LessonDraft::failed);
    connect(&m_search, &LatestTask::failed, this, &LessonDraft::failed);
}

void LessonDraft::show(const QString& path)
{
    m_reader.start([this, path](const Job&) {
        const Photo photo(readImage(path));
        return [this,
                shown = Shown{.path = path,
                              .photo = photo,
                              .crop = cropGeometry(photo.pixels().size, m_model->preprocessing),
                              .sighting = sightingOf({.path = path}, photo.pixels(), *m_model, m_network)}] {
            m_shown = shown;
            emit shownChanged();
        };
    });
}

std::optional<Heatmap> LessonDraft::map() const
{
    return m_direction.empty() || m_shown.photo.isNull()
               ? std::nullopt
               : std::optional(mapOf(m_shown.sighting, m_direction));
}

void LessonDraft::mark(const Pointing& pointing)
{
    ++m_pending;
    m_search.cancel(); // the network is needed for this first
    m_marker.run([this, pointing, known = pointing.path == m_shown.path ? m_shown.photo : Photo()] {
        std::optional<Sighting> sighting;
        QString problem;
        try {
            sighting = sightingOf(pointing, known.isNull() ? readImage(pointing.path) : known.pixels(),
                                  *m_model, m_network);
        } catch (const std::exception& error) {
            problem = QString::fromUtf8(error.what());
        }
        postTo(this, [=, this] {
            --m_pending;
            if (sighting) {
                std::erase_if(m_marks,
                              [&](const Mark& other) { return other.pointing.path == pointing.path; });
                m_marks.push_back({.pointing = pointing, .sighting = *sighting});
            }
            learn();
            if (!sighting) {
                emit failed(problem);
            }
        });
    });
}

void LessonDraft::unmark(const QString& path)
{
    std::erase_if(m_marks, [&](const Mark& mark) { return mark.pointing.path == path; });
    learn();
}

std::vector<Sighting> LessonDraft::sightings() const
{
    std::vector<Sighting> all(m_marks.size());
    std::ranges::transform(m_marks, all.begin(), &Mark::sighting);
    return all;
}

void LessonDraft::learn()
{
    const bool pointed =
        std::ranges::any_of(m_marks, [](const Mark& mark) { return mark.pointing.at.has_value(); });
    m_direction = pointed ? taughtDirection(sightings()) : std::vector<float>();
    emit marksChanged();
    if (!pointed) {
        m_search.cancel();
        m_matches = {};
        emit matchesChanged();
        return;
    }
    QStringList marked;
    for (const Mark& mark : m_marks) {
        marked.append(mark.pointing.path);
    }
    m_search.start([this, marked, direction = m_direction](const Job& job) {
        if (!m_finder) {
            m_finder = std::make_unique<MatchFinder>(*m_model, m_images, m_network,
                                                     selectDevice(m_options.device, m_options.threads));
        }
        const auto onFound = [&](FoundMatches found) {
            postTo(this, job.stop, [this, matches = std::move(found)] {
                m_matches = matches;
                emit matchesChanged();
            });
        };
        m_finder->search(direction, marked, onFound, job);
        return [] {};
    });
}

} // namespace apn
