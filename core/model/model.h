#pragma once

#include "core/base/array.h"
#include "core/base/crop.h"
#include "core/model/image_record.h"
#include "core/model/recalibration.h"
#include "core/model/reference.h"
#include "core/stats/reliability.h"
#include "core/stats/threshold.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apn {

/// How the class head's map becomes one score.
enum class Pooling : std::uint8_t {
    Average,
    Maximum,
    Attention, ///< a mean, weighted by the softmax over cells of attentionSharpness times its own cosines
    Peak,      ///< there is no class head: the score is the prototype's own best cosine
};

inline constexpr double attentionSharpness = 20;

/// In model files, in the order of the enumeration.
inline constexpr std::array<std::string_view, 4> poolingNames{"average", "max", "attention", "peak"};

inline std::string_view nameOf(Pooling pooling)
{
    return poolingNames.at(static_cast<std::size_t>(pooling));
}

/// The last layer of a user's classifier. Each matrix is classes x feature width, or empty.
struct LinearHead
{
    Matrix ofCells; ///< it reads their mean
    Matrix ofClassToken;
    std::vector<float> bias; ///< empty where there is no such layer

    bool operator==(const LinearHead&) const = default;
};

/// What reads the backbone's features.
struct Heads
{
    Matrix prototypes;   ///< P, attributes x feature width
    Matrix classWeights; ///< W, of the same shape; empty with Pooling::Peak
    Pooling pooling = Pooling::Average;
    LinearHead own;

    bool operator==(const Heads&) const = default;
};

/// Per class, the attributes that it has at 50% or more. Those of classes past its end are not known.
using Traits = std::vector<std::vector<std::int32_t>>;

/// From attributes x classes, with values from 0 to 1.
Traits traitsFrom(const Matrix& attributeValues);

/// What turns attribute scores into a class.
struct ClassTable
{
    std::vector<std::string> names;
    Matrix attributes; ///< A, attributes x classes; empty for a user's classifier, which has its own logits
    std::vector<bool> seen; ///< per class: it had training images
    double gamma = 0;       ///< taken off each seen class's probability
    Traits traits;          ///< for the audit alone
    std::vector<bool>
        muted; ///< per attribute: it has a map, but no part in p(x) or the class. It may be empty

    bool isMuted(std::size_t attribute) const { return attribute < muted.size() && muted[attribute]; }

    bool operator==(const ClassTable&) const = default;
};

/// Such as "shorter side 256, centre crop 224".
std::string framingInWords(const Preprocessing& input);

/// One exact `model.safetensors` on huggingface.co.
struct HubFile
{
    std::string name;     ///< such as "timm/resnet50.tv_in1k"
    std::string revision; ///< a commit of that repository
    std::string sha256;   ///< in lower-case hex
    std::int64_t bytes = 0;

    bool operator==(const HubFile&) const = default;
};

/// The scores of an image that a model was calibrated on.
struct CalibrationScores
{
    double confidence = 0;
    bool correct = false; ///< it means nothing for an OOD image
    ScoreValues scores;

    bool operator==(const CalibrationScores&) const = default;
};

/// On the unit scale. It is empty if an image lacks the score.
ScoreDistribution distributionOf(std::span<const CalibrationScores> images, Score score = Score::Confidence);

struct OodScores
{
    std::string name;
    std::vector<CalibrationScores> images;

    bool operator==(const OodScores&) const = default;
};

/// The threshold, and the scores of images outside the training set that it came from.
struct ThresholdData
{
    double tau = 0;
    double falseRejection = 0; ///< the rate that τ was set for
    std::vector<CalibrationScores> heldOut;
    std::vector<OodScores> ood;
    std::string origin; ///< how a user chose τ, in words; empty while it is the one that training set
    /// The held-out images again, as scored by heads that were fitted without their class.
    std::vector<CalibrationScores> standIns;

    bool operator==(const ThresholdData&) const = default;
};

enum class Origin : std::uint8_t { Attribute, Discovered, Taught };

/// In model files and in JSON, in the order of the enumeration.
inline constexpr std::array<std::string_view, 3> originNames{"attribute", "discovered", "taught"};

/// Where a prototype came from.
struct PrototypeNote
{
    Origin origin = Origin::Attribute;
    std::optional<std::size_t> ofClass; ///< the one that it was discovered in
    std::vector<std::string> patches;   ///< JPEG files of what it looks like, the best first

    bool operator==(const PrototypeNote&) const = default;
};

/// Everything in a model file. Each of its prototypes counts as an attribute.
struct Model
{
    std::string name;
    std::vector<std::string> attributeNames;
    Preprocessing preprocessing;
    Heads heads;
    ClassTable classes;
    std::optional<HubFile> hubBackbone;         ///< absent when the backbone is inside
    Weights embeddedBackbone;                   ///< empty when it is named
    std::optional<ThresholdData> calibration;   ///< without one there is no OOD verdict until the user sets τ
    std::optional<Recalibration> recalibration; ///< without one there is no p_correct and no class set
    std::optional<Reference> reference;         ///< without one there are no scores from distances
    ImageRecord record;
    std::vector<PrototypeNote> notes; ///< per attribute; empty if all are from a table
    std::string onnx;                 ///< a whole ONNX file, in place of a backbone
    std::string dataset; ///< the path of the images that it learned from; empty if it is not known
    /// The confidence from which a crop is taken to hold the subject. Without it, the model keeps to the
    /// centre crop. Like τ, it is no part of the model's hash.
    std::optional<double> subjectLevel;

    /// Its logits are those of a user's classifier, and do not depend on its prototypes.
    bool isImported() const { return !onnx.empty() || !heads.own.bias.empty(); }
    /// Its classes are described by attributes from a table.
    bool hasAttributes() const { return heads.pooling != Pooling::Peak; }

    /// The stored τ for p(x). For another score, the τ that the same rate gives on the held-out images.
    std::optional<double> tau(Score score = Score::Confidence) const;

    bool operator==(const Model&) const = default;
};

} // namespace apn
