#pragma once

#include "core/datasets/edit_table.h"
#include "core/explain/subject.h"
#include "core/model/classification.h"
#include "core/model_files/backbone_choice.h"
#include "core/network/fitting/training_values.h"
#include "core/network/graph/device.h"

#include <QStringList>

namespace apn {

enum class Recipe : std::uint8_t {
    Standard,  ///< ours: the heads on a frozen backbone, and then fine-tuning if it is asked for
    Published, ///< the published code's, which always fine-tunes
};

struct TrainingOptions
{
    QStringList datasets;   ///< as readDescribedDataset() takes them; the first supplies the held-out images
    QStringList oodFolders; ///< every second image of each is scored, which leaves the rest for reporting
    QString backbone;       ///< a name on huggingface.co, or a file; empty for the usual one
    QString backbonePrefix; ///< chooses among several backbones in that file
    std::string name;
    std::uint64_t seed = 0;
    double falseRejection = 0.05;
    Device device;
    QString attributeTable; ///< for class folders; empty to look for it in each folder
    bool discover = false;  ///< find the prototypes in the images, even where the classes have attributes
    std::optional<double> gamma; ///< in place of the one that is chosen, or the preset's
    CropWish crop;               ///< whether a model that is trained with part points follows the subject
    Edits edits;

    Recipe recipe = Recipe::Standard;
    bool fineTune = false;
    // These are for fine-tuning alone.
    std::string preset;  ///< of the published recipe; empty for the one with the dataset's attribute count
    QString groupsTable; ///< with the columns attribute and group; empty to take the groups from the names
    int epochs = 0;      ///< 0 for the recipe's own
    int batchSize = 0;   ///< the same

    QString statePath;    ///< a folder, as from trainingStatePath(); empty to save nothing
    bool restart = false; ///< discard what is saved there

    /// Runs on the training's thread. A resumed training first gives the earlier points again.
    CurveCallback onCurvePoint = [](const CurvePoint&) {};

    /// The usual one is a DINOv2, and for fine-tuning, which that does not allow, a ResNet-50.
    QString chosenBackbone() const
    {
        if (!backbone.isEmpty()) {
            return backbone;
        }
        return (fineTune || recipe == Recipe::Published ? usualTunedBackbone : usualBackbone).toString();
    }
};

enum class SavedTraining : std::uint8_t {
    None,
    Resumable,
    Other, ///< of other options or data, or of another format; train() refuses it without `restart`
};

/// What train() would do.
struct TrainingPreview
{
    std::string layout;                      ///< of the first dataset, in words
    QString attributeTable;                  ///< the one that was named or found; empty for CUB, AWA2 and SUN
    std::vector<std::string> attributeNames; ///< empty if the prototypes are to be discovered
    std::vector<std::string> seenClasses;
    std::vector<std::string> unseenClasses;
    std::size_t trainingImages = 0;
    std::size_t validationImages = 0; ///< 0 where the calibration images serve for validation too
    std::size_t calibrationImages = 0;
    std::size_t testImages = 0;      ///< which are kept to report on
    std::size_t imagesWithParts = 0; ///< training images with a point of a part that an attribute describes
    /// In order. Each one's Progress counts the work that is left when it starts, at an even pace. A download
    /// may come before them, and a resumed training skips some.
    std::vector<std::string> stages;
    std::vector<std::string> warnings;
    SavedTraining saved = SavedTraining::None;

    /// The counts, in two sentences.
    std::string text() const;
};

/// Reads the lists and tables, and compares files of one size. It decodes only 16-bit images, and reads no
/// backbone. Throws the Errors that train() would about them, or Cancelled.
TrainingPreview previewTraining(const TrainingOptions& options, const Job& job = {});

/// Reads the backbone, after a download if need be, and describes it in a sentence. Throws the Errors that
/// train() would about it, or Cancelled.
std::string previewBackbone(const TrainingOptions& options, const Job& job);

struct HeldOutImage
{
    QString path;
    std::string className;
    bool ofEditedSet = false; ///< some of its dataset's images were relabelled or excluded
};

struct TrainingResult
{
    Model model;
    std::size_t trainingImages = 0;
    std::size_t refusedImages = 0; ///< unreadable, and left out; each was a notice
    /// At the chosen γ, on the images that it was chosen on. Absent where there was nothing to choose.
    std::optional<ZeroShotAccuracy> standInAccuracy;
    std::vector<HeldOutImage> heldOut; ///< the first dataset's test images, which had no say in the model
    std::vector<std::string> summary;  ///< lines for the user
};

/// Trains a model and calibrates it, from where the saved state ends. It never uses a test image. Once the
/// model is written, call discardTrainingState(). Throws Error or Cancelled, and the state then stays.
TrainingResult train(const TrainingOptions& options, const Job& job);

/// Where the training of this model file keeps its state.
QString trainingStatePath(const QString& modelPath);

/// Removes the folder, if it is a training's state.
void discardTrainingState(const QString& statePath);

} // namespace apn
