#pragma once

#include "core/runs/set_loading.h"
#include "ui/document/workspace_values.h"
#include "ui/state/common/worker.h"

#include <QElapsedTimer>

namespace apn {

class ModelRunner;

struct OpenSet
{
    enum class Status : std::uint8_t { Opening, Waiting, Scoring, Paused, Idle, Failed };

    SetRequest request;
    ScoreSource source;
    Status status = Status::Opening;
    QString problem;            ///< why it Failed
    bool hasSplits = false;     ///< both training and test images
    bool hasNewClasses = false; ///< as in LoadedSet, unless it was opened in a given role, as by a workspace
    double imagesPerSecond = 0;

    std::uint32_t id() const { return source.set.id; }
    /// It has been read at least once, though perhaps with no scores yet.
    bool hasLoaded() const { return !source.set.chunks.empty(); }
};

/// The open sets of scores, all from one classifier. It reads them in the background, and scores datasets one
/// after another into cached runs.
class OpenSets : public QObject
{
    Q_OBJECT

public:
    OpenSets(ModelRunner& runner, QString cacheFolder, QObject* parent = nullptr);
    ~OpenSets() override;
    Q_DISABLE_COPY_MOVE(OpenSets)

    /// Adds it, or reads it afresh if it is open. Scores of another classifier than the open ones are
    /// refused.
    void open(const SetRequest& request);

    // These pass over a set that has gone, as one can while its menu or a dialog is open.
    void close(std::uint32_t id);
    void setOod(std::uint32_t id, bool ood);
    /// Tells where a set's images are, or for a dataset where it has moved.
    void locate(std::uint32_t id, const QString& folder);

    /// Scores it again, with its untagged 16-bit images read so.
    void setBitDepth(std::uint32_t id, int bits);

    /// Reads a table again in another way.
    void setMapping(const QString& path, const ColumnMapping& mapping);

    void pause(std::uint32_t id);
    /// Stops scoring and lets go of the run, which keeps what was scored.
    void cancel(std::uint32_t id);
    /// Goes on after a pause, a cancel or a failure, and otherwise looks for changed files.
    void resume(std::uint32_t id);

    const QString& cacheFolder() const { return m_cacheFolder; }
    const std::vector<OpenSet>& sets() const { return m_sets; }
    /// Null if it is closed.
    const OpenSet* find(std::uint32_t id) const;
    bool isBusy() const;
    /// The scores are not the loaded model's, so neither its τ nor its stored scores go with them.
    bool isForeign() const;

signals:
    /// A set came or went, or its role, status or progress changed.
    void setsChanged();
    /// What the ranking is made from changed.
    void scoresChanged();
    /// For the first time. `chosenByUser` is false where the request said what it is, as a saved workspace's
    /// does.
    void setOpened(const apn::OpenSet& set, bool chosenByUser);
    /// Each time that a set has been read from disk.
    void setRead();
    void setMoved(const QString& from, const QString& to);
    /// A run's dataset is now in another place.
    void datasetMoved(const QString& from, const QString& to);
    void notice(const QString& text);

private:
    struct Work
    {
        std::stop_source stop;
        std::shared_ptr<Scoring> scoring;
    };

    OpenSet* findMutable(std::uint32_t id);
    /// The runner's next signal loads it again.
    void forgetScores(OpenSet& set);
    void forgetModel();
    void followPrecision();
    /// For a Job on a worker.
    std::function<void(const std::string&)> noticeSender();
    void load(std::uint32_t id, bool updateRun = false, const QString& movedTo = {});
    void adopt(std::uint32_t id, const LoadedSet& loaded);
    void place(OpenSet& set, ScoreSource source);
    void fail(std::uint32_t id, const QString& problem);
    void startNext();
    void addScores(std::uint32_t id, std::vector<ScoredImage> images,
                   const std::set<std::string>& precisions);
    void stopWork(std::uint32_t id, OpenSet::Status status);

    ModelRunner* m_runner;
    QString m_cacheFolder;
    std::vector<OpenSet> m_sets;
    std::map<std::uint32_t, Work> m_work;
    std::uint32_t m_nextId = 0;
    bool m_scoring = false;
    QElapsedTimer m_scoringTime;
    std::size_t m_scoredThisTurn = 0;
    Worker m_loader; // apart from the scorer, so that a cached run opens while another dataset is scored
    Worker m_scorer;
};

} // namespace apn
