#pragma once

#include "core/base/error.h"
#include "core/files/file_lock.h"
#include "core/training/training.h"
#include "core/weights/safetensors.h"

namespace apn {

/// A state of any other version is not resumed. Raise it when a recipe changes, too.
inline constexpr int trainingStateVersion = 2;

/// One finished piece of a training.
struct StateEntry
{
    Weights tensors;
    std::vector<CurvePoint> curve;
    std::vector<std::string> faults; ///< as in Crops
    std::vector<Size> sizes;         ///< likewise
};

SavedTraining savedTraining(const QString& statePath, const std::string& fingerprint);

/// The folder in which a training keeps its finished pieces, each in a file that is replaced in one step. It
/// is locked for as long as this lives. With an empty `statePath` in the options, nothing is kept.
class TrainingState
{
public:
    /// `backboneHash` is that of a backbone from huggingface.co. Throws Error if the folder holds something
    /// else than this training, unless that is a training too and the options say to restart.
    TrainingState(const TrainingOptions& options, const std::string& fingerprint,
                  const std::string& backboneHash, Job job);

    bool has(const std::string& name) const;
    /// Throws Error if it is damaged.
    std::optional<StateEntry> load(const std::string& name) const;
    /// A failure, such as a full disk, is one notice: the training goes on without saving.
    void save(const std::string& name, StateEntry entry, Precision precision = Precision::Single);

    /// For what was loaded and does not fit.
    Error damaged() const;

private:
    QString pathOf(const std::string& name) const;

    QString m_folder;
    FileLock m_lock;
    Job m_job;
    bool m_saving;
};

} // namespace apn
