#pragma once

#include "core/domain/array.h"
#include "core/domain/calibration.h"
#include "core/domain/crop.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apn {

enum class Pooling : std::uint8_t { Average, Maximum };

/// The two matrices that read the backbone's features. Both are attributes x feature width.
struct Heads
{
    Matrix prototypes;   ///< P
    Matrix classWeights; ///< W
    Pooling pooling = Pooling::Average;

    bool operator==(const Heads&) const = default;
};

/// What turns attribute scores into a class.
struct ClassTable
{
    std::vector<std::string> names;
    Matrix attributes;      ///< A, attributes x classes
    std::vector<bool> seen; ///< per class: it had training images
    double gamma = 0;       ///< taken off each seen class's probability

    bool operator==(const ClassTable&) const = default;
};

/// One exact `model.safetensors` on huggingface.co.
struct HubFile
{
    std::string name;     ///< such as "timm/resnet50.tv_in1k"
    std::string revision; ///< a commit of that repository
    std::string sha256;   ///< in lower-case hex
    std::int64_t bytes = 0;

    bool operator==(const HubFile&) const = default;
};

struct OodScores
{
    std::string name;
    std::vector<double> confidences;

    bool operator==(const OodScores&) const = default;
};

/// The threshold, and the scores of images outside the training set that it came from.
struct Calibration
{
    double tau = 0;
    double falseRejection = 0; ///< the rate that τ was set for
    std::vector<Outcome> heldOut;
    std::vector<OodScores> ood;
    std::string origin; ///< how a user chose τ, in words; empty while it is the one that training set

    bool operator==(const Calibration&) const = default;
};

/// Everything in a model file.
struct Model
{
    std::string name;
    std::vector<std::string> attributeNames;
    Preprocessing preprocessing;
    Heads heads;
    ClassTable classes;
    std::optional<HubFile> hubBackbone;     ///< absent when the backbone is inside
    Weights embeddedBackbone;               ///< empty when it is named
    std::optional<Calibration> calibration; ///< without one there is no OOD verdict until the user sets τ

    bool operator==(const Model&) const = default;
};

} // namespace apn
