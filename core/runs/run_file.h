#pragma once

#include "core/embeddings/embeddings.h"
#include "core/embeddings/sketch.h"
#include "core/images/sample_depth.h"
#include "core/runs/database.h"
#include "core/runs/run_blobs.h"
#include "core/runs/shard.h"
#include "core/sets/audit.h"

#include <functional>
#include <set>

namespace apn {

class FileLock;

/// The newest run format that this program reads, and the one that it writes. See docs/file-formats.md.
inline constexpr int runFormatVersion = 4;

/// Raise it with any change to decoding, resizing or the network that changes a score. Rows of another
/// version are then scored again.
inline constexpr int pipelineVersion = 3;

struct RunInfo
{
    std::string modelHash;
    std::string modelName;
    std::optional<double> tau; ///< the model's, when the run was last scored
    Vocabulary vocabulary;
    std::size_t knownClasses = 0; ///< the model's, which come first in the vocabulary
    QString source;               ///< the dataset's folder or table
    QString imageFolder;
    std::string listingHash; ///< of the images' names, by which a moved dataset is recognised
    std::string summary;     ///< of the dataset, in words
    std::size_t expectedImages = 0;
    std::size_t unreachable = 0; ///< rows that were kept though their files could not be reached
    std::optional<Recalibration> recalibration; ///< the model's
    std::optional<Shard> shard;                 ///< absent for a run of the whole split
    std::optional<SplitChoice>
        split; ///< what was asked for, in all its scorings together; absent before version 3
    int pipeline = pipelineVersion;
    std::set<std::string> precisions; ///< in which its rows were computed; empty if that is not recorded
    SampleDepth depth;
    bool published = false;     ///< as in Dataset
    bool knowsTraining = false; ///< as in the model's record
    std::string recordHash;     ///< of the record that its rows were marked by
    std::vector<std::string>
        scoreKeys;               ///< of its rows' packed scores. RunFile::update() only ever adds to them
    std::optional<double> gamma; ///< the model's, if the run records it
    std::optional<double> subjectLevel; ///< that its crops followed the subject with; absent for centre crops
};

/// What tells whether a file has changed since it was scored.
struct FileStamp
{
    std::int64_t bytes = 0;
    std::int64_t modified = 0; ///< in milliseconds since 1970
    std::string sha256;        ///< in hex
    std::string parts;         ///< a hash of its part points; empty if it has none
};

struct RunRecord
{
    ScoredImage image;
    FileStamp stamp;
    std::vector<float> probabilities; ///< of the model's classes; empty for an unreadable image
    std::vector<Peak> peaks;          ///< of the model's attributes; likewise
    PackedVector embedding;           ///< likewise
    std::vector<std::uint8_t> sketch; ///< a Sketch's bytes; likewise
};

/// One dataset's scores by one model, in one SQLite file. Each change is atomic. For one thread at a time.
/// Every function may throw Error.
class RunFile
{
public:
    enum class Mode : std::uint8_t {
        Read,
        Write, ///< makes the file if need be, and keeps other writers out
    };

    RunFile(const QString& path, Mode mode);
    ~RunFile();
    RunFile(const RunFile&) = delete;
    RunFile& operator=(const RunFile&) = delete;
    RunFile(RunFile&&) = delete;
    RunFile& operator=(RunFile&&) = delete;

    const QString& path() const { return m_path; }
    /// Absent only in a new file that is open for writing.
    const std::optional<RunInfo>& info() const { return m_info; }

    std::vector<ScoredImage> images() const;
    /// The same with their stamps, and without their arrays.
    std::vector<RunRecord> rows() const;

    template <typename... Values>
    using Visit = std::function<void(std::uint32_t id, Values...)>;
    /// Some images' ids, in the order in which they are wanted. Nothing stands for all, by ascending id.
    using Ids = std::optional<std::span<const std::uint32_t>>;

    /// Calls `visit` for each image that has probabilities.
    void forEachProbabilities(const Visit<std::span<const float>>& visit, Ids ids = {}) const;
    /// Likewise with the peaks, which a run of version 1 lacks.
    void forEachPeaks(const Visit<std::span<const Peak>>& visit, Ids ids = {}) const;
    /// Likewise with a PackedVector's step and codes, which rows from before version 4 lack. All are as wide.
    void forEachEmbedding(const Visit<float, std::span<const std::int8_t>>& visit, Ids ids = {}) const;
    /// A row has a sketch if it has an embedding.
    void forEachSketch(const Visit<const Sketch&>& visit) const;
    /// With the SHA-256 of each file that could be read.
    void forEachHash(const Visit<std::string_view>& visit) const;
    /// The ids of the readable images without an embedding.
    std::set<std::uint32_t> withoutEmbeddings() const;

    /// In one step: sets the info, rewrites the labels, edits, splits, marks and stamps of `changed`, and
    /// deletes `removed`.
    void update(RunInfo info, std::span<const RunRecord> changed, std::span<const std::uint32_t> removed);
    /// In one step. It gives the rows new ids. One that has an id replaces the row of that id.
    void add(std::span<RunRecord> rows);
    /// By another run of this model, and by the ids there: the ids here.
    using NewIds = std::map<QString, std::map<std::uint32_t, std::uint32_t>>;
    /// In one step, through memory. It is quick if the new ids are above all that it has.
    void copyRows(const NewIds& newIds);

private:
    /// The columns that imageAt() reads.
    std::string imageColumns() const;
    ScoredImage imageAt(const Statement& row) const;
    /// Its rows are the id and the table's other columns.
    Statement arrays(const char* table, Ids ids) const;
    void remove(std::span<const std::uint32_t> ids);

    QString m_path;
    std::unique_ptr<FileLock> m_lock;
    Database m_database;
    std::optional<RunInfo> m_info;
    ScoreColumns m_scoreColumns;
    std::int64_t m_version = 0; ///< 0 until the tables are made
};

/// The info of an existing run.
RunInfo readRunInfo(const QString& path);

} // namespace apn
