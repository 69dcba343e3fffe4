#include "ui/state/inspect/inspector.h"

#include "core/images/decode.h"
#include "ui/state/common/samples.h"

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

Inspector::Inspector(ModelRunner& runner, QObject* parent)
    : QObject(parent)
    , m_runner(&runner)
{
    connect(&m_decoder, &LatestTask::failed, this, &Inspector::fail);
    connect(m_runner, &ModelRunner::statusChanged, this, [this] {
        if (!m_busy && !m_current.photo.isNull() && !m_current.explanation) {
            explain(m_current);
        }
    });
    connect(m_runner, &ModelRunner::classOptionsChanged, this, [this] {
        chooseClass();
        emit currentChanged();
    });
    connect(m_runner, &ModelRunner::modelChanging, this, [this] {
        m_current.explanation.reset();
        emit currentChanged();
    });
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

void Inspector::openAlone(const QString& path, const std::string& trueClass,
                          const std::optional<ToldVerdict>& told, CropChoice crop)
{
    setProblem({});
    m_sequence = {};
    emit sequenceChanged();
    request([path, trueClass, told, crop](const Job&) {
        Inspection inspection = readPhoto(path);
        inspection.trueClass = trueClass;
        inspection.told = told;
        inspection.crop.choice = crop;
        return inspection;
    });
}

void Inspector::setCrop(const CropWish& crop)
{
    Inspection inspection = m_current;
    inspection.crop = crop;
    inspection.explanation.reset();
    request([inspection](const Job&) { return inspection; });
}

void Inspector::chooseClass()
{
    if (std::optional<Explanation>& explanation = m_current.explanation) {
        explanation =
            apn::explain(explanation->output, *m_runner->model(), explanation->crop, m_runner->classChoice());
    }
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
    setBusy(true);
    m_decoder.start(
        [this, read](const Job& job) { return [this, inspection = read(job)] { explain(inspection); }; });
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
    if (m_runner->status() != ModelRunner::Status::Ready || inspection.told) {
        show(std::move(inspection));
        return;
    }
    setBusy(true);
    const auto onResult = [this, inspection, hash = m_runner->modelHash()](Explanation explanation) {
        if (hash != m_runner->modelHash()) {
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
    m_runner->explain(inspection.photo, inspection.crop, m_decoder.stopToken(), onResult, onFailure);
}

void Inspector::show(Inspection inspection)
{
    const bool samePhoto =
        !m_current.photo.isNull() && &m_current.photo.pixels() == &inspection.photo.pixels();
    m_current = std::move(inspection);
    if (m_runner->classChoice() != ClassChoice()) {
        chooseClass();
    }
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
        explain(m_current); // the runner may have become ready during the failed request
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
