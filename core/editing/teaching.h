#pragma once

#include "core/explain/classifier.h"

#include <QString>

// A new prototype, from a few photographs in which the user has pointed at it and a few that lack it.

namespace apn {

struct Pointing
{
    QString path;
    std::optional<Point> at; ///< in the upright photograph's pixels; absent for one that lacks it

    bool operator==(const Pointing&) const = default;
};

struct Lesson
{
    std::string name;
    std::vector<Pointing> pointings;
};

/// From a table of name, path, x and y, whose paths start from its folder. Throws Error.
std::vector<Lesson> readLessons(const QString& path);

/// What the network saw of a pointing.
struct Sighting
{
    Matrix cells; ///< each of unit length: the one that was pointed at, or else all
    bool lacks = false;
    std::string patch; ///< a JPEG file of what was pointed at, or else of the whole crop
    Fingerprint content = 0;
};

/// A point outside the model's crop gets a crop of its own. Throws Error, also if it is outside the
/// photograph.
Sighting sightingOf(const Pointing& pointing, RgbImage photo, const Model& model, const BatchRunner& network);

/// Of unit length. At least one sighting must be of a point.
std::vector<float> taughtDirection(std::span<const Sighting> sightings);

/// The heatmap of such a direction, in a photograph that was sighted without a point.
Heatmap mapOf(const Sighting& sighting, std::span<const float> direction);

/// Adds the prototype, and notes that the photographs trained the model. Throws Error if the name is taken.
void teach(Model& model, const std::string& name, std::span<const Sighting> sightings, bool muted);

} // namespace apn
