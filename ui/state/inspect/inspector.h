#pragma once

#include "ui/state/common/latest_task.h"
#include "ui/state/inspect/image_sequence.h"
#include "ui/state/inspect/model_runner.h"

namespace apn {

/// What a table or a run of another classifier says of an image.
struct ToldVerdict
{
    std::string source;
    std::string className; ///< empty if it names none
    ScoredImage image;
};

/// A photograph and what the model made of it.
struct Inspection
{
    QString path;  ///< empty for pasted pixels
    QString title; ///< plain text
    Photo photo;
    CropWish crop;
    std::string trueClass;                  ///< as its dataset has it; empty if unknown
    std::optional<Explanation> explanation; ///< absent while the runner is not ready
    std::optional<ToldVerdict>
        told; ///< with it there is no explanation, which would pass for that classifier's
};

/// Turns the user's requests to open something into the current Inspection. Nothing here blocks: the newest
/// request wins, and the last good result stays until a new one replaces it.
class Inspector : public QObject
{
    Q_OBJECT

public:
    explicit Inspector(ModelRunner& runner, QObject* parent = nullptr);

    /// Image files. With none, or if they fail while nothing is shown, the first sample opens.
    void open(const QStringList& paths);
    /// One image, with no sequence around it.
    void openAlone(const QString& path, const std::string& trueClass,
                   const std::optional<ToldVerdict>& told = {}, CropChoice crop = CropChoice::Auto);
    void openPixels(const QImage& image);
    /// Explains the current photograph again at another crop. The next one is cropped as usual.
    void setCrop(const CropWish& crop);
    /// The user has marked a part of the photograph, in its pixels.
    void markRegion(const QRectF& region) { emit regionMarked(region); }
    /// Moves through the sequence, if it reaches that far.
    void step(qsizetype steps);

    const Inspection& current() const { return m_current; }
    const ImageSequence& sequence() const { return m_sequence; }
    bool isBusy() const { return m_busy; }

    /// About the latest request, as plain text; empty if it went well.
    const QString& problem() const { return m_problem; }
    void dismissProblem() { setProblem({}); }

signals:
    /// Before currentChanged(), when the photograph is another one and not only newly explained.
    void photoChanged();
    void currentChanged();
    void sequenceChanged();
    void busyChanged(bool busy);
    void problemChanged();
    void regionMarked(const QRectF& region);
    /// A file that the user chose has opened. Not sent for steps and samples.
    void opened(const QString& path);

private:
    /// Runs `read` on the decoder's thread, then has its result explained and shown.
    void request(const std::function<Inspection(const Job&)>& read);
    void postSequence(const ImageSequence& sequence, const Job& job);
    void explain(Inspection inspection);
    void show(Inspection inspection);
    /// With the user's γ and candidates.
    void chooseClass();
    void fail(const QString& problem);
    void setBusy(bool busy);
    void setProblem(const QString& problem);

    ModelRunner* m_runner;
    Inspection m_current;
    ImageSequence m_sequence;
    QString m_problem;
    bool m_busy = false;
    /// Apart from the runner's thread, so that a photograph shows while the backbone downloads.
    LatestTask m_decoder{LatestTask::Running::IsCancelled};
};

} // namespace apn
