#include "ui/state/inspector.h"

#include "core/pipeline/images/decode.h"
#include "ui/state/samples.h"

#include <QFileInfo>

namespace apn {
namespace {

Inspection readPhoto(const QString& path)
{
    const Sample* sample = sampleAt(path);
    return {.path = path,
            .title = sample != nullptr ? Inspector::tr("Sample: %1").arg(sample->title)
                                       : QFileInfo(path).fileName(),
            .photo = Photo(readImage(path))};
}

} // namespace

Inspector::Inspector(Engine& engine, QObject* parent)
    : QObject(parent)
    , m_engine(&engine)
{
    connect(m_engine, &Engine::statusChanged, this, [this] {
        if (!m_busy && !m_current.photo.isNull() && !m_current.explanation) {
            explain(m_current);
        }
    });
    connect(m_engine, &Engine::modelChanging, this, [this] {
        m_current.explanation.reset();
        emit currentChanged();
    });
}

Inspector::~Inspector()
{
    m_request.request_stop();
}

void Inspector::open(const QStringList& paths)
{
    const QStringList chosen = paths.isEmpty() ? QStringList{samples().front().path} : paths;
    setProblem({});
    request([this, chosen](const Job& job) {
        const QFileInfo first(chosen.front());
        const ImageSequence sequence = sequenceFor(chosen);
        // One bad file leaves the user where they were. In a list, they can step past it.
        const bool oneFile = chosen.size() == 1;
        if (!oneFile) {
            postSequence(sequence, job);
        }
        Inspection inspection = readPhoto(sequence.current());
        if (oneFile) {
            postSequence(sequence, job);
        }
        if (sampleAt(chosen.front()) == nullptr) {
            postTo(this, [this, path = first.absoluteFilePath()] { emit opened(path); });
        }
        return inspection;
    });
}

void Inspector::openAlone(const QString& path, const std::string& trueClass)
{
    setProblem({});
    m_sequence = {};
    emit sequenceChanged();
    request([path, trueClass](const Job&) {
        Inspection inspection = readPhoto(path);
        inspection.trueClass = trueClass;
        return inspection;
    });
}

void Inspector::step(qsizetype steps)
{
    if (!m_sequence.canStep(steps)) {
        return;
    }
    m_sequence.index += steps;
    emit sequenceChanged();
    setProblem({});
    request([path = m_sequence.current()](const Job&) { return readPhoto(path); });
}

void Inspector::openPixels(const QImage& image)
{
    setProblem({});
    request([this, image](const Job& job) {
        Inspection inspection{.title = tr("Pasted image"), .photo = Photo(toRgbImage(image))};
        postSequence({}, job);
        return inspection;
    });
}

void Inspector::request(const std::function<Inspection(const Job&)>& read)
{
    m_request.request_stop();
    m_request = {};
    setBusy(true);
    const Job job{.stop = m_request.get_token()};
    m_decoder.run([this, read, job] {
        try {
            job.throwIfStopped();
            postTo(this, job.stop, [this, inspection = read(job)] { explain(inspection); });
        } catch (const std::exception& error) {
            postTo(this, job.stop, [this, problem = QString::fromUtf8(error.what())] { fail(problem); });
        }
    });
}

void Inspector::postSequence(const ImageSequence& sequence, const Job& job)
{
    postTo(this, job.stop, [this, sequence] {
        m_sequence = sequence;
        emit sequenceChanged();
    });
}

void Inspector::explain(Inspection inspection)
{
    if (m_engine->status() != Engine::Status::Ready) {
        show(std::move(inspection));
        return;
    }
    setBusy(true);
    const auto onResult = [this, inspection, hash = m_engine->modelHash()](Explanation explanation) {
        if (hash != m_engine->modelHash()) {
            explain(inspection);
            return;
        }
        Inspection explained = inspection;
        explained.explanation = std::move(explanation);
        show(std::move(explained));
    };
    const auto onFailure = [this, title = inspection.title](const QString& cause) {
        setProblem(title + u": " + cause);
        setBusy(false);
    };
    m_engine->explain(inspection.photo, m_request.get_token(), onResult, onFailure);
}

void Inspector::show(Inspection inspection)
{
    const bool samePhoto =
        !m_current.photo.isNull() && &m_current.photo.pixels() == &inspection.photo.pixels();
    m_current = std::move(inspection);
    if (!samePhoto) {
        emit photoChanged();
    }
    emit currentChanged();
    setBusy(false);
}

void Inspector::fail(const QString& problem)
{
    setProblem(problem);
    if (m_current.photo.isNull()) {
        const QString sample = samples().front().path;
        request([this, sample, hasSequence = !m_sequence.paths.isEmpty()](const Job& job) {
            if (!hasSequence) {
                postSequence(sequenceFor({sample}), job);
            }
            return readPhoto(sample);
        });
    } else if (!m_current.explanation) {
        explain(m_current); // the engine may have become ready during the failed request
    } else {
        setBusy(false);
    }
}

void Inspector::setBusy(bool busy)
{
    if (std::exchange(m_busy, busy) != busy) {
        emit busyChanged(busy);
    }
}

void Inspector::setProblem(const QString& problem)
{
    if (std::exchange(m_problem, problem) != problem) {
        emit problemChanged();
    }
}

} // namespace apn
